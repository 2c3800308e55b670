import { parseGraph } from "@fair/graph";
import { describe, expect, test } from "vitest";
import { chain, chainRoles, roles, simulate } from "../../testing/populations.js";
import { adapt, adjustedGap, formatSummary, loadModel } from "../index.js";
import { plausibleGraphs } from "./other-graphs.js";

const tiered = (tiers) => ({ tiers, protectedAttribute: "group", baseline: "base", id: "id", outcome: "y" });
const rowOf = ({ scenarios }, name) => scenarios.find((scenario) => scenario.name === name).groups[0];
const changeIn = (row, name) => row.variables.find((variable) => variable.name === name).change;
const near = (value, expected, within) => expect(Math.abs(value - expected)).toBeLessThan(within);

describe("on normal data", async () => {
  // The group lowers y by 1.3, of which 0.5 is direct.
  const { rows } = simulate(8000, (a, e) => {
    const x = -a + 2 * e[1];
    return { x, y: 0.8 * x - 0.5 * a + e[2] };
  });
  const scorer = (people) => people.map(({ x }) => x);
  const otherGraphs = { "x is a confounder": parseGraph("group <-> x; {group x} -> y") };
  const fit = await adapt(rows, { ...chainRoles, sensitivity: { scorer, threshold: 0, otherGraphs } });
  const { sensitivity } = fit.summary;

  test.each([0.9, 0.7, 0.5])(
    "ranks correlated %d move twins and decisions by their closed forms, and no gap",
    (rho) => {
      const row = rowOf(sensitivity, `ranks correlated ${rho}`);
      const each = Math.sqrt(2 * (1 - rho));
      near(changeIn(row, "x") / (2 * each), 1, 0.04);
      near(changeIn(row, "y") / (Math.hypot(0.8 * 2, 1) * each), 1, 0.04);
      // Sheppard's formula for two normals on opposite sides of their median.
      near(row.decisions.changed, Math.acos(rho) / Math.PI, 0.02);
      near(row.gaps[0].removed, rowOf(sensitivity, "as assumed").gaps[0].removed, 0.08);
    },
  );

  test("the first row is the fit, and another seed hardly differs", () => {
    const { gaps, decisions } = rowOf(sensitivity, "as assumed");
    const [{ before, after }] = fit.summary.gaps;
    expect(gaps[0]).toMatchObject({ removed: before - after, after });
    near(gaps[0].parts.direct, 0.5, 0.06);
    near(gaps[0].parts.indirect, 0.8, 0.1);
    // The twins' median passes, and the people are half a standard deviation lower.
    near(decisions.gain, 0.1915, 0.025);
    expect(rowOf(sensitivity, "another seed").shift).toBeLessThan(0.05);
  });

  test("a named graph gets its own answer, and breaks the conclusion that rests on the assumed one", () => {
    const name = 'the graph "x is a confounder"';
    const { gaps, decisions } = rowOf(sensitivity, name);
    near(gaps[0].removed, 0.5, 0.06);
    near(changeIn(rowOf(sensitivity, name), "x"), 1, 0.12);
    expect(decisions.gain).toBe(0);
    expect(sensitivity.conclusions.find(({ about }) => about === "decisions").brokenBy).toEqual([name]);
    expect(sensitivity.conclusions[0]).toMatchObject({ about: "removed", held: true });
    expect(sensitivity.conclusions[0].statement).toMatch(/lowers "y" \(mean\) for "other"/);
    expect(sensitivity.matteredMost).toMatchObject({ gap: name, twins: "ranks correlated 0.5" });
  });

  test("a hidden cause takes off the bound of the adjusted gap", async () => {
    const { protectedAttribute, baseline, outcome } = chainRoles;
    const { gaps } = (await adjustedGap(rows, { protectedAttribute, baseline, outcome, controls: ["x"] })).summary;
    const { bound } = gaps[0].hiddenCause.controls[0];
    const [assumed, hidden] = ["as assumed", "a hidden cause"].map((name) => rowOf(sensitivity, name).gaps[0]);
    expect(bound).toBeGreaterThan(0.3);
    expect(assumed.removed - hidden.removed).toBeCloseTo(bound, 6);
    expect(assumed.parts.direct - hidden.parts.direct).toBeCloseTo(bound, 6);
  });

  test("it changes no twin, is saved with the model, and is printed", async () => {
    expect(fit.data).toEqual((await adapt(rows, chainRoles)).data);
    expect(loadModel(fit.model.save()).summary.sensitivity).toEqual(sensitivity);
    expect(formatSummary(fit.summary)).toMatch(/ranks correlated 0\.7 +\+1\.\d+ .*Held throughout.*Mattered most/s);
  });
});

test("where there is no effect, none is concluded", async () => {
  const { rows } = simulate(600, (_, e) => chain(0, e));
  const { conclusions } = (await adapt(rows, { ...chainRoles, sensitivity: true })).summary.sensitivity;
  expect(conclusions.map(({ statement }) => statement.slice(0, 16))).toEqual(["No unfair effect", "No direct effect"]);
});

