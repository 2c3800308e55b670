import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { confidenceInterval } from "./intervals.js";

test.each([39, 50, 200])("a 95%% interval from %i replicates holds one more draw 95%% of the time", (count) => {
  const random = createRandom(count);
  const masses = Array.from({ length: 2000 }, () => {
    const [low, high] = confidenceInterval(Array.from({ length: count }, random.uniform), 0.95);
    return high - low;
  });
  expect(masses.reduce((sum, mass) => sum + mass) / masses.length).toBeCloseTo(0.95, 2);
});

test("too few replicates give their whole range", () => {
  expect(confidenceInterval([3], 0.95)).toEqual([3, 3]);
  expect(confidenceInterval([3, 1, 2], 0.95)).toEqual([1, 3]);
});
