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

test("every code in the source is listed", () => {
  const thrown = found(source, /new FairError\(\s*"([^"]+)"/g);
  expect(thrown.filter((code) => !errors.includes(code))).toEqual([]);
  expect(found(source, /\bcode: "([^"]+)"/g).filter((code) => ![...errors, ...warnings].includes(code))).toEqual([]);
});

test("every listed code is in the source", () => {
  // A code such as "unknown-positive" is made from the name of an option.
  const isThere = (code) =>
    source.includes(`"${code}"`) || source.includes(`findLevel("${code.replace("unknown-", "")}"`);
  expect([...errors, ...warnings].filter((code) => !isThere(code))).toEqual([]);
});
