import { parseGraph } from "@fair/graph";
import { linear, neighbors } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { column, mean, roles, simulate, twinError } from "../testing/populations.js";
import { adapt, formatSummary, loadModel } from "./index.js";

describe("fair edges", () => {
  const options = { ...roles("group -> x -> m -> y; group -> m; x -> y"), outcome: "y" };
  const truth = simulate(3000, (a, e, own) => {
    const x = a + e[1];
    const m = 0.8 * x + 1.2 * own + 0.7 * e[2];
    return { x, m, y: 0.9 * (own + e[1]) + 0.5 * m + 0.7 * e[3] };
  });

  test("a variable sees its fair parents as observed, in a saved model too", async () => {
    const fit = await adapt(truth.rows, { ...options, fairEdges: ["group->m", ["x", "y"]] });
    const model = loadModel(fit.model.save());
    expect(twinError(fit.data, truth, "m")).toBeLessThan(0.15);
    expect(twinError(model.transform(truth.rows, { adaptOutcome: true }), truth, "y")).toBeLessThan(0.15);
    expect(model.summary.fairEdges).toEqual([
      ["group", "m"],
      ["x", "y"],
    ]);
  });

  test("marking every edge into a variable equals making it resolving", async () => {
    const marked = await adapt(truth.rows, { ...options, fairEdges: ["group->m", "x->m"] });
    expect(marked.data).toEqual((await adapt(truth.rows, { ...options, resolving: ["m"] })).data);
  });
});

test("removing spurious association closes the gap that a confounder leaves", async () => {
  const { rows } = simulate(4000, (a, e) => ({ z: e[0] + e[3], w: e[4], y: e[0] + e[3] + e[4] + a + 0.5 * e[1] }));
  const options = { ...roles("group <-> z; z -> y; w -> y; group -> y"), outcome: "y" };
  const removed = await adapt(rows, { ...options, spurious: "remove" });
  expect((await adapt(rows, options)).summary.gaps[0].after).toBeCloseTo(-2 * Math.sqrt(2 / Math.PI), 0);
  expect(Math.abs(removed.summary.gaps[0].after)).toBeLessThan(0.1);
  expect(column(removed.data, "w")).toEqual(column(rows, "w"));
});

test.each([
  ["forest", undefined],
  ["linear", linear()],
  ["neighbors", neighbors()],
])("inverse-selection weights recover the population's twins under %s", async (_, learner) => {
  const draw = (a, e) => ({ x: a + e[1], chance: a === 0 && e[1] < 0 ? 0.25 : 1, luck: Math.abs(e[5] * 1000) % 1 });
  const sample = simulate(6000, draw).rows.filter((row) => row.luck < row.chance);
  const rows = sample.map((row) => ({ ...row, weight: 1 / row.chance }));
  const population = simulate(1000, draw, { seed: 2 });
  const options = { ...roles("group -> x"), outcome: "x", learner };
  const [weighted, biased] = [await adapt(rows, { ...options, weights: "weight" }), await adapt(rows, options)];
  expect(twinError(weighted.model.transform(population.rows, { adaptOutcome: true }), population, "x")).toBeLessThan(
    0.12,
  );
  expect(twinError(biased.model.transform(population.rows, { adaptOutcome: true }), population, "x")).toBeGreaterThan(
    0.4,
  );
  expect(Math.abs(weighted.summary.gaps[0].before + 1)).toBeLessThan(0.1);
});

describe("intersectional groups", () => {
  const rows = simulate(4000, (_, e) => {
    const [sex, race] = [e[3] > 0 ? "m" : "f", e[4] > 0 ? "b" : e[4] < -2.3 ? "rare" : "w"];
    const effects = { sex: Number(sex === "m"), race: 2 * Number(race === "b") };
    return { sex, race, noise: e[1], y: effects.sex + effects.race + effects.sex * effects.race + e[1] };
  }).rows;
  const options = {
    graph: parseGraph("sex -> y; race -> y"),
    protectedAttribute: ["sex", "race"],
    baseline: ["f", "w"],
    outcome: "y",
  };

  test("every combination moves to the baseline's, and thin cells are warned of", async () => {
    const { data, summary } = await adapt(rows, options);
    expect(Math.sqrt(mean(data.map((row) => (row.y - row.noise) ** 2)))).toBeLessThan(0.12);
    expect(new Set(data.map((row) => `${row.sex} ${row.race}`))).toEqual(new Set(["f w"]));
    expect(summary.warnings.filter(({ code }) => code === "small-group")).toHaveLength(2);
    expect(summary.gaps.find(({ group }) => group === "m & b").before).toBeCloseTo(-5, 0);
  });

  test("a fair edge from one column keeps that column's effect alone", async () => {
    const { data } = await adapt(rows, { ...options, fairEdges: ["sex->y"] });
    expect(Math.sqrt(mean(data.map((row, i) => (row.y - row.noise - Number(rows[i].sex === "m")) ** 2)))).toBeLessThan(
      0.12,
    );
  });
});

