import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";

const page = readFileSync(new URL("custom-learners.md", import.meta.url), "utf8");
const folder = mkdtempSync(join(tmpdir(), "fair-learner-"));
const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });

beforeAll(() => {
  symlinkSync(fileURLToPath(new URL("../node_modules", import.meta.url)), join(folder, "node_modules"), "junction");
  for (const [, code, name = "first.mjs"] of page.matchAll(/```m?js\n((?:\/\/ (\S+)\n)?.*?)```/gs)) {
    writeFileSync(join(folder, name), code);
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

test("the first learner fails the checks that the page says", () => {
  expect(node("first.mjs").match(/(?<=fails the check ")[^"]+/g)).toEqual(["calibration", "any scale"]);
});

test("the finished learner conforms", () => {
  expect(node("--test", "--test-reporter=tap", "mine.test.mjs")).toMatch(/# pass 12\n# fail 0/);
});

test("it closes the gap in adapt, and its model loads", () => {
  const output = node("use.mjs");
  const [before, after] = ["before", "after"].map((key) => Number(output.match(new RegExp(`${key}: ([^\\s,]+)`))[1]));
  expect(before).toBeCloseTo(-2, 1);
  expect(Math.abs(after)).toBeLessThan(0.1);
  expect(output).toMatch(/gender: 'female', edu: 0\.[12]/);
});

test("the outside model moves a row", () => {
  expect(node("outside.mjs")).toMatch(/gender: 'female', edu: 0\.[12]/);
});
