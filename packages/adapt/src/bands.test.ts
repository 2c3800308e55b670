import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { linear } from "@fair/quantile";
import { expect, test } from "vitest";
import { adapt, audit, bootstrap, evaluate, findTwins, inspectModel, loadModel, monitorDrift } from "./index.js";

const bandOf = (age) => Number(age >= 25) + Number(age >= 40);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each band is 2 higher in x than the last. */
function people(count, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, id) => {
    const age = [20, 25, 40][id % 3] + Math.floor([5, 15, 30][id % 3] * random.uniform());
    return { id, age, sex: id % 2 ? "f" : "m", x: 2 * bandOf(age) + random.normal() };
  });
}

const rows = people(1500);
const options = {
  graph: parseGraph("age -> x"),
  protectedAttribute: "age",
  bands: { age: [25, 40] },
  baseline: 30,
  id: "id",
  learner: linear(),
  threads: 1,
};
const fit = await adapt(rows, options);

test("the other columns move by the bands' known effect", () => {
  expect(mean(fit.data.map(({ x }, i) => Math.abs(x - rows[i].x + 2 * (bandOf(rows[i].age) - 1))))).toBeLessThan(0.15);
  expect(fit.summary).toMatchObject({ baseline: "25 to under 40", bands: options.bands });
});

test("twins' ages fill the baseline's band as its members do, in the order of their own", () => {
  const agesOf = (band) => rows.flatMap(({ age }, row) => (bandOf(age) === band ? [[age, fit.data[row].age]] : []));
  expect(agesOf(1).every(([own, twin]) => own === twin)).toBe(true);
  for (const band of [0, 2]) {
    const twins = agesOf(band)
      .sort((a, b) => a[0] - b[0] || a[1] - b[1])
      .map(([, twin]) => twin);
    expect(twins).toEqual(twins.toSorted());
    expect([...new Set(twins)]).toEqual(Array.from({ length: 15 }, (_, i) => 25 + i));
    expect(Math.abs(mean(twins) - mean(agesOf(1).map(([own]) => own)))).toBeLessThan(0.2);
  }
});

test("a saved model gives new rows the same twins in any order, even at ages that it never saw", async () => {
  const later = [...people(30, 2), { id: 90, age: "17", x: 0 }, { id: 91, age: 104.5, x: 4 }];
  const twins = fit.model.transform(later);
  expect(loadModel(fit.model.save()).transform(later.toReversed()).toReversed()).toEqual(twins);
  expect(twins.slice(-2).map(({ age }) => age)).toEqual(["25", 39]);
  expect((await findTwins(later, { model: fit.model, ids: [91] }))[0].group).toBe("40 and over");
  expect(fit.model.transform(later, { strength: 0 }).map(({ age }) => age)).toEqual(later.map(({ age }) => age));
  expect(() => fit.model.transform([{ id: 1, age: "old", x: 0 }])).toThrow("which is not a number");
});

test("beside another attribute, an age in the baseline's band stays", async () => {
  const both = { graph: parseGraph("{ sex age } -> x"), protectedAttribute: ["sex", "age"], baseline: ["m", 30] };
  const { data, summary } = await adapt(rows, { ...options, ...both });
  expect(summary.baseline).toBe("m & 25 to under 40");
  expect(data.every(({ age }, row) => (bandOf(rows[row].age) === 1 ? age === rows[row].age : bandOf(age) === 1))).toBe(
    true,
  );
});

test("weights decide the ages that twins get, and counted rows split by them", async () => {
  const weighted = rows.map((row) => ({ ...row, w: Number(bandOf(row.age) !== 1 || row.age < 30), n: 3 }));
  const { data } = await adapt(weighted, { ...options, weights: "w" });
  expect(Math.max(...data.filter((_, row) => bandOf(rows[row].age) !== 1).map(({ age }) => age))).toBe(29);
  const counted = await adapt(weighted.slice(0, 300), { ...options, counts: "n" });
  expect(counted.data.filter(({ id }) => id % 3 === 0).length).toBeGreaterThan(150);
  expect(counted.data.reduce((sum, { n }) => sum + n, 0)).toBe(900);
});

test("an audit groups by the model's bands, and sees the direct use of age", async () => {
  const scorer = (batch) => batch.map(({ age }) => Number(age < 40));
  const { summary } = await audit(rows, { model: fit.model, scorer, placebos: 1, threads: 1 });
  expect(summary.groupMetrics.baseline).toBe("25 to under 40");
  expect(summary.counterfactualMetrics.groups.map(({ flipped }) => flipped.value)).toEqual([0, 0, 1]);
  expect(summary.placebo.overall.flipped.value).toBe(0);
});

test("evaluation and the bootstrap take bands", async () => {
  const test = people(90, 3);
  const predict = (_, batch) => batch.map(({ x }) => x);
  const { before, after } = await evaluate(rows, { ...options, test, train: () => 0, predict });
  expect(before.groups).toHaveLength(3);
  expect(after.disparities.totalVariation.value).toBeLessThan(before.disparities.totalVariation.value / 4);
  const { replicates } = await bootstrap(rows, { ...options, test, replicates: 2 });
  expect(replicates.flatMap((replicate) => replicate.test).every(({ age }) => bandOf(age) === 1)).toBe(true);
});

test("the drift monitor and an inspection know the bands", () => {
  const alarmsOf = (batch) => {
    const monitor = monitorDrift(fit.model);
    monitor.add(batch);
    return monitor.report().drifted;
  };
  const later = people(900, 4);
  const shifted = later.map((row) => ({ ...row, x: row.x + Number(row.age >= 40) }));
  expect([alarmsOf(later), alarmsOf(shifted)]).toEqual([false, true]);
  expect(inspectModel(fit.model.save()).inputs[0]).toEqual({ name: "age", kind: "continuous" });
});

test.each([
  [{ bands: { x: [0] } }, 'There are bands for "x"'],
  [{ bands: { age: [40, 25] } }, "rising numbers"],
  [{ bands: { age: [25, 40, 200] }, baseline: 300 }, 'The baseline "200 and over" does not occur'],
])("%j is refused", async (more, message) => {
  await expect(adapt(rows, { ...options, ...more })).rejects.toThrow(message);
});
