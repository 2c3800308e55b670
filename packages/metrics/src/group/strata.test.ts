import { expect, test } from "vitest";
import r from "../../fixtures/r.json";
import { counterfactualMetrics, groupMetrics } from "../index.js";
import { judge, readLimits, readStudy, scoreCurves } from "../internal.js";

const age = r.input.scores.map((_, row) => 18 + ((row * 7) % 50));
const only = (keep) =>
  Object.fromEntries(Object.entries(r.input).map(([name, cells]) => [name, cells.filter((_, row) => keep(row))]));

test("a stratum's metrics are those of its rows alone", () => {
  const control = { within: { age }, bands: { age: [40] } };
  const [young, old] = groupMetrics({ ...r.input, baseline: "b", ...control }).within;
  const { groups, disparities, gaps, ratios } = groupMetrics({ ...only((row) => age[row] >= 40), baseline: "b" });
  expect([young.overall.label, old.overall.label]).toEqual(["under 40", "40 and over"]);
  expect(old).toMatchObject({ groups, disparities, gaps, ratios });
  const changes = (input) => counterfactualMetrics({ ...input, twinScores: input.scores.map(Math.sqrt) });
  expect(changes({ ...r.input, ...control }).within[0].groups).toEqual(changes(only((row) => age[row] < 40)).groups);
});

test("each ratio is the group's rate over the baseline's", () => {
  const { a, b } = r.expected;
  const [ratios] = groupMetrics({ ...r.input, baseline: "b" }).ratios;
  expect(ratios).toMatchObject({
    group: "a",
    selectionRate: { value: expect.closeTo(a.selectionRate / b.selectionRate, 12) },
    falsePositiveRate: { value: expect.closeTo(a.falsePositiveRate / b.falsePositiveRate, 12) },
    falseNegativeRate: { value: expect.closeTo((1 - a.truePositiveRate) / (1 - b.truePositiveRate), 12) },
    falseDiscoveryRate: { value: expect.closeTo((1 - a.precision) / (1 - b.precision), 12) },
  });
});

test("bands are groups, and any number in one names it", () => {
  const result = groupMetrics({ scores: r.input.scores, groups: { age }, bands: { age: [25, 60] }, baseline: 30 });
  expect(result.baseline).toBe("25 to under 60");
  expect(result.groups[2]).toMatchObject({ label: "60 and over", rows: age.filter((years) => years >= 60).length });
});

// Both departments admit both groups alike, but b mostly applies to the hard one. Only a applies to the third.
const cells = [
  ["a", "easy", 8, 6],
  ["b", "easy", 4, 3],
  ["a", "hard", 4, 1],
  ["b", "hard", 8, 2],
  ["a", "other", 2, 2],
];
const rows = cells.flatMap(([g, dept, count, admitted]) =>
  Array.from({ length: count }, (_, i) => [g, dept, i < admitted]),
);
const [groups, within, scores] = [0, 1, 2].map((column) => rows.map((row) => row[column]));
const gate = (options) =>
  judge(readLimits({ min: { demographicParityRatio: 0.8 } }, {}), {
    groupMetrics: groupMetrics({ groups, scores, ...options }),
  });

test("limits apply within strata, and say where they could not", () => {
  expect(gate({}).verdicts).toMatchObject([{ passed: false }]);
  const { verdicts, warnings } = gate({ within, replicates: 20 });
  expect(verdicts).toMatchObject(["easy", "hard"].map((within) => ({ within, value: 1, passed: true })));
  expect(warnings).toMatchObject([{ code: "limit-unchecked", message: expect.stringContaining('"other"') }]);
});

test.each([5, 100])("a least group size of %i, which leaves nothing to compare, fails the limit", (minGroup) => {
  expect(gate({ within, minGroup }).verdicts).toMatchObject([{ value: null, passed: false }]);
});

test("the curves have the area and the shares of the scores", () => {
  for (const favorable of ["high", "low"]) {
    for (const { label, roc } of scoreCurves(readStudy({ ...r.input, favorable }))) {
      const area = roc.slice(1).reduce((sum, [x, y], i) => sum + ((x - roc[i][0]) * (y + roc[i][1])) / 2, 0);
      expect(area).toBeCloseTo(r.expected[label].auc, 3);
    }
  }
  const [deciles] = scoreCurves(readStudy({ scores: [1, 3, 3, 4], groups: [..."aaaa"], weights: [4, 1, 1, 2] }));
  expect(deciles).toMatchObject({ edges: [0.5, 1.5, 2.5, 3.5, 4.5], shares: [0.5, 0, 0.25, 0.25] });
});