describe("the gap's parts", () => {
  const { rows } = simulate(4000, (a, e) => {
    const z = 0.5 * a + e[1];
    const m = 0.8 * a + 0.5 * z + e[2];
    const r = 0.6 * a + 0.5 * m + e[3];
    return { z, m, r, y: 0.3 * a + 0.5 * m + r + 0.4 * z + 0.5 * e[4] };
  });
  const options = { ...roles("group <-> z; group -> {m r y}; z -> {m y}; m -> {r y}; r -> y"), outcome: "y" };
  const expectParts = (parts, wanted) => {
    expect(parts.map(({ kind, variables }) => [kind, ...variables].join(" "))).toEqual(Object.keys(wanted));
    for (const [i, value] of Object.values(wanted).entries())
      expect(Math.abs(parts[i].value - value)).toBeLessThan(0.1);
  };
  // z differs by 0.5, and reaches y directly (0.4), through m (0.5·0.5) and through m and r (0.5·0.5).
  const spurious = -0.5 * (0.4 + 0.25 + 0.25);

  test("match the path products of a linear model, and sum to the gap", async () => {
    const { summary } = await adapt(rows, { ...options, decompose: { replicates: 0 } });
    const [{ parts, total }] = summary.decomposition;
    expectParts(parts, {
      "direct y": -0.3,
      "indirect m": -0.8 * (0.5 + 0.5),
      "indirect r": -0.6,
      spurious,
      unremoved: 0,
    });
    expect(parts.reduce((sum, { value }) => sum + value, 0)).toBeCloseTo(total, 10);
    expect(parts.at(-2).value + parts.at(-1).value).toBeCloseTo(summary.gaps[0].after, 10);
  });

  test("put what runs through a resolving variable in the allowed part", async () => {
    const fit = await adapt(rows, { ...options, resolving: ["r"], decompose: { replicates: 0 } });
    const [{ parts }] = loadModel(fit.model.save()).summary.decomposition;
    expectParts(parts, {
      "direct y": -0.3,
      "indirect m": -0.8 * 0.5,
      "allowed r": -(0.6 + 0.8 * 0.5),
      spurious,
      unremoved: 0,
    });
  });

  test("have intervals as wide as the standard error implies", async () => {
    const few = simulate(400, (a, e) => ({ y: 0.5 * a + e[1] })).rows;
    const { summary } = await adapt(few, { ...roles("group -> y"), outcome: "y", decompose: { replicates: 100 } });
    const { interval, value } = summary.decomposition[0].parts[0];
    expect((interval[1] - interval[0]) / (2 * 1.96 * Math.sqrt(2 / 200))).toBeCloseTo(1, 0);
    expect(interval[0] < value && value < interval[1]).toBe(true);
  });
});

test("the balance check is in the summary, and warns of a learner that leaves the groups apart", async () => {
  const { rows } = simulate(1500, (a, e) => ({ x: a + (1 + 2 * a) * e[1] }));
  const options = { ...roles("group -> x"), balance: true };
  const { summary } = await adapt(rows, options);
  expect(summary.balance).toMatchObject([{ variable: "x", group: "other", balanced: true }]);
  const blind = { name: "blind", fit: () => ({ quantile: (_, u) => u.map((p) => 3 * Math.log(p / (1 - p))) }) };
  const unmoved = (await adapt(rows, { ...options, learner: blind })).summary;
  expect(unmoved.balance).toMatchObject([{ balanced: false }]);
  expect(formatSummary(unmoved)).toMatch(/x +other +0\.\d+ +0\.\d+ +no[\s\S]*still differ in "x"/);
});
