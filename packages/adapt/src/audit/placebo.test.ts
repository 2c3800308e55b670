import { forest, linear, neighbors } from "@fair/quantile";
import { transport } from "@fair/transport";
import { expect, test } from "vitest";
import { mean, minimalLearner, roles, simulate } from "../../testing/populations.js";
import { adapt, audit } from "../index.js";

const run = async (rows, model, score, options) =>
  (await audit(rows, { model, scorer: (batch) => batch.map(score), ...options })).summary;
const ofOthers = ({ counterfactualMetrics, placebo }, metric) => ({
  found: counterfactualMetrics.groups[1][metric].value,
  ...placebo.groups[1][metric],
});

/** One mechanism for both groups, which differ in z. */
const shifted = (seed) =>
  simulate(
    2000,
    (a, e) => {
      const z = 1.5 * a + e[1];
      return { z, w: e[2], v: Math.round(Math.max(0, 2 + 2 * Math.sin(z) + 0.5 * e[2] + 0.7 * e[3])) };
    },
    { seed },
  ).rows;

// A line is the wrong shape, so its twins err wherever the groups' causes differ: a random deal would show none of that.
test.each([
  ["the default learner", forest()],
  ["a learner of the wrong shape", linear()],
])("with %s, a fair scorer's flips lie within the floor, though the groups differ in a cause", async (_, learner) => {
  const results = [];
  for (const seed of [1, 2, 3]) {
    const rows = shifted(seed);
    const { model } = await adapt(rows, { ...roles("group <-> z; {group z w} -> v"), learner });
    results.push(ofOthers(await run(rows, model, ({ v }) => Number(v >= 3), { placebos: 4 }), "flipped"));
  }
  expect(mean(results.map(({ found }) => found))).toBeLessThanOrEqual(mean(results.map(({ most }) => most)) + 0.005);
});

test.each([
  ["that is not ranked on the cause", "group <-> z; group -> x; {group z} -> y", {}],
  ["that comes before a resolving one", "group -> {x z y}; x -> z -> y", { resolving: ["z"] }],
])("the floor holds none of the real effect on a variable %s", async (_, graph, policy) => {
  const { rows } = simulate(2000, (a, e) => {
    const x = 2 * a + e[1];
    const z = 2 * a + (policy.resolving ? x : 0) + e[2];
    return { x, z, y: z + e[3] };
  });
  const { model } = await adapt(rows, { ...roles(graph), ...policy, learner: linear() });
  const { found, most } = ofOthers(await run(rows, model, ({ x }) => x, { placebos: 3 }), "meanChange");
  expect(found).toBeCloseTo(-2, 0);
  expect(most).toBeLessThan(0.2);
});

const plain = simulate(400, (a, e) => ({ z: e[2], x: a + e[1] + e[2], y: 100 * e[3] })).rows;
const floorOf = async (bytes, options) =>
  (await run(plain, bytes, ({ x }) => x, { placebos: 2, ...options })).placebo?.groups[1].meanAbsoluteChange.value;

test("a built-in learner is refitted with the options that it had", async () => {
  const fit = (learner) => adapt(plain, { ...roles("{group z} -> x"), learner });
  const few = neighbors({ count: 3 });
  const { model } = await fit(few);
  // The same learner as a plug-in, which the caller supplies.
  const wrapped = { ...few, name: "wrapped", module: undefined };
  const floor = await floorOf(model.save());
  expect(floor).toBe(await floorOf((await fit(wrapped)).model, { learners: [wrapped] }));
  expect(floor).not.toBeCloseTo(await floorOf((await fit(neighbors())).model), 1);
});

test("a joint transport is refitted with its cost and its regularization", async () => {
  const fit = async (settings) =>
    (
      await transport(plain, {
        protectedAttribute: "group",
        from: "other",
        to: "base",
        columns: ["x", "y"],
        ...settings,
      })
    ).model.save();
  // In its own units y decides every pairing, and x is left to chance.
  const [raw, scaled] = [
    await floorOf(await fit({ method: "exact" })),
    await floorOf(await fit({ method: "exact", standardize: true })),
  ];
  expect(raw).toBeGreaterThan(2 * scaled);
  expect(await floorOf(await fit({ method: "exact", cost: "gower" }))).toBeLessThan(raw / 1.5);
  // So much blur sends everyone to the mean, which is 0.8 standard deviations away on average.
  expect(await floorOf(await fit({ method: "sinkhorn", regularization: 1000 }))).toBeCloseTo(0.8 * 1.5, 0);
  expect(await floorOf(await fit({ method: "exact", cost: (a, b) => (a.x - b.x) ** 2 }))).toBeUndefined();
});

test("a variable that keeps its own group's mechanism keeps it in the placebo", async () => {
  const { rows } = simulate(600, (a, e) => ({ m: a + e[1], y: e[0] + e[2] }));
  // With no parents to go by, y can move only by being looked up in another group.
  const deaf = { name: "deaf", fit: ({ y }) => minimalLearner.fit({ x: { rowCount: y.length, columns: [] }, y }) };
  const { model } = await adapt(rows, { ...roles("group -> m -> y; group <-> y"), learner: deaf });
  const { most } = ofOthers(
    await run(rows, model, ({ y }) => y, { placebos: 2, learners: [deaf] }),
    "meanAbsoluteChange",
  );
  expect(most).toBeLessThan(1e-3);
});