test("the full graph shows an effect that a missing edge hides", async () => {
  const { rows } = simulate(2000, (a, e) => ({ x: e[1] - a, y: e[1] - a + e[2] }));
  const graph = parseGraph("group [tier=1]; x [tier=2]; y [tier=3]; {group x} -> y");
  const { sensitivity } = (await adapt(rows, { ...chainRoles, graph, sensitivity: true })).summary;
  near(rowOf(sensitivity, "as assumed").gaps[0].removed, 0, 0.1);
  near(rowOf(sensitivity, "the full graph").gaps[0].removed, 1, 0.2);
  expect(sensitivity.conclusions.find(({ about }) => about === "removed").brokenBy).toContain("the full graph");
});

test("the order of a tier matters beside a resolving variable, and the assumed one gives the true twins", async () => {
  const { rows } = simulate(4000, (a, e) => {
    const [job, hours] = [e[1] + e[2] - a, e[1] + e[3] - a];
    return { job, hours, y: job + hours + e[4] };
  });
  const options = { ...tiered(["group", ["job", "hours"], "y"]), resolving: ["hours"], sensitivity: true };
  const { sensitivity } = (await adapt(rows, options)).summary;
  near(rowOf(sensitivity, "as assumed").gaps[0].removed, 1, 0.15);
  // Given the hours, half of the difference in jobs looks explained.
  near(rowOf(sensitivity, "each tier reversed").gaps[0].removed, 0.5, 0.15);
});

describe("other graphs", () => {
  const edgesOf = (text, walked, roles = {}) =>
    plausibleGraphs({ graph: parseGraph(text), protectedAttribute: "a", outcome: "y", ...roles }, walked).map(
      ({ graph }) => graph.toJSON(),
    );
  const asJson = (...texts) => texts.map((text) => parseGraph(text).toJSON());

  test("without tiers, never make the attribute a cause of what it did not cause, nor the outcome of anything", () => {
    expect(edgesOf("a -> {p q y}; c -> p; p -> r", ["p", "q", "r", "y"])).toEqual(
      asJson("{a c} -> {p q r y}; {p q} -> {r y}; r -> y; a <-> c; p <-> q", "a -> y; {a c} -> {p q}; q -> p -> r"),
    );
  });

  test("pass over tiers that an edit has outdated", () => {
    expect(edgesOf("a [tier=1]; y [tier=2]; p [tier=3]; a -> p -> y", ["p", "y"])).toEqual(
      asJson("a -> p -> y; a -> y"),
    );
  });

  test("may have other variables and so other rows, or be refused by the walk", async () => {
    const { rows } = simulate(500, (a, e) => ({ ...chain(a, e), c: e[3] > 1 ? null : e[4] }));
    const otherGraphs = {
      more: parseGraph("group -> x -> y; group -> y; c -> y"),
      fewer: parseGraph("group -> y"),
      bow: parseGraph("group -> x -> y; group <-> x"),
    };
    const scorer = (people) => people.map(({ x }) => x > 0);
    const options = { ...chainRoles, missing: "drop", sensitivity: { otherGraphs, scorer } };
    const { sensitivity } = (await adapt(rows, options)).summary;
    expect(changeIn(rowOf(sensitivity, 'the graph "more"'), "x")).toBeLessThan(0.2);
    expect(rowOf(sensitivity, 'the graph "more"').decisions.changed).toBeLessThan(0.08);
    near(changeIn(rowOf(sensitivity, 'the graph "fewer"'), "x"), 1, 0.25);
    expect(sensitivity.scenarios.find(({ name }) => name.includes("bow")).skipped).toMatch(/No method can identify/);
  });
});

test("without an outcome it still compares twins", async () => {
  const { summary } = await adapt(simulate(300, chain).rows, { ...roles("group -> x"), sensitivity: true });
  expect(summary.sensitivity).toMatchObject({ conclusions: [], matteredMost: { twins: "ranks correlated 0.5" } });
  expect(formatSummary(summary)).toMatch(/other +twins\n/);
});

test.each([
  [{ sensitivity: { threshold: 1 } }, /needs "scorer"/],
  [{ sensitivity: { graphs: {} } }, /no option "graphs"/],
  [{ sensitivity: { otherGraphs: { mine: parseGraph("group -> z -> y") } } }, /other graph "mine".*"z"/],
  [{ sensitivity: { otherGraphs: { mine: parseGraph("x -> y") } } }, /other graph "mine".*"group"/],
  [{ sensitivity: { scorer: (people) => people.map(({ x }) => x) } }, /need a "threshold"/],
  [{ sensitivity: { scorer: () => [1] } }, /must give one for each/],
  [{ tiers: ["group", "x", "y"] }, /not both/],
])("bad input is refused (%#)", async (options, message) => {
  await expect(adapt(simulate(200, chain).rows, { ...chainRoles, ...options })).rejects.toThrow(message);
});
