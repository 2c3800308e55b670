import { createRandom } from "@fair/core";
import { describe, expect, test } from "vitest";
import r from "../../fixtures/r.json";
import { groupMetrics } from "../index.js";

const range = (metric) => {
  const values = ["a", "b", "c"].map((group) => r.expected[group][metric]);
  return { low: Math.min(...values), high: Math.max(...values), size: Math.max(...values) - Math.min(...values) };
};

describe("against R", () => {
  const result = groupMetrics({ ...r.input, baseline: "b" });

  test("each group's weighted metrics", () => {
    expect(result.groups.map((group) => group.label)).toEqual(["a", "b", "c"]);
    for (const group of [result.overall, ...result.groups]) {
      for (const [metric, value] of Object.entries(r.expected[group.label])) {
        expect(group[metric].value, `${metric} of ${group.label}`).toBeCloseTo(value, 12);
      }
    }
  });

  test("disparities", () => {
    const expected = {
      totalVariation: range("meanScore").size,
      demographicParityDifference: range("selectionRate").size,
      demographicParityRatio: range("selectionRate").low / range("selectionRate").high,
      equalOpportunity: range("truePositiveRate").size,
      equalizedOdds: Math.max(range("truePositiveRate").size, range("falsePositiveRate").size),
      calibration: range("calibrationError").high,
    };
    for (const [name, value] of Object.entries(expected)) expect(result.disparities[name].value).toBeCloseTo(value, 12);
  });

  test("gaps are the baseline minus the group", () => {
    expect(result.gaps.map((gap) => gap.group)).toEqual(["a", "c"]);
    for (const { group, ...gap } of result.gaps) {
      for (const [metric, { value }] of Object.entries(gap)) {
        expect(value).toBeCloseTo(r.expected.b[metric] - r.expected[group][metric], 12);
      }
    }
  });

  test("text from a file, and weights on any scale, give the same result", () => {
    const { groups, scores, outcome, weights } = r.input;
    const typed = {
      groups: groups.map((group, row) => (row % 2 ? ` ${group} ` : group)),
      scores: scores.map(String),
      outcome: outcome.map((value) => (value ? "yes" : "no")),
      weights: weights.map((weight) => String(weight * 2 ** 900)),
    };
    expect(groupMetrics({ ...typed, positive: "Yes", baseline: "b" })).toEqual(result);
  });
});

