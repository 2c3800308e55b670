import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles, ROOT } from "../workspace.js";

const LIST = "packages/core/src/codes.ts";
const read = (file) => readFileSync(join(ROOT, file), "utf8");
const found = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), ([, code]) => code))].sort();
const [errors, warnings] = read(LIST)
  .split("type WarningCode")
  .map((part) => found(part, /"([a-z-]+)"/g));
const source = listFiles("packages", "apps/cli")
  .filter((file) => /\/src\/.*(?<!\.test)\.ts$/.test(file) && file !== LIST)
  .map(read)
  .join("\n");

test("the reference page has exactly the listed codes", () => {
  const [, ...parts] = read("docs/codes.md").split(/^## /m);
  const firstCells = (part) => part.match(/^\| `[^|]*/gm).join();
  expect(parts.map((part) => found(firstCells(part), /`([a-z-]+)`/g))).toEqual([errors, warnings]);
});

// The type checker holds the other packages to the list.
test("the graph package, which cannot import the list, has only listed codes", () => {
  const [own] = read("packages/graph/src/errors.ts").match(/type GraphErrorCode[^;]+/);
  expect(found(own, /"([a-z-]+)"/g).filter((code) => !errors.includes(code))).toEqual([]);
});

test("every listed code is in the source", () => {
  expect([...errors, ...warnings].filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});
