import { expect, test } from "vitest";
import { mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { adapt, evaluate, fairScore } from "../index.js";

// The other group is ahead in `x`, which twins remove, and the model also gives it a bonus.
const draw = (a, e) => ({ x: a + e[1], y: Number(a + e[1] + 0.5 * e[2] > 0.5) });
const [train, held] = [simulate(2000, draw), simulate(1500, draw, { seed: 2 })];
const score = (bonus, row) => row.x + (row.group === "other" ? bonus : 0);
const options = {
  ...roles("group -> x -> y"),
  outcome: "y",
  test: held.rows,
  train: (rows) => (new Set(rows.map(({ group }) => group)).size > 1 ? 0.5 : 0),
  predict: (bonus, rows) => rows.map((row) => score(bonus, row)),
  threshold: 1,
  alternatives: true,
};
const named = ({ alternatives }) => Object.fromEntries(alternatives.map((one) => [one.label, one]));
const gapOf = ({ metrics }) => metrics.disparities.demographicParityDifference.value;

const result = await evaluate(train.rows, options);
const methods = named(result.comparison);

test("every method selects the share that the model as it is does, and has intervals", () => {
  const rate = mean(held.rows.map((row) => score(0.5, row) >= 1));
  expect(result.comparison.alternatives.map(({ label, needsAttribute }) => [label, needsAttribute])).toEqual([
    ["Model as it is", true],
    ["Without attribute", false],
    ...["Group thresholds", "Repaired scores"].map((label) => [label, true]),
    ...[" 0.25", " 0.5", " 0.75", ""].map((strength) => [`Drawn twins${strength}`, true]),
    ["Fair score", true],
  ]);
  for (const { metrics, flipped } of result.comparison.alternatives) {
    expect(metrics.overall.selectionRate.value).toBeCloseTo(rate, 10);
    const { demographicParityDifference, equalizedOdds } = metrics.disparities;
    for (const { value, interval } of [metrics.overall.accuracy, demographicParityDifference, equalizedOdds, flipped]) {
      expect(interval[0] <= value && value <= interval[1] && interval[0] < interval[1]).toBe(true);
    }
  }
});

test("the model without the attribute matches a direct count", () => {
  const selected = Math.round(result.comparison.selectionRate * held.rows.length);
  const cut = held.rows.map(({ x }) => x).sort((a, b) => b - a)[selected - 1];
  const { metrics, flipped, lead } = methods["Without attribute"];
  const accuracy = mean(held.rows.map((row) => Number(row.x >= cut) === row.y));
  expect(metrics.overall.accuracy.value).toBeCloseTo(accuracy, 12);
  expect(lead.accuracy.value).toBeCloseTo(accuracy - methods["Drawn twins"].metrics.overall.accuracy.value, 12);
  expect(lead.parity.value).toBeCloseTo(gapOf(methods["Drawn twins"]) - gapOf({ metrics }), 12);
  const trueFlips = held.rows.map((row, i) => row.x >= cut !== held.twins[i].x >= cut);
  expect(Math.abs(flipped.value - mean(movedOf(trueFlips, held.rows)))).toBeLessThan(0.04);
});

test("each remedy closes the gap as far as it should", () => {
  // Shifts of 1.5, 1 and 0.5, with the cut near their middle: 2Φ(shift / 2) − 1.
  const due = { "Model as it is": 0.547, "Without attribute": 0.383, "Drawn twins 0.5": 0.197 };
  for (const [label, gap] of Object.entries(due)) expect(gapOf(methods[label])).toBeCloseTo(gap, 1);
  for (const label of ["Group thresholds", "Repaired scores", "Drawn twins", "Fair score"]) {
    expect(gapOf(methods[label])).toBeLessThan(0.06);
  }
});

test("our own flips are few, and not zero by construction, though nothing is drawn", () => {
  const { value } = methods["Drawn twins"].flipped;
  expect(value > 0 && value < 0.04).toBe(true);
});

test("a simpler method that wins is named", async () => {
  // The groups' differences in `z` and `late` offset each other. Twins remove only one, and so open a gap.
  const confounded = (a, e, own) => {
    const [z, late] = [e[1] + 0.8 * own, Number(e[2] + 1.5 * a > 0.5)];
    return { z, late, y: Number(z - 2 * late + 0.3 * e[3] > -1) };
  };
  const { comparison } = await evaluate(simulate(1500, confounded).rows, {
    ...options,
    ...roles("group <-> z; group -> late; { z late } -> y"),
    test: simulate(1500, confounded, { seed: 2 }).rows,
    predict: (_, rows) => rows.map(({ z, late }) => z - 2 * late),
    threshold: -1,
    strengths: [1],
  });
  expect(comparison.findings[0]).toMatch(
    /^A simpler method wins against "Drawn twins" on accuracy and parity: .*"Group thresholds"/,
  );
  expect(comparison.findings[3]).toMatch(
    /^"Group thresholds" against "Drawn twins": better on .*parity \(\d+\.\d points\)/,
  );
  expect(named(comparison)["Model as it is"].needsAttribute).toBe(false);
  expect(result.comparison.findings[0]).not.toMatch(/wins against "Drawn twins" on accuracy and parity:/);
});

test("thresholds are not set on scores that a model has memorized", async () => {
  const { comparison } = await evaluate(train.rows, {
    ...options,
    train: (rows) => new Map(rows.map(({ x, y }) => [x, y])),
    predict: (seen, rows) => rows.map(({ x }) => seen.get(x) ?? 1 / (1 + Math.exp(-x))),
    ...{ threshold: 0.6, strengths: [1] },
  });
  expect(gapOf(named(comparison)["Group thresholds"])).toBeLessThan(0.06);
});

test("ties, weights and a barycenter keep one selection rate", async () => {
  const weigh = (rows) => rows.slice(0, 400).map((row) => ({ ...row, weight: 1 + (row.id % 3) }));
  const { comparison } = await evaluate(weigh(train.rows), {
    ...options,
    ...{ test: weigh(held.rows), weights: "weight", target: "barycenter", strengths: [1] },
    predict: (bonus, rows) => rows.map((row) => Math.round(score(bonus, row))),
  });
  for (const { metrics } of comparison.alternatives) {
    expect(metrics.overall.selectionRate.value).toBeCloseTo(comparison.selectionRate, 10);
  }
  expect(named(comparison)["Drawn twins"].flipped.value).toBeLessThan(0.1);
});

test.each([
  [{ threshold: undefined }, /need a "threshold"/],
  [{ threshold: 99 }, /selects nobody/],
  [{ test: held.rows.map(({ y: _, ...row }) => row) }, /in the test rows too/],
  [{ trainOn: "adapted-outcome", decideOn: "fair-score" }, /no fair score/],
])("what leaves nothing to compare is refused: %#", async (change, message) => {
  await expect(evaluate(train.rows.slice(0, 200), { ...options, ...change })).rejects.toThrow(message);
});

test("the fair score that is judged is the one that would be deployed, in replicates too", async () => {
  const coarse = (a, e) => ({ x: Math.round(a + e[1]), y: Number(a + e[1] + e[2] > 0.5) });
  const [rows, later] = [1, 2].map((seed) => simulate(150, coarse, { seed }).rows);
  const predict = (_, batch) => batch.map(({ x }) => x);
  const fitting = { ...roles("group -> x -> y"), outcome: "y" };
  const judged = await evaluate(rows, {
    ...fitting,
    test: later,
    train: () => 0,
    predict,
    decideOn: "fair-score",
    replicates: 2,
  });
  const scorer = (batch) => predict(0, batch);
  const { model } = await fairScore(rows, { model: (await adapt(rows, fitting)).model, scorer });
  expect(judged.scores.after).toEqual((await fairScore(later, { model, scorer })).scores);
  for (const { after } of judged.replicates) {
    const records = later.map(({ group, x }) => `${group} ${x}`);
    expect(new Set(records.map((record, row) => `${record} ${after[row]}`)).size).toBe(new Set(records).size);
  }
});
