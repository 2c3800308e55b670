import { toTable } from "@fair/core";
import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { knownGraphs, sampleGraph } from "../../testing/known-graphs.js";
import { baseOf, column, correlation, mean, movedOf, roles, simulate, twinError } from "../../testing/populations.js";
import { adapt, bootstrap, formatSummary, loadModel } from "../index.js";
import { prepareAdaptation } from "../prepare.js";

const found = async (rows, options) => Object.fromEntries((await prepareAdaptation(toTable(rows), options)).siblings);
const codes = ({ summary }) => summary.warnings.map(({ code }) => code);
const gapIn = (data, rows, name) => mean(column(baseOf(rows), name)) - mean(movedOf(column(data, name), rows));

describe("two variables that the data link and the graph does not", () => {
  // Their link has opposite signs in the two groups, so moving each alone gives twins the wrong one.
  const truth = simulate(2000, (a, e) => ({ u: a + e[1], v: a + (a ? -0.8 : 0.8) * e[1] + 0.6 * e[2] }));
  const options = roles("group -> {u v}");

  test("keep the baseline's link, in new rows too, and the summary names them", async () => {
    const fit = await adapt(truth.rows, options);
    const model = loadModel(fit.model.save());
    for (const data of [fit.data, model.transform(truth.rows)]) {
      expect(correlation(movedOf(data, truth.rows), "u", "v")).toBeCloseTo(0.8, 1);
      expect(twinError(data, truth, "v")).toBeLessThan(0.15);
    }
    expect(model.summary.variables.at(-1)).toMatchObject({ name: "v", given: ["u"], siblings: ["u"] });
    expect(formatSummary(fit.summary)).toMatch(/also ranked on\s+v +u/);
    expect(codes(fit)).toEqual([]);
  });

  test('are torn apart by siblings: "graph", with a warning that the bootstrap gives too', async () => {
    const strict = { ...options, siblings: "graph", learner: linear() };
    const fit = await adapt(truth.rows, strict);
    expect(correlation(movedOf(fit.data, truth.rows), "u", "v")).toBeLessThan(-0.7);
    expect(fit.summary.warnings).toMatchObject([
      { code: "siblings-ignored", message: expect.stringMatching(/"u" with "v"/) },
    ]);
    expect(codes(await bootstrap(truth.rows, { ...strict, replicates: 1 }))).toEqual(["siblings-ignored"]);
  });

  test("are found in any order of the rows, and among missing cells", async () => {
    const gappy = truth.rows.map((row) => (row.id % 5 === 0 ? { ...row, u: null } : row));
    expect(await found(gappy.toReversed(), { ...options, missing: "keep" })).toEqual({ v: ["u"] });
  });
});

test("two categories with dozens of levels are found", async () => {
  const { rows } = simulate(3000, (_, e) => {
    const trade = Math.floor(Math.abs(e[1]) * 1e4) % 40;
    return { industry: `i${e[2] > 0 ? (7 * trade) % 30 : Math.floor(Math.abs(e[3]) * 1e4) % 30}`, job: `j${trade}` };
  });
  expect(await found(rows, roles("group -> {industry job}"))).toEqual({ job: ["industry"] });
});

test("every dummy of one category is ranked on all before it, however rare", async () => {
  const names = Array.from({ length: 14 }, (_, k) => `d${k + 10}`);
  const { rows } = simulate(600, (_, e) => {
    const level = Math.floor(Math.abs(e[1]) * 1e4) % names.length;
    return Object.fromEntries(names.map((name, k) => [name, Number(k === level)]));
  });
  const siblings = await found(rows, roles(`group -> {${names.join(" ")}}`));
  expect(siblings).toEqual(Object.fromEntries(names.slice(1).map((name, k) => [name, names.slice(0, k + 1)])));
});

