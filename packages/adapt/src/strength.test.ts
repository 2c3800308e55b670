import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { chain, chainRoles, column, mean, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt, bootstrap, loadModel } from "./index.js";

describe("strength", async () => {
  const draw = (a, e) => ({
    ...chain(a, e),
    n: Math.max(0, Math.round(2 + a + e[3])),
    job: e[4] + a > 0.5 ? "cook" : e[5] > 0 ? "clerk" : "nurse",
  });
  const { rows } = simulate(2000, draw);
  const options = { ...roles("group -> { x y n job }; x -> y"), outcome: "y" };
  const full = await adapt(rows, options);
  const saved = loadModel(full.model.save());
  const at = (strength) => saved.transform(rows, { strength, adaptOutcome: true });

  test("0 gives the rows as observed, and 1 the full twins", async () => {
    expect(at(0)).toEqual(rows);
    expect(at(1)).toEqual(full.model.transform(rows, { adaptOutcome: true }));
    expect((await adapt(rows, { ...options, strength: 0 })).data).toEqual(rows);
  });

  test.each([0.25, 0.5, 0.75])("%d closes that share of every gap, with valid values", (strength) => {
    for (const measure of [({ y }) => y, ({ n }) => n, ({ job }) => job === "cook"]) {
      const [start, part, end] = [0, strength, 1].map((one) => mean(movedOf(at(one), rows).map(measure)));
      expect(Math.abs((part - start) / (end - start) - strength)).toBeLessThan(0.06);
    }
    expect(column(at(strength), "n").every(Number.isInteger)).toBe(true);
  });

  test("a category that has changed stays changed as the strength grows", () => {
    const [weak, strong] = [at(0.3), at(0.6)];
    expect(weak.filter((twin, i) => twin.job !== rows[i].job && twin.job !== strong[i].job)).toEqual([]);
  });

  test("given at fit time, it is the saved model's default", async () => {
    const half = await adapt(rows, { ...options, strength: 0.5 });
    expect(loadModel(half.model.save()).transform(rows, { adaptOutcome: true })).toEqual(at(0.5));
    await expect(adapt(rows, { ...options, strength: 1.5 })).rejects.toThrow(/from 0 to 1/);
  });
});

describe("the barycenter", () => {
  const middle = (graph) => ({ ...roles(graph), baseline: undefined, target: "barycenter" });
  const error = (data, due, name) => Math.sqrt(mean(data.map((twin, i) => (twin[name] - due[i][name]) ** 2)));
  const groupOf = (e) => (e < -0.5 ? "base" : e < 0.8 ? "b" : "c");
  const LAWS = { base: [0, 1, 0.2], b: [2, 0.5, 1], c: [-1, 2, -0.5] };
  const { rows } = simulate(
    6000,
    (_, e, __, own) => {
      const [level, spread, slope] = LAWS[own];
      return {
        x: level + spread * e[1],
        y: level + slope * (level + spread * e[1]) + spread * e[2],
        noise: [e[1], e[2]].join(),
      };
    },
    { group: groupOf },
  );
  const [level, spread, slope] = [0, 1, 2].map((k) => mean(rows.map(({ group }) => LAWS[group][k])));
  const due = rows.map(({ noise }) => {
    const [first, second] = noise.split(",").map(Number);
    return { x: level + spread * first, y: level + slope * (level + spread * first) + spread * second };
  });
  const options = middle("group -> x -> y; group -> y");

  test("of normal groups has the mean of their levels, spreads and slopes", async () => {
    const fit = await adapt(rows, options);
    for (const data of [fit.data, loadModel(fit.model.save()).transform(rows)]) {
      expect(error(data, due, "x")).toBeLessThan(0.06);
      expect(error(data, due, "y")).toBeLessThan(0.1);
      expect(new Set(column(data, "group")).size).toBe(1);
    }
  });

  test("weighs the groups by their weights", async () => {
    const weighted = rows.map((row) => ({ ...row, w: row.group === "b" ? 1000 : 1 }));
    const { data } = await adapt(weighted, { ...middle("group -> x"), weights: "w" });
    expect(mean(column(data, "x"))).toBeCloseTo(2, 1);
  });

  test("repairs scores without a draw, and keeps their order within each group", async () => {
    const scores = rows.map(({ group, x }) => ({ group, score: Math.round(1e4 / (1 + Math.exp(-x))) / 1e4 }));
    const settings = { ...middle("group -> score"), id: undefined };
    const [first, second] = await Promise.all([1, 2].map((drawSeed) => adapt(scores, { ...settings, drawSeed })));
    expect(first.data).toEqual(second.data);
    for (const group of Object.keys(LAWS)) {
      const pairs = scores.flatMap((row, i) => (row.group === group ? [[row.score, first.data[i].score]] : []));
      const repaired = column(
        pairs.sort(([a], [b]) => a - b),
        1,
      );
      expect(repaired).toEqual(repaired.toSorted((a, b) => a - b));
      expect(mean(repaired)).toBeCloseTo(mean(column(first.data, "score")), 1.7);
    }
  });

  test("gives categories the mean of the groups' shares", async () => {
    const people = simulate(4000, (a, e) => ({ job: e[1] + a > 0.5 ? "cook" : e[2] > 0 ? "clerk" : "nurse" })).rows;
    const { data } = await adapt(people, middle("group -> job"));
    const cooks = (some) => mean(some.map(({ job }) => job === "cook"));
    expect(cooks(movedOf(data, people))).toBeCloseTo(cooks(people), 1.3);
    expect(cooks(data)).toBeCloseTo(cooks(people), 1.5);
  });

  test("keeps a resolving variable and a fair edge, and can be bootstrapped", async () => {
    const people = simulate(1500, chain).rows;
    const base = { ...chainRoles, ...middle("group -> x -> y; group -> y"), learner: linear() };
    const resolved = await adapt(people, { ...base, resolving: ["x"] });
    expect(column(resolved.data, "x")).toEqual(column(people, "x"));
    expect(resolved.summary.gaps[0].before / resolved.summary.gaps[0].after).toBeCloseTo(1.3 / 0.8, 0.5);
    const fair = await adapt(people, { ...base, fairEdges: [["group", "y"]] });
    expect(Math.abs(fair.summary.gaps[0].after)).toBeCloseTo(0.5, 0.7);
    const { summary } = await bootstrap(people, { ...base, replicates: 5 });
    expect(Math.abs(summary.gaps[0].after.mean)).toBeLessThan(0.05);
  });

  test("is needed when there is no baseline", async () => {
    await expect(adapt(rows, { ...options, target: undefined })).rejects.toThrow(/baseline/);
  });
});