describe("small cases", () => {
  const groups = ["a", "a", "b", "b"];

  test("demographic parity comes from predictions, not labels", () => {
    const { disparities } = groupMetrics({ groups, scores: [true, false, "TRUE", "0"], outcome: [1, 1, 0, 0] });
    expect(disparities.demographicParityDifference.value).toBe(0);
    expect(disparities.demographicParityRatio.value).toBe(1);
  });

  test("a group with no positives has undefined rates, with the reason, in plain JSON", () => {
    const result = groupMetrics({ groups, scores: [0.9, 0.1, 0.2, 0.3], outcome: [1, 0, 0, 0], replicates: 50 });
    expect(result.groups[1].truePositiveRate).toEqual({ value: null, reason: "No row has a positive outcome." });
    expect(result.groups[1].auc.value).toBeNull();
    expect(result.disparities.equalizedOdds).toEqual({ value: null, reason: expect.stringMatching(/"b".*positive/) });
    expect(result.disparities.demographicParityRatio).toEqual({
      value: 0,
      reason: expect.stringMatching(/no interval/),
    });
    expect(result.groups[0].truePositiveRate).toEqual({ value: 1, reason: expect.stringMatching(/no interval/) });
    expect(result.warnings.map((warning) => warning.code)).toEqual(["small-group"]);
    expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
  });

  test("scores that are not probabilities get no decisions until a threshold is given", () => {
    const input = { groups, scores: [1, 7, 5, 9], outcome: [2, 7, 5, 6] };
    const result = groupMetrics(input);
    expect(result.overall.selectionRate).toEqual({ value: null, reason: expect.stringMatching(/threshold/) });
    expect(result.overall.meanAbsoluteError.value).toBe(1);
    expect(result.overall.auc.reason).toMatch(/positive/);
    expect(result.disparities.totalVariation.value).toBe(3);
    expect(groupMetrics({ ...input, threshold: 5 }).disparities.demographicParityRatio.value).toBe(0.5);
  });

  test("the calibration curve holds each bin's weighted share, mean score and mean outcome", () => {
    const input = { groups, scores: [0.125, 0.375, 0.5, 1], outcome: [0, 1, 0, 1], weights: [3, 1, 2, 2], bins: 2 };
    const { calibration, calibrationError } = groupMetrics(input).overall;
    expect(calibration).toEqual([
      { range: [0, 0.5], share: 0.5, meanScore: 0.1875, meanOutcome: 0.25 },
      { range: [0.5, 1], share: 0.5, meanScore: 0.75, meanOutcome: 0.5 },
    ]);
    expect(calibrationError.value).toBe((0.0625 + 0.25) / 2);
  });

  test("equalized odds follows the false positive rates when they differ more", () => {
    const { disparities } = groupMetrics({ groups, scores: [1, 1, 1, 0], outcome: [1, 0, 1, 0] });
    expect([disparities.equalOpportunity.value, disparities.equalizedOdds.value]).toEqual([0, 1]);
  });

  test("intersections are the combinations that occur", () => {
    const columns = Object.fromEntries([
      ["sex", ["f", "m", "f", "f"]],
      ["__proto__", [10, 2, 2, "2.0"]],
    ]);
    const result = groupMetrics({ groups: columns, scores: [1, 0.5, 0, 0.5], baseline: ["m", 2] });
    const means = result.groups.map((group) => [group.label, group.meanScore.value]);
    expect(means).toEqual([
      ["f & 2", 0.25],
      ["f & 10", 1],
      ["m & 2", 0.5],
    ]);
    expect(result.gaps.map((gap) => gap.meanScore.value)).toEqual([0.25, -0.5]);
  });

  test("one group is not called fair", () => {
    expect(groupMetrics({ groups: ["a", "a"], scores: [0, 1] }).disparities.totalVariation.value).toBeNull();
  });

  test("0 can be the positive class", () => {
    const { overall } = groupMetrics({ groups, scores: [1, 1, 1, 0], outcome: [0, 0, 0, 1], positive: false });
    expect(overall.accuracy.value).toBe(1);
  });

  test("rows are dropped on request, with a warning", () => {
    const result = groupMetrics({ groups: ["a", "", "b", "b"], scores: [1, 1, "NA", 0], missing: "drop" });
    expect(result.overall).toMatchObject({ rows: 2, meanScore: { value: 0.5 } });
    expect(result.warnings.filter(({ code }) => code === "dropped-rows")).toHaveLength(2);
  });

  test.each([
    [{ groups: ["Male", "male", "f", "f"] }, "ambiguous-labels", /"male".*"Male"\. Use one spelling/],
    [{ groups: ["a", null, "b", "b"] }, "missing-values", /"groups".*row index 1/],
    [{ scores: [0, 1, "n/a?", 1] }, "invalid-cell", /"n\/a\?" at row index 2/],
    [{ scores: [0, 1, Number.POSITIVE_INFINITY, 1] }, "missing-values", /"scores"/],
    [{ outcome: [1, 0] }, "invalid-data", /"outcome" has 2 values/],
    [{ outcome: ["y", "n", "y", "n"] }, "missing-option", /"positive"/],
    [{ outcome: [1, 0, "o", 1] }, "invalid-cell", /"o" at row index 2/],
    [{ outcome: ["y", "n", "y", "n"], positive: "yes" }, "unknown-positive", /"n", "y"/],
    [{ baseline: "c" }, "unknown-baseline", /"a", "b"/],
    [{ weights: [1, -1, 1, 1] }, "invalid-weights", /row index 1/],
    [{ weights: [0, 0, 0, 0] }, "no-rows", /positive weight/],
    [{ groups: [], scores: [] }, "no-rows", /no complete row/],
    [{ groups: "sex" }, "invalid-option", /array of labels/],
    [{ treshold: 1 }, "unknown-option", /"threshold"/],
  ])("refuses %j", (change, code, message) => {
    const run = () => groupMetrics({ groups, scores: [0, 1, 0, 1], ...change });
    expect(run).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  });

  test("refuses a continuous column as groups", () => {
    const scores = Array.from({ length: 1001 }, (_, row) => row);
    expect(() => groupMetrics({ groups: scores, scores })).toThrow(/1001 groups/);
  });
});

describe("intervals", () => {
  const draw = (seed, rows, rates) => {
    const random = createRandom(seed);
    const groups = Array.from({ length: rows }, (_, row) => row % rates.length);
    return { groups, scores: groups.map((group) => random.uniform() < rates[group]) };
  };

  test("a rate's interval is close to the binomial one at the stated level", () => {
    const { groups } = groupMetrics({ ...draw(1, 1000, [0.3, 0.6]), replicates: 1000, level: 0.8 });
    const { value, interval } = groups[0].selectionRate;
    const margin = 1.2816 * Math.sqrt((value * (1 - value)) / 500);
    expect(interval[0]).toBeCloseTo(value - margin, 2);
    expect(interval[1]).toBeCloseTo(value + margin, 2);
  });

  test.each([
    [[0.5, 0.5, 0.5], 0, 1],
    [[0.4, 0.6], 0.2, 2 / 3],
  ])("disparities of the rates %j are covered at about the stated level", (rates, difference, ratio) => {
    const runs = Array.from({ length: 100 }, (_, seed) => {
      return groupMetrics({ ...draw(seed, 240, rates), replicates: 60, level: 0.8, seed }).disparities;
    });
    for (const [name, truth] of [
      ["demographicParityDifference", difference],
      ["demographicParityRatio", ratio],
    ]) {
      const covered = runs.filter((run) => run[name].interval[0] <= truth && truth <= run[name].interval[1]).length;
      expect(covered).toBeGreaterThan(68);
      expect(covered).toBeLessThan(92);
    }
  });

  test("depend on the seed alone, and can be stopped", () => {
    const input = { ...r.input, replicates: 30 };
    expect(groupMetrics(input)).toEqual(groupMetrics(input));
    expect(groupMetrics({ ...input, seed: 2 })).not.toEqual(groupMetrics(input));
    const stop = new AbortController();
    expect(() => groupMetrics({ ...input, signal: stop.signal, onProgress: () => stop.abort() })).toThrow(/abort/);
  });
});
