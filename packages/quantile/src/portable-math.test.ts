import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { draws } from "../testing/learner-data.js";
import { exp, log } from "./portable-math.js";

const worstRatio = (ours: typeof exp, theirs: typeof exp, values: Float64Array) =>
  values.reduce((worst, value) => Math.max(worst, Math.abs(ours(value) / theirs(value) - 1)), 0);

test.each([1e-6, 1, 700])("exp and log agree with the engine's to rounding, on the scale %d", (scale) => {
  const values = draws(20_000, 1, (random) => scale * (2 * random.uniform() - 1));
  expect(worstRatio(exp, Math.exp, values)).toBeLessThan(4 * Number.EPSILON);
  expect(worstRatio(log, Math.log, values.map(Math.exp))).toBeLessThan(4 * Number.EPSILON);
});

test("and at the ends of the range", () => {
  for (const value of [0, -745, -800, 709.9, 800, Infinity, -Infinity, NaN]) expect(exp(value)).toBe(Math.exp(value));
  for (const value of [0, 1, -1, Infinity, NaN]) expect(log(value)).toBe(Math.log(value));
  expect(worstRatio(log, Math.log, Float64Array.of(5e-324, 1e-310, Number.MAX_VALUE))).toBeLessThan(1e-15);
});

test("the forest uses no function whose last bit an engine may choose", () => {
  const folder = new URL("forest/", import.meta.url);
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!\.test)\.ts$/.test(name),
  );
  const inexact = /Math\.(exp|log|pow|a?(sin|cos|tan)|cbrt|hypot)|\.normal\(|(?<!\b2) \*\* /;
  expect(sources.length).toBeGreaterThan(10);
  expect(sources.filter((name) => inexact.test(readFileSync(new URL(name, folder), "utf8")))).toEqual([]);
});
