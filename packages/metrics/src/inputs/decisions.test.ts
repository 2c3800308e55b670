import { describe, expect, test } from "vitest";
import r from "../../fixtures/r.json";
import { counterfactualMetrics, groupMetrics } from "../index.js";

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const rates = ({ groups }) => groups.map(({ selectionRate }) => selectionRate.value);
const groups = ["a", "a", "a", "a", "b", "b", "b", "b"];

describe("when low scores are favorable", () => {
  const low = groupMetrics({ ...r.input, favorable: "low" });

  test("the decisions and the classes change places, and how well the scores predict does not", () => {
    for (const group of low.groups) {
      const high = r.expected[group.label];
      const expected = {
        ...high,
        selectionRate: 1 - high.selectionRate,
        truePositiveRate: 1 - high.falsePositiveRate,
        falsePositiveRate: 1 - high.truePositiveRate,
        falseNegativeRate: high.falsePositiveRate,
        falseOmissionRate: 1 - high.precision,
        precision: 1 - group.falseDiscoveryRate.value,
      };
      for (const [name, value] of Object.entries(expected)) expect(group[name].value, name).toBeCloseTo(value, 12);
    }
    expect(low).toMatchObject({ favorable: "low", decision: "a score below 0.5", warnings: [] });
  });

  test("a score on the threshold is high, and a twin who drops below it gains", () => {
    const { overall } = counterfactualMetrics({
      scores: [5, 5, 4, 9],
      twinScores: [4, 4, 5, 9],
      threshold: 5,
      favorable: "low",
    });
    expect([overall.flippedToPositive.value, overall.flippedToNegative.value]).toEqual([0.5, 0.25]);
  });

  test("naming the bad outcome as positive is noticed", () => {
    expect(codes(groupMetrics({ ...r.input, favorable: "low", positive: 1 }))).toEqual(["scores-against-outcome"]);
  });
});

describe("a favorable label", () => {
  test.each([
    [["yes", "no"], "YES"],
    [["Low", "High"], "low"],
    [[0, 1], 0],
    [["FALSE", "TRUE"], false],
    [["0.0", "1.0"], "0"],
    [[2, 1], "2"],
  ])("among %j, %j counts the first, in the outcome too", ([good, bad], favorable) => {
    const scores = [good, good, good, bad, good, bad, bad, bad];
    const result = groupMetrics({ groups, scores, outcome: scores, favorable });
    expect(rates(result)).toEqual([0.75, 0.25]);
    expect([result.overall.accuracy.value, result.overall.auc.value]).toEqual([1, 1]);
  });

  test("beside two other labels gives a warning that names them", () => {
    const { warnings } = groupMetrics({ groups: ["a", "b", "b"], scores: ["yes", "no", "Y"], favorable: "yes" });
    expect(warnings).toContainEqual({ code: "several-unfavorable", message: expect.stringContaining('"Y"') });
  });

  test("may occur among the twins alone", () => {
    const result = counterfactualMetrics({ scores: ["no", "no"], twinScores: ["Yes", "no"], favorable: "yes" });
    expect(result.overall.flippedToPositive.value).toBe(0.5);
  });

  test.each([
    [{ scores: ["yes", "no"] }, "invalid-cell", /"yes", "no".*"favorable"/],
    [{ scores: ["yes", "no"], favorable: "high" }, "invalid-cell", /"yes", "no"/],
    [{ scores: ["yes", ""], favorable: "yes" }, "missing-values", /row index 1/],
    [{ scores: [0.2, "oops"], favorable: "low" }, "invalid-cell", /"oops"/],
    [{ scores: [0.2, 1], favorable: 1 }, "invalid-option", /not decisions/],
    [{ scores: [0, 1], favorable: "lwo" }, "invalid-option", /"lwo"/],
    [{ scores: ["yes", "no"], favorable: "yes", threshold: 2 }, "invalid-option", /only one/],
    [{ scores: [1, 2], top: 3 }, "invalid-option", /2 rows/],
  ])("%j is refused", (options, code, message) => {
    expect(() => groupMetrics({ groups: ["a", "b"], ...options })).toThrow(
      expect.objectContaining({ name: "FairError", code, message: expect.stringMatching(message) }),
    );
  });
});

describe("the top places", () => {
  const scores = [9, 8, 5, 1, 7, 5, 5, 2];

  test("go to the best scores, in either direction", () => {
    expect(rates(groupMetrics({ groups, scores, top: 3 }))).toEqual([0.5, 0.25]);
    expect(rates(groupMetrics({ groups, scores, top: 1, favorable: "low" }))).toEqual([0.25, 0]);
  });

  test("are shared among ties, whatever the order of the rows", () => {
    const result = groupMetrics({ groups, scores, top: 4 });
    expect(rates(result)).toEqual([expect.closeTo((2 + 1 / 3) / 4), expect.closeTo((1 + 2 / 3) / 4)]);
    expect(codes(result)).toContain("tied-at-top");
  });

  test("set the bar for the twins too", () => {
    const twinScores = scores.map((score) => score + 2);
    expect(counterfactualMetrics({ scores, twinScores, top: 3 }).overall.flippedToPositive.value).toBe(3 / 8);
  });
});

test.each([
  [0, true],
  [3, true],
  [20, false],
  [199, true],
])("%i of 200 selected gives a warning: %s", (selected, warns) => {
  const scores = Array.from({ length: 200 }, (_, i) => Number(i < selected));
  const result = groupMetrics({ groups: scores.map((_, i) => i % 2), scores });
  expect(codes(result).includes("same-decisions")).toBe(warns);
});

test("several decisions may be favorable, in the outcome too", () => {
  const scores = [1, 2, 2, 3, 1, 3, 3, "3.0"].map((cell) => Number(cell));
  const result = groupMetrics({ groups, scores, outcome: scores, favorable: ["1", 2] });
  expect(rates(result)).toEqual([0.75, 0.25]);
  expect(result).toMatchObject({ decision: 'the decision "1" or "2"', overall: { accuracy: { value: 1 } } });
  expect(() => groupMetrics({ groups, scores, favorable: [1, 4] })).toThrow(/"4"/);
});

describe("a few whole numbers", () => {
  // Shares of 1/2, 1/4 and 1/4 against 1/4, 3/4 and 0, with the same mean.
  const scores = [0, 0, 1, 2, 0, 1, 1, 1].flatMap((score) => Array(10).fill(score));
  const many = groups.flatMap((group) => Array(10).fill(group));

  test("are compared as classes, with an interval that stays within 1", () => {
    const result = groupMetrics({ groups: many, scores, replicates: 50 });
    const { value, interval } = result.disparities.totalVariation;
    expect([value, result.classes, codes(result)]).toEqual([0.5, ["0", "1", "2"], ["scores-as-classes"]]);
    expect(interval[0] > 0.2 && interval[1] <= 1).toBe(true);
  });

  test.each([{ favorable: "high" }, { threshold: 1 }, { top: 10 }])("are amounts with %j", (order) => {
    expect(groupMetrics({ groups: many, scores, ...order }).disparities.totalVariation.value).toBe(0);
  });
});