test("a correct graph seldom gets a sibling", async () => {
  let additions = 0;
  for (const name of Object.keys(knownGraphs).filter((one) => one !== "confounded")) {
    for (let seed = 1; seed <= 8; seed++) {
      const { rows, options } = sampleGraph(name, 600, seed);
      const graph = `${knownGraphs[name].edges}; group -> {${options.graph.nodes.join(" ")}}`;
      const people = rows.map((row, id) => ({ ...row, id, group: id % 2 ? "base" : "other" }));
      additions += Math.sign(Object.keys(await found(people, { ...options, ...roles(graph) })).length);
    }
  }
  // A rate of 1% gives more than 2 in 40 samples once in a hundred times.
  expect(additions).toBeLessThanOrEqual(2);
});

describe("what counts as fair stays as it was", () => {
  const closesGaps = (learner) => async () => {
    const truth = simulate(3000, (a, e, own) => {
      const r = 2 * own + e[1];
      return { r, s: r + a + e[2], x: a + 0.8 * e[2] + 0.6 * e[3] };
    });
    const fit = await adapt(truth.rows, { ...roles("group -> {r s x}; r -> s"), resolving: ["r"], learner });
    expect(fit.summary.variables.at(-1)).toMatchObject({ name: "x", given: ["r", "s"], siblings: ["s"] });
    expect(column(fit.data, "r")).toEqual(column(truth.rows, "r"));
    expect(twinError(fit.data, truth, "x")).toBeLessThan(0.15);
  };
  test("a sibling's resolving parent comes along, and both close their own gaps", closesGaps(undefined));
  // It reaches 0.18. The groups hardly overlap in r, and fitting where they do wastes rows when a line is right.
  test.fails("the same with a linear learner", closesGaps(linear()));

  test("a sibling is left apart when it would pass on a resolving variable's difference", async () => {
    const { rows } = simulate(2000, (a, e) => ({ r: 2 * a + e[1], s: 3 * a + e[1] + e[2], x: a + e[1] + e[2] + e[3] }));
    const fit = await adapt(rows, { ...roles("group -> {r s x}; r -> s"), resolving: ["r"], learner: linear() });
    expect(codes(fit)).toContain("siblings-apart");
    expect(Math.abs(gapIn(fit.data, rows, "x"))).toBeLessThan(0.05);
  });

  test("a sibling with a fair edge from the group is left apart, and the graph is not refused", async () => {
    const { rows } = simulate(1000, (a, e) => ({ m: a + e[3], s: 2 * a + e[3] + e[1], x: a + e[1] + 0.5 * e[2] }));
    const fit = await adapt(rows, { ...roles("group -> {m s x}; m -> s"), fairEdges: ["group->s"], learner: linear() });
    expect(codes(fit)).toContain("siblings-apart");
    expect(gapIn(fit.data, rows, "s")).toBeCloseTo(-1, 0);
    expect(Math.abs(gapIn(fit.data, rows, "x"))).toBeLessThan(0.05);
  });

  test("no variable comes to need the outcome", async () => {
    const { rows } = simulate(600, (a, e) => ({ a: a + e[1], z: a + e[1] + e[2] }));
    const fit = await adapt(rows, { ...roles("group -> {a z}"), outcome: "a", learner: linear() });
    expect(fit.summary.variables.find(({ name }) => name === "a").siblings).toEqual(["z"]);
    expect(fit.model.transform([{ id: 0, group: "other", z: 1 }])[0].z).toBeCloseTo(0, 0);
  });
});

test("siblings share one part of the gap, and the direct part stays the outcome's alone", async () => {
  const { rows } = simulate(3000, (a, e) => {
    const [u, v] = [a + e[1], a + 0.7 * e[1] + 0.7 * e[2]];
    return { u, v, y: 0.5 * a + u + v + 0.5 * e[3] };
  });
  const options = {
    ...roles("group -> {u v y}; u -> y"),
    outcome: "y",
    learner: linear(),
    decompose: { replicates: 0 },
  };
  const [direct, indirect] = (await adapt(rows, options)).summary.decomposition[0].parts;
  expect([direct.variables, indirect.variables]).toEqual([["y"], ["u", "v"]]);
  expect(Math.abs(direct.value + 0.5)).toBeLessThan(0.1);
  expect(Math.abs(indirect.value + 2)).toBeLessThan(0.15);
});
