import { countAtMost, countBelow, sortedQuantile, weightedQuantile } from "@fair/core/internal";
import { expect, it } from "vitest";
import { cholesky, solveLower, solveUpper } from "./cholesky.js";
import { interpolate } from "./interpolate.js";
import { normalCdf, normalQuantile } from "./normal.js";

it("searches as a scan does", () => {
  for (let length = 0; length < 12; length++) {
    const values = Array.from({ length }, (_, i) => Math.floor(i / 3));
    for (const value of [-1, 0, 0.5, 1, 2, 3, 9]) {
      expect(countBelow(values, value)).toBe(values.filter((other) => other < value).length);
      expect(countAtMost(values, value)).toBe(values.filter((other) => other <= value).length);
    }
  }
});

it("takes sample quantiles and interpolates", () => {
  expect([0, 0.5, 0.9, 1].map((level) => sortedQuantile([0, 10, 20, 120], level))).toEqual([
    0,
    15,
    expect.closeTo(90),
    120,
  ]);
  expect([0.1, 0.25, 0.3, 1].map((level) => weightedQuantile([1, 2, 3], Float64Array.of(1, 2, 1), level))).toEqual([
    1, 1, 2, 3,
  ]);
  expect([-1, 1, 3].map((value) => interpolate(Float64Array.of(0, 2), Float64Array.of(10, 30), value))).toEqual([
    9, 20, 31,
  ]);
});

it("solves a singular system, and says which column is redundant", () => {
  const matrix = Float64Array.of(4, 0, 0, 8, 16, 0, 2, 4, 10);
  expect(cholesky(matrix, 3, 1e-10)).toEqual([true, false, true]);
  expect([...solveUpper(matrix, solveLower(matrix, Float64Array.of(8, 16, 22)))]).toEqual([1, 0, 2]);
});

it.each([
  [0.975, 1.959964],
  [0.5, 0],
  [1e-6, -4.753424],
])("has the normal quantile at %f", (level, z) => {
  expect(normalQuantile(level)).toBeCloseTo(z, 3);
  expect(normalCdf(z) / level).toBeCloseTo(1, 3);
});
