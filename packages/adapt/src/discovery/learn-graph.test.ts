import { createRandom } from "@fair/core";
import { checkWalk, parseGraph, toDagitty } from "@fair/graph";
import { describe, expect, test } from "vitest";
import { recovery, tieredModel, written } from "../../testing/tiered-models.js";
import { checkGraph } from "../checks/check-graph.js";
import { learnGraph } from "./learn-graph.js";

function draw(count, person, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => person(random.normal, random));
}

const edgesOf = ({ edges }) => edges.map(written).sort();

/** Job and hours share a hidden cause, and only job depends on school. */
const workers = (count) =>
  draw(count, (e) => {
    const [sex, age, drive] = [Number(e() > 0), e(), e()];
    const school = 0.6 * age + e();
    const [job, hours] = [0.7 * school + drive + e(), sex + drive + e()];
    return { sex, age, school, job, hours, pay: 0.5 * job + 0.5 * hours + e() };
  });
const tiers = [["sex", "age"], "school", ["job", "hours"], "pay"];
const truth = ["age -> school", "hours -> pay", "hours <-> job", "job -> pay", "school -> job", "sex -> hours"];

test("known graphs of mixed variables with blanks are recovered, pass their check, and can be walked", async () => {
  const total = { present: 0, found: 0, absent: 0, spare: 0 };
  for (const size of [6, 11, 20]) {
    const model = tieredModel(size, 4000, size, { blanks: 0.1 });
    const learned = await learnGraph(model.columns, { tiers: model.tiers, replicates: 0 });
    for (const [key, count] of Object.entries(recovery(model, learned))) total[key] += count;
    for (const protectedAttribute of learned.graph.nodes) {
      expect(checkWalk(learned.graph, { protectedAttribute }).ok).toBe(true);
    }
    if (size > 11) continue;
    const reread = parseGraph(toDagitty(learned.graph));
    expect(await checkGraph(model.columns, { graph: reread })).toMatchObject({ ...learned.check, missingEdges: [] });
  }
  expect(total.found / total.present).toBeGreaterThanOrEqual(0.95);
  expect(total.spare / total.absent).toBeLessThanOrEqual(0.1);
}, 120_000);

describe("within tiers", () => {
  const rows = workers(1200);

  test("a hidden cause does not link one variable to the other's causes, in any order of rows", async () => {
    const learned = await learnGraph(rows, { tiers });
    expect(edgesOf(learned)).toEqual(truth);
    expect(learned.edges.map(({ stability }) => stability)).toEqual(truth.map(() => 1));
    // The hidden cause is half of what is left of each.
    expect(Math.abs(learned.edges.find(({ kind }) => kind === "bidirected").effect - 0.5)).toBeLessThan(0.06);
    expect((await learnGraph(rows.toReversed(), { tiers })).edges).toEqual(learned.edges);
  });

  test("a required edge stays, and a forbidden one goes, with a warning if the data need it", async () => {
    const options = { tiers, replicates: 0, requiredEdges: ["sex -> pay", "age<->sex"], forbiddenEdges: ["age->pay"] };
    const learned = await learnGraph(rows, options);
    expect(edgesOf(learned)).toEqual([...truth, "age <-> sex", "sex -> pay"].sort());
    expect(learned.warnings).toEqual([]);
    const forced = await learnGraph(rows, { tiers, replicates: 0, forbiddenEdges: [["sex", "hours"]] });
    expect(edgesOf(forced)).not.toContain("sex -> hours");
    expect(forced.warnings).toMatchObject([{ code: "forbidden-edge", message: expect.stringContaining("hours") }]);
  });

  test("roles and arrows within a tier give a graph that the walk accepts", async () => {
    for (const roles of [{ resolving: ["job"] }, { resolving: ["school"] }, { fairEdges: ["sex->pay"] }]) {
      const policy = { protectedAttribute: "sex", ...roles };
      expect(checkWalk((await learnGraph(rows, { tiers, replicates: 0, ...policy })).graph, policy).ok).toBe(true);
    }
    const { graph } = await learnGraph(rows, { tiers, replicates: 0, requiredEdges: ["job->hours"] });
    expect([graph.parents("hours"), graph.siblings("hours")]).toEqual([["job", "school", "sex"], []]);
  });

  test.each([
    [{ requiredEdges: ["pay->age"] }, /later tier to an earlier/],
    [{ requiredEdges: ["job->hours", "hours->job"] }, /cycle/],
    [{ requiredEdges: ["age->pay"], forbiddenEdges: ["age -> pay"] }, /both required and forbidden/],
    [{ forbiddenEdges: ["age->pya"] }, /Did you mean "pay"/],
    [{ forbiddenEdges: ["age"] }, /joins two variables/],
    [{ tiers: ["sex", "sex"] }, /only once/],
    [{ tiers: [] }, /no variable/],
    [{ tiers: ["sex", "wage"] }, /no column "wage"/],
    [{ tiers: Array.from({ length: 201 }, (_, i) => `v${i}`) }, /at most 200/],
  ])("bad input is refused (%#)", async (options, message) => {
    await expect(learnGraph(rows, { tiers, ...options })).rejects.toThrow(message);
  });
});

describe("in doubt, an edge is kept", () => {
  test("when the rows are few, or too few to test", async () => {
    expect((await learnGraph(workers(100), { tiers })).edges).toHaveLength(15);
    const { edges, warnings } = await learnGraph(workers(12), { tiers });
    expect([edges.length, warnings[0].code]).toEqual([15, "untested-independence"]);
  });

  test("when two causes stand in for each other", async () => {
    const rows = draw(2000, (e) => {
      const a = e();
      return { a, b: a + 0.02 * e(), y: 0.5 * a + e() };
    });
    const { edges } = await learnGraph(rows, { tiers: [["a", "b"], "y"] });
    const into = edges.filter(({ to }) => to === "y");
    expect(into.map(({ keptBy }) => keptBy).sort()).toEqual(["search", "stand-in"]);
    expect(into[0].stability + into[1].stability).toBeCloseTo(1);
  });

  test("when only all the rows show it", async () => {
    const rows = draw(60_000, (e) => {
      const a = e();
      return { a, y: 0.018 * a + e() };
    });
    expect((await learnGraph(rows, { tiers: ["a", "y"], replicates: 0 })).edges).toMatchObject([{ keptBy: "check" }]);
  });
});

test("who is blank has causes, and a blank cause does not link its effects", async () => {
  const rows = draw(4000, (e, { uniform }) => {
    const [sex, cause] = [Number(e() > 0), e()];
    const [x, y] = [2 * cause + e(), 2 * cause + e()];
    return { sex, cause: uniform() < 0.3 ? null : cause, x, y, income: uniform() < 0.1 + 0.15 * sex ? null : e() };
  });
  const learned = await learnGraph(rows, { tiers: [["sex", "cause"], "x", "y", "income"], replicates: 0 });
  expect(edgesOf(learned)).toEqual(["cause -> x", "cause -> y", "sex -> income"]);
});

test("the protected attribute keeps an edge that only those with a blank cause show", async () => {
  const rows = draw(4000, (e, { uniform }) => {
    const [sex, record] = [Number(e() > 0), uniform() < 0.2 ? null : e()];
    return { sex, record, rate: (record ?? sex - 0.5) + e() };
  });
  const learned = await learnGraph(rows, {
    tiers: ["sex", "record", "rate"],
    protectedAttribute: "sex",
    replicates: 0,
  });
  expect(edgesOf(learned)).toEqual(["record -> rate", "sex -> rate"]);
});
