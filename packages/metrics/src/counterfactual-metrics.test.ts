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

test("a weighted mean change within an intersection has about the normal interval", () => {
  const rows = Array.from({ length: 1600 }, (_, row) => row);
  const twinScores = rows.map((row) => Math.sin(row) + (row % 4));
  const weights = rows.map((row) => (row % 3 === 0 ? 8 : 1));
  const groups = { first: rows.map((row) => row % 2), second: rows.map((row) => Number(row % 4 > 1)) };
  const scores = rows.map(() => 0);
  const result = counterfactualMetrics({ groups, scores, twinScores, weights, replicates: 1000, level: 0.9 });
  const sum = (term) => rows.filter((row) => row % 4 === 3).reduce((total, row) => total + term(row), 0);
  const total = sum((row) => weights[row]);
  const mean = sum((row) => weights[row] * twinScores[row]) / total;
  const margin = (1.645 * Math.sqrt(sum((row) => (weights[row] * (twinScores[row] - mean)) ** 2))) / total;
  const { value, interval } = result.groups.find(({ label }) => label === "1 & 1").meanChange;
  expect(value).toBeCloseTo(mean, 12);
  for (const bound of interval) expect(Math.abs(Math.abs(bound - value) / margin - 1)).toBeLessThan(0.12);
  expect(interval[0]).toBeLessThan(interval[1]);
});
