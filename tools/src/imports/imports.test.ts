import { expect, test } from "vitest";
import { findCycles } from "./cycles.js";
import { dependencyProblems, importProblem } from "./rules.js";
import { specifiersIn } from "./specifiers.js";

const library = (name, fields) => ({
  folder: `packages/${name}`,
  manifest: { name: `@fair/${name}`, exports: { ".": {}, "./internal": {} }, ...fields },
});
const packages = [library("core"), library("graph"), library("io", { dependencies: { "@fair/core": "*" } })];

test("finds every form of import, and none in comments or text", () => {
  const code = `import "a"; import type { B } from "b"; export * from "c"; export { d } from "d"; await import("e");
    type F = import("f").F; export const text = 'import "g"'; // import "h"`;
  expect(specifiersIn("file.ts", code)).toEqual([..."abcdef"]);
});

test.each([
  ["packages/io/src/a.ts", "@fair/graph", /does not declare/],
  ["packages/io/src/a.ts", "@fair/core/dist/errors.js", /exports/],
  ["packages/io/src/a.ts", "../../core/src/errors.js", /reaches into/],
  ["docs/a.ts", "@fair/core/internal", /published packages only/],
])("%s may not import %s", (file, specifier, reason) => {
  expect(importProblem(file, specifier, packages)).toMatch(reason);
});

test.each(["@fair/core", "@fair/core/internal", "./b.js", "papaparse"])("io may import %s", (specifier) => {
  expect(importProblem("packages/io/src/a.ts", specifier, packages)).toBeUndefined();
});

test("a library declares only what its row names, and must have a row", () => {
  expect(packages.flatMap(dependencyProblems)).toEqual([]);
  expect(dependencyProblems(library("io", { peerDependencies: { "@fair/graph": "*" } }))).toHaveLength(1);
  expect(dependencyProblems(library("new"))).toHaveLength(1);
});

test("finds a ring of imports, and takes no diamond for one", () => {
  const diamond = { "a.ts": ["./x/b.js", "./c.tsx"], "x/b.ts": ["../d.js"], "c.tsx": ["./d.js", "a.ts"], "d.ts": [] };
  expect(findCycles(new Map(Object.entries(diamond)))).toEqual([]);
  const ring = { ...diamond, "d.ts": ["./x/b.js"] };
  expect(findCycles(new Map(Object.entries(ring)))).toEqual([["x/b.ts", "d.ts", "x/b.ts"]]);
});
