import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { adapt, bootstrap } from "../index.js";

/** Gives every group the same distribution, so it moves nobody. */
const blind = { name: "blind", fit: () => ({ quantile: (_, u) => u.map((p) => 3 * Math.log(p / (1 - p))) }) };
const run = async (rows, graph, more = {}) => {
  const { summary } = await adapt(rows, {
    ...roles(graph),
    outcome: "y",
    learner: linear(),
    decompose: { replicates: 0 },
    ...more,
  });
  const [{ parts, total }] = summary.decomposition;
  expect(parts.reduce((sum, { value }) => sum + value, 0)).toBeCloseTo(total, 10);
  const warns = summary.warnings.some(({ code }) => code === "gap-remains");
  return { ...Object.fromEntries(parts.map(({ kind, value }) => [kind, value])), warns, after: summary.gaps[0].after };
};

describe("with a confounder", () => {
  // z² has mean 1 in the baseline and 2 in the other group.
  const { rows } = simulate(4000, (a, e) => ({ z: a + e[1], y: 0.7 * a + 0.5 * (a + e[1]) ** 2 + 0.5 * e[2] }));
  const graph = "group <-> z; {group z} -> y";

  test("spurious is what it explains, whatever the fit left", async () => {
    const failed = await run(rows, graph, { learner: blind });
    expect(Math.abs(failed.spurious + 0.5)).toBeLessThan(0.1);
    expect(Math.abs(failed.unremoved + 0.7)).toBeLessThan(0.07);
    expect(failed.warns).toBe(true);
  });

  test("a right fit leaves nothing else, and gets no warning", async () => {
    const right = await run(rows, graph, { learner: undefined });
    expect(Math.abs(right.unremoved)).toBeLessThan(0.04);
    expect(right.warns).toBe(false);
  });

  test("that the graph does not show, nothing is spurious, and the gap that stays is warned of", async () => {
    const straight = simulate(1000, (a, e) => ({ z: a + e[1], y: 2 * a + e[1] + e[2] })).rows;
    const result = await run(straight, "{group z} -> y");
    expect(result).toMatchObject({ spurious: 0, unremoved: result.after, warns: true });
    const { summary } = await bootstrap(straight, {
      ...roles("{group z} -> y"),
      outcome: "y",
      learner: linear(),
      replicates: 3,
    });
    expect(summary.warnings).toContainEqual({
      code: "gap-remains",
      column: "y",
      message: expect.stringContaining('alike in "z"'),
    });
  });

  test("that is not in the data, all that is left is spurious", async () => {
    const frontDoor = simulate(1000, (a, e) => ({ m: a + e[1], y: a + e[1] + e[0] + e[2] })).rows;
    const result = await run(frontDoor, "group -> m -> y; group <-> y");
    expect(result).toMatchObject({ spurious: result.after, unremoved: 0, warns: false });
  });
});

test("a gap that a resolving variable or a fair edge allows gets no warning", async () => {
  const { rows } = simulate(1500, (a, e) => ({ r: a + e[1], y: 2 * a + e[1] + e[2] }));
  for (const policy of [{ resolving: ["r"] }, { fairEdges: ["group->y"] }, { fairEdges: ["r->y"] }]) {
    const result = await run(rows, "group -> {r y}; r -> y", policy);
    expect(result).toMatchObject({ spurious: 0, warns: false });
    expect(Math.abs(result.allowed + 1)).toBeLessThan(0.2);
  }
});

test("a cause that differs between the groups by chance alone seldom gives the warning", async () => {
  let alarms = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const { rows } = simulate(120, (a, e) => ({ z: e[1], y: a + 3 * e[1] + e[2] }), { seed });
    alarms += Number((await run(rows, "{group z} -> y")).warns);
  }
  // A rate of 5% gives more than 5 in 40 samples once in seventy times.
  expect(alarms).toBeLessThanOrEqual(5);
});

describe("the fault", () => {
  /** Knows the mechanism, except that the other group's level is off by `error`. */
  const offBy = (error) => ({
    name: "off",
    supports: { strata: true },
    fit: () => ({
      quantile: (x, u) =>
        u.map((p, i) => x.columns[0].values[i] - (1 + error) * x.strata[i] + 0.55 * Math.log(p / (1 - p))),
    }),
  });
  async function fit(rows, graph, more) {
    const { data, summary } = await adapt(rows, { ...roles(graph), outcome: "y", ...more });
    const moves = data.map(({ y }, i) => y - rows[i].y);
    const { message } = summary.warnings.find(({ code }) => code === "gap-remains") ?? {};
    return { message, move: mean(movedOf(moves, rows)) };
  }

  test.for([0.6, -0.6])("is the fit's where its level is off by %d, whatever the graph leaves out", async (error) => {
    const { rows } = simulate(3000, (a, e) => ({ r: a + e[1], w: e[3], y: e[1] + e[2] }));
    const graph = "group -> {r y}; r -> y; w";
    const { message, move } = await fit(rows, graph, { resolving: ["r"], learner: offBy(error) });
    const [, due, moved] = /^The fit has failed.* gap of (\S+) to close.* move by (\S+)\. /.exec(message).map(Number);
    expect([due, moved]).toEqual([expect.closeTo(1, 0.7), expect.closeTo(move, 2)]);
    expect(message).not.toMatch(/graph/);
    expect((await fit(rows, graph, { resolving: ["r"], learner: offBy(0) })).message).toBeUndefined();
  });

  test("is laid on a mediator whose twins pass it down", async () => {
    const { rows } = simulate(3000, (a, e) => ({ m: a + e[1], y: a + e[1] + 0.5 * e[2] }));
    const { message } = await fit(rows, "group -> m -> y", { learner: linear(), learners: { m: blind } });
    expect(message).toMatch(/comes from the twins in "m".*the fit is at fault/);
  });
});
