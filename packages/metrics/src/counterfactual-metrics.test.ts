import { expect, test } from "vitest";
import { counterfactualMetrics } from "./index.js";

const input = {
  groups: ["base", "g", "g", "g", "g"],
  scores: [0.7, 0.25, 0.75, 0.25, 0.5],
  twinScores: [0.7, 0.5, 0.25, 0.75, 1],
  outcome: [1, 1, 1, 0, 0],
  weights: [6, 1, 2, 3, 4],
};

test("matches a weighted case worked out on paper", () => {
  const { overall, groups } = counterfactualMetrics(input);
  const expected = {
    meanChange: (0.25 - 1 + 1.5 + 2) / 10,
    meanAbsoluteChange: (0.25 + 1 + 1.5 + 2) / 10,
    flipped: 0.6,
    flippedToPositive: 0.4,
    flippedToNegative: 0.2,
    truePositiveRateChange: 1 / 3 - 2 / 3,
    falsePositiveRateChange: 1 - 4 / 7,
  };
  for (const [metric, value] of Object.entries(expected)) expect(groups[1][metric].value).toBeCloseTo(value, 12);
  expect(overall.flipped.value).toBe(6 / 16);
  expect(groups[0].meanAbsoluteChange.value).toBe(0);
  expect(groups[0].falsePositiveRateChange).toEqual({ value: null, reason: "No row has a negative outcome." });
});

test("resamples a person and their twin together", () => {
  const scores = Array.from({ length: 50 }, (_, row) => row);
  const { overall, groups } = counterfactualMetrics({ scores, twinScores: scores.map((s) => s + 2), replicates: 40 });
  expect(overall.meanChange).toEqual({ value: 2, interval: [2, 2] });
  expect(overall.flipped.reason).toMatch(/threshold/);
  expect(groups).toEqual([]);
});

test("refuses twins that do not line up with the people", () => {
  expect(() => counterfactualMetrics({ ...input, twinScores: [1] })).toThrow(/"twinScores" has 1 values/);
});
