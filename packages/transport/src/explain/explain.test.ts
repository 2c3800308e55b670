import { parseGraph } from "@fair/graph";
import { describe, expect, it } from "vitest";
import { expectClose, refusal } from "../../testing/numbers.js";
import { compareExplanations, explainScore, knotheRosenblattMap, twoGaussians } from "../index.js";

describe("the chapter's person", () => {
  const { source, target, score } = twoGaussians();
  const explain = (order) => {
    const [x1, x2] = knotheRosenblattMap(source, target, { order }).map([-2, -1]);
    const columns = order.map((k) => `x${k + 1}`);
    return explainScore([{ s: 0, x1: -2, x2: -1 }], [{ s: 1, x1, x2 }], { protectedAttribute: "s", columns, score });
  };

  it("has the reference score at each step", async () => {
    const [{ before, steps, total }] = (await explain([0, 1])).people;
    expectClose([before, ...steps.map((step) => step.score)], [0.182426, 0.075858, 0.245085, 0.616196], 1e-6);
    expect(steps[0].change + steps[1].change + steps[2].change).toBeCloseTo(total, 14);
    expect(steps[1]).toMatchObject({ variable: "x1", observed: -2, twin: expect.closeTo(0.75, 12) });
  });

  it("is compared across the two orders", async () => {
    const { names, people } = compareExplanations({
      forwards: await explain([0, 1]),
      backwards: await explain([1, 0]),
    });
    expect(names).toEqual(["forwards", "backwards"]);
    expectClose([...people[0].totals, people[0].spread], [0.43377, 0.343336, 0.090434], 2e-6);
  });
});

describe("explanations of any twins", () => {
  const rows = [
    { g: "a", x: 1, z: 0, y: 5, w: 1 },
    { g: "b", x: 9, z: 9, y: 5, w: 1 },
    { g: "a", x: 2, z: 0, y: 5, w: 3 },
    { g: "c", x: 0, z: 1, y: 5, w: 1 },
  ];
  const twins = rows.map((row) => (row.g === "b" ? row : { ...row, g: "b", x: 2 * row.x, z: row.z + 1, y: 7 }));
  const score = ({ g, x, z, y }) => (g === "b" ? 100 : 0) + x * (1 + z) + y;
  const roles = { protectedAttribute: "g", outcome: "y", graph: parseGraph("g -> z -> x -> y") };
  const options = { ...roles, score, weights: "w" };

  it("take steps in causal order, hold the outcome, and average each group by weight", async () => {
    const { people, groups } = await explainScore(rows, twins, options);
    expect(people.map(({ row }) => row)).toEqual([0, 2, 3]);
    expect(groups.map(({ group, rows, total }) => [group, rows, total])).toEqual([
      ["a", 2, 105.25],
      ["c", 1, 100],
    ]);
    expect(groups[0].steps.map(({ variable, change }) => [variable, change])).toEqual([
      ["g", 100],
      ["z", 1.75],
      ["x", 3.5],
    ]);
  });

  it("are the same from an asynchronous batch model", async () => {
    const scoreRows = async (batch) => Float64Array.from(batch, score);
    expect(await explainScore(rows, twins, { ...roles, scoreRows, weights: "w" })).toEqual(
      await explainScore(rows, twins, options),
    );
  });

  it("keep the original indices when rows were dropped", async () => {
    const { people } = await explainScore(rows, twins.slice(1), { ...options, dropped: [0] });
    expect(people.map(({ row }) => row)).toEqual([2, 3]);
  });

  it("show where two maps disagree on the direction", async () => {
    const up = await explainScore(rows, twins, options);
    const down = await explainScore(rows, twins.with(0, { ...twins[0], x: -100 }), options);
    const [group] = compareExplanations({ up, down }).groups;
    expect(group).toMatchObject({ group: "a", disagreement: 0.25, spread: 51, totals: [105.25, 54.25] });
    const other = await explainScore(rows, twins, { ...options, score: () => 1 });
    expect(() => compareExplanations({ up, other })).toThrow(refusal("incomparable-explanations", /same score/));
    expect(() => compareExplanations({ up })).toThrow(refusal("invalid-option", /two or more/));
  });

  it.each([
    [twins.slice(1), {}, "size-mismatch", /"dropped"/],
    [twins.toReversed(), {}, "unexplained-column", /"w".*order of the rows/],
    [twins, { graph: undefined, columns: ["x"] }, "unexplained-column", /"z"/],
    [twins, { graph: undefined }, "missing-option", /"graph" and "columns"/],
    [twins, { score: ({ x }) => 1 / (x - 4) }, "invalid-score", /row index 2, once "x" has changed/],
    [twins, { score: undefined, scoreRows: () => [1] }, "invalid-score", /gave 1 for 3 rows/],
  ])("refuse what would not add up (%#)", async (given, changes, code, words) => {
    await expect(explainScore(rows, given, { ...options, ...changes })).rejects.toThrow(refusal(code, words));
  });
});
