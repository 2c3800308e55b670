import { expect, test } from "vitest";
import { baseOf, mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { evaluate } from "../index.js";

const draw = (a, e) => ({ x: a + e[1], y: Number(a + e[1] + 0.5 * e[2] > 0.5) });
const [train, held] = [simulate(2000, draw).rows, simulate(2000, draw, { seed: 2 }).rows];
const options = {
  ...roles("group -> x -> y"),
  outcome: "y",
  test: held,
  // Selects the same share as is positive in the training rows.
  train: (rows) =>
    rows.map((row) => row.x).sort((a, b) => b - a)[Math.floor(mean(rows.map((row) => row.y)) * rows.length)],
  predict: (cut, rows) => rows.map((row) => ("y" in row ? Number.NaN : Number(row.x > cut))),
};

test("adapting trades accuracy for parity, by figures that match a direct count", async () => {
  const { before, after, counterfactual } = await evaluate(train, options);
  const cut = options.train(train);
  const selected = (rows) => mean(rows.map((row) => row.x > cut));
  expect(before.disparities.demographicParityDifference.value).toBeCloseTo(
    selected(movedOf(held, held)) - selected(baseOf(held)),
    12,
  );
  expect(before.overall.accuracy.value).toBeCloseTo(mean(held.map((row) => Number(row.x > cut) === row.y)), 12);
  expect(after.disparities.demographicParityDifference.value).toBeLessThan(0.05);
  expect(after.overall.accuracy.value).toBeLessThan(before.overall.accuracy.value);
  // A shift of 1 takes those between 0.5 and 1.5 below the cut: Φ(0.5) − Φ(−0.5).
  expect(counterfactual.groups[1].flipped.value).toBeCloseTo(0.383, 1);
});

test("training on the original rows keeps their cut", async () => {
  const { after } = await evaluate(train, { ...options, trainOn: "original" });
  expect(after.overall.selectionRate.value).toBeCloseTo(0.3085, 1);
});

test("flips are against full twins at any strength, and a number is cut only for the metrics", async () => {
  const paid = (rows) => rows.map((row) => ({ ...row, y: 100 + row.x }));
  const cutting = { ...options, test: paid(held), rules: ["y >= 50"], positiveFrom: 101, train: () => 0.5 };
  const { before, after, counterfactual } = await evaluate(paid(train), {
    ...cutting,
    strength: 0,
    trainOn: "original",
  });
  expect(before.overall.accuracy.value).toBeCloseTo(mean(held.map(({ x }) => x > 0.5 === x >= 1)), 12);
  expect(after.overall.accuracy.value).toBe(before.overall.accuracy.value);
  expect(counterfactual.groups[1].flipped.value).toBeCloseTo(0.383, 1);
  await expect(evaluate(train, { ...options, positiveFrom: 1 })).rejects.toThrow(/"y" has levels/);
});

test("replicates give intervals and stability", async () => {
  const result = await evaluate(train.slice(0, 400), { ...options, replicates: 5 });
  const rates = result.replicates.map(({ after }) => mean(after));
  const [low, high] = result.after.overall.selectionRate.interval;
  expect(Math.min(...rates) <= low && low < high && high <= Math.max(...rates)).toBe(true);
  expect(result.stability.people).toHaveLength(held.length);
});

test("rows whose outcome is blank or a declared code are left out of training and metrics, and counted", async () => {
  const hiding = (rows) => rows.map((row, i) => (i % 5 === 0 ? { ...row, y: i % 3 ? null : -9 } : row));
  const isKnown = (_, i) => i % 5 !== 0;
  const [training, test] = [hiding(train.slice(0, 500)), hiding(held.slice(0, 300))];
  const seen = new Set();
  const { before, comparison, scores, summary } = await evaluate(training, {
    ...options,
    test,
    kinds: { y: { na: [-9] } },
    alternatives: true,
    strengths: [1],
    train(rows) {
      for (const { y } of rows) seen.add(y);
      return options.train(rows);
    },
  });
  expect([...seen].sort()).toEqual([0, 1]);
  const [cut, known] = [options.train(training.filter(isKnown)), test.filter(isKnown)];
  expect(before.overall.accuracy.value).toBeCloseTo(mean(known.map((row) => Number(row.x > cut) === row.y)), 12);
  expect(scores.after).toHaveLength(300);
  for (const { metrics } of comparison.alternatives) {
    expect(metrics.overall.rows).toBe(240);
    expect(metrics.overall.selectionRate.value).toBeCloseTo(mean(known.map((row) => row.x > cut)), 9);
  }
  const byGroup = (rows) =>
    ["base", "other"]
      .map((label) => `${rows.filter((row, i) => !isKnown(row, i) && row.group === label).length} of "${label}"`)
      .join(", ");
  expect(summary.warnings.filter(({ code }) => code === "dropped-rows").map(({ message }) => message)).toEqual([
    expect.stringMatching(`^Left 100 training rows .*: ${byGroup(training)}`),
    expect.stringMatching(`^Left 60 test rows .*: ${byGroup(test)}`),
  ]);
});

test("where blanks are errors, a test row without an outcome is named before any training", async () => {
  const attempt = evaluate(train, {
    ...options,
    missing: "error",
    test: held.with(3, { ...held[3], y: null }),
    train: expect.unreachable,
  });
  await expect(attempt).rejects.toThrow(/In the test data: .*"y" .* row index 3/);
});

test("scores of the wrong length are refused", async () => {
  await expect(evaluate(train, { ...options, predict: () => [1] })).rejects.toThrow(/1 scores for 2000 rows/);
});

test("the frontier runs from the model as it was to the adapted one, with intervals", async () => {
  const { before, after, frontier } = await evaluate(train, { ...options, strengths: [0, 0.5, 1] });
  const gaps = frontier.map(({ metrics }) => metrics.disparities.demographicParityDifference);
  expect([gaps[0].value, gaps[2].value]).toEqual(
    [before, after].map(({ disparities }) => disparities.demographicParityDifference.value),
  );
  // Half of the shift is left, and the cut lies midway between the groups: Φ(0.25) − Φ(−0.25).
  expect(gaps[1].value).toBeCloseTo(0.197, 1);
  expect(gaps[1].interval[0] < gaps[1].value && gaps[1].value < gaps[1].interval[1]).toBe(true);
});

test("training on the twins' outcomes shows the model recorded columns, and no protected one", async () => {
  const seen = [];
  const look = (rows) => seen.push(rows);
  await evaluate(train, {
    ...options,
    trainOn: "adapted-outcome",
    train: look,
    predict: (_, rows) => rows.map(() => look(rows) % 2),
  });
  const [fitted, scored] = [seen.find((rows) => !("group" in rows[0]) && "y" in rows[0]), seen.at(-1)];
  expect([fitted, scored].map((rows) => rows.map(({ x }) => x))).toEqual(
    [train, held].map((rows) => rows.map(({ x }) => x)),
  );
  expect(Object.keys(scored[0])).toEqual(["id", "x"]);
  expect(mean(movedOf(fitted, train).map(({ y }) => y))).toBeCloseTo(mean(baseOf(train).map(({ y }) => y)), 1);
});
