import { existsSync, readFileSync } from "node:fs";
import { parseGraph } from "@fair/graph";
import { describe, expect, test } from "vitest";
import { drawWorld } from "../../testing/gap-worlds.js";
import { column, mean, simulate } from "../../testing/populations.js";
import { adjustedGap, formatGap } from "../index.js";

const ROLES = { protectedAttribute: "group", baseline: "base", outcome: "y" };
const summaryOf = async (rows, options) => (await adjustedGap(rows, { ...ROLES, ...options })).summary;
const gapOf = async (rows, options) => (await summaryOf(rows, options)).gaps[0];
const codesOf = ({ warnings }) => column(warnings, "code");
const ends = ({ value, interval }) => [value, ...interval];
const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));

function readRows(url) {
  const [names, ...lines] = readFileSync(url, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(names.map((name, j) => [name, cells[j]])));
}

/** `people` is a list of [group, job, pay], and each gets a little noise that sums to 0. */
const staff = (cells) =>
  cells.flatMap(([group, job, count, y]) =>
    Array.from({ length: count }, (_, i) => ({ group, job, y: y + i - (count - 1) / 2 })),
  );
const JOBS = staff([
  ["base", "clerk", 6, 100],
  ["other", "clerk", 18, 90],
  ["base", "pilot", 20, 300],
  ["other", "pilot", 2, 270],
  ["base", "miner", 10, 200],
  ["other", "nurse", 7, 150],
]);

describe("by arithmetic", () => {
  test("the gap is the mean over the group's people who have counterparts, and the others are counted", async () => {
    const summary = await summaryOf(JOBS, { controls: ["job"] });
    const [{ raw, adjusted, people, withoutCounterpart, steps, budget, finding }] = summary.gaps;
    expect(raw.value).toBeCloseTo(8600 / 36 - 3210 / 27, 9);
    expect([adjusted.value, adjusted.baselineMean, adjusted.percent.value]).toEqual(near([12, 120, 10]));
    expect([people, withoutCounterpart]).toEqual([27, 7]);
    expect(steps).toMatchObject([{ control: "job", adjusted }]);
    expect(ends(budget)).toEqual(near(ends(adjusted).map((end) => 20 * end)));
    expect(finding).toMatch(/mean y is 10\.0% lower where group is other .* covers 20 of the group's 27/);
    expect(codesOf(summary)).toEqual(["poor-overlap"]);
  });

  test("one person does not stand in for a hundred", async () => {
    const rows = [
      ...JOBS,
      ...staff([
        ["base", "aide", 1, 900],
        ["other", "aide", 100, 80],
        ["base", "miner", 100, 200],
      ]),
    ];
    const { adjusted, withoutCounterpart } = await gapOf(rows, { controls: ["job"] });
    expect([adjusted.value, withoutCounterpart]).toEqual(near([12, 107]));
  });

  test("groups that never meet have no adjusted gap, and no regression", async () => {
    for (const apart of [(a) => `j${a}`, (a, e) => 10 * a + Math.tanh(e[1])]) {
      const { rows } = simulate(200, (a, e) => ({ x: apart(a, e), y: a + e[2] }));
      const summary = await summaryOf(rows, { controls: ["x"] });
      expect(summary.gaps[0]).toMatchObject({
        adjusted: null,
        budget: null,
        withoutCounterpart: summary.gaps[0].people,
      });
      expect(summary.gaps[0].regression === null).toBe(typeof rows[0].x === "string");
      expect(formatGap(summary)).toMatch(/No gap can be measured/);
    }
  });
});

describe("beside R", () => {
  const wages = readRows(new URL("../../../../examples/wages/wages.csv", import.meta.url));
  const options = { protectedAttribute: "sex", baseline: "male", outcome: "wage" };
  const controls = ["education", "age", "occupation", "sector"];

  test("the plain regression is lm's, with sandwich's HC1 errors, and its clustered ones", async () => {
    const plain = await gapOf(wages, { ...options, controls });
    expect(ends(plain.regression)).toEqual(near([2.022857191, 1.13689801, 2.908816372], 5));
    const teams = wages.map((row) => ({ ...row, w: 1 + (row.id % 3), team: row.id % 40 }));
    const clustered = await gapOf(teams, { ...options, controls, weights: "w", id: "team" });
    expect(ends(clustered.regression)).toEqual(near([2.139364256, 1.407750981, 2.87097753], 5));
  });

  test("the raw gap's interval is Welch's", async () => {
    const { raw } = await gapOf(wages, { ...options, controls: [] });
    expect(raw.interval).toEqual(near([1.265164136, 2.966948568], 2));
  });
});

const payroll = new URL("../../../../../shared/data/payroll.csv", import.meta.url);

test.skipIf(!existsSync(payroll))("the payroll agrees with matching in cells, and with fixed effects", async () => {
  const [rows, options] = [readRows(payroll), { protectedAttribute: "sex", baseline: "M", outcome: "pay" }];
  const wide = await gapOf(rows, { ...options, controls: ["department", "grade"] });
  expect([wide.raw.value, wide.adjusted.value, wide.withoutCounterpart].map(Math.round)).toEqual([5011, -84, 253]);
  const narrow = await gapOf(rows, { ...options, controls: ["division", "grade"] });
  for (const [{ adjusted }, ofFixedEffects] of [
    [wide, 433],
    [narrow, -88],
  ]) {
    expect(adjusted.interval[0]).toBeLessThan(ofFixedEffects);
    expect(adjusted.interval[1]).toBeGreaterThan(ofFixedEffects);
  }
});

describe("the same people give the same gap", () => {
  const { rows, options } = drawWorld("segregated jobs", 1);
  const figures = ({ adjusted, raw, regression, withoutCounterpart }) => [
    ...[adjusted, adjusted.percent, raw, regression].flatMap(ends),
    withoutCounterpart,
  ];

  test("in any order of rows and controls, and with weights or a control in other units", async () => {
    const expected = near(figures(await gapOf(rows, options)), 5);
    const changed = rows.toReversed().map((row) => ({ ...row, tenure: 1e9 + 12 * row.tenure, w: 0.001 }));
    expect(figures(await gapOf(rows.toReversed(), { controls: options.controls.toReversed() }))).toEqual(expected);
    const other = figures(await gapOf(changed, { ...options, weights: "w" }));
    expect(other).toEqual(near(figures(await gapOf(rows, options)), 1));
  });

  test("as rows and as counts, however many", async () => {
    const counted = staff([
      ["base", "a", 9, 50],
      ["other", "a", 5, 47],
      ["base", "b", 4, 70],
      ["other", "b", 8, 64],
    ]).map((row, i) => ({ ...row, n: 1 + (i % 4) }));
    const expanded = counted.flatMap((row) => Array(row.n).fill(row)).map((row, id) => ({ ...row, id }));
    const small = await gapOf(counted, { controls: ["job"], counts: "n" });
    expect(figures(small)).toEqual(near(figures(await gapOf(expanded, { controls: ["job"], id: "id" })), 2));
    const many = counted.map((row) => ({ ...row, n: 10_000 * row.n }));
    const large = await gapOf(many, { controls: ["job"], counts: "n" });
    const margin = ({ adjusted }) => adjusted.interval[1] - adjusted.value;
    expect([large.adjusted.value, large.people]).toEqual(near([small.adjusted.value, 10_000 * small.people]));
    expect((100 * margin(large)) / margin(small)).toBeCloseTo(0.95, 1);
  });

  test("when each is there three times, with an ID", async () => {
    const once = await gapOf(rows, options);
    const summary = await summaryOf(
      rows.flatMap((row, id) => Array(3).fill({ ...row, id })),
      { ...options, id: "id" },
    );
    const width = ({ adjusted: { interval } }) => interval[1] - interval[0];
    expect(Math.abs(width(summary.gaps[0]) / width(once) - 1)).toBeLessThan(0.15);
    expect(codesOf(summary)).toContain("repeated-ids");
  });
});

test("each combination of protected columns is a group, and one of three people has no figures", async () => {
  const { rows } = simulate(3000, (a, e) => {
    const race = e[3] > 0 ? "b" : "w";
    return { race, x: e[1] - a, y: 20 + 2 * (e[1] - a) - a - 2 * (race === "b") + e[2] };
  });
  const few = [0, 1, 2].map((x) => ({ group: "other", race: "z", x, y: 23.45 }));
  const options = { protectedAttribute: ["group", "race"], baseline: ["base", "w"], controls: ["x"] };
  const summary = await summaryOf([...rows, ...few], options);
  const rounded = (key) => summary.gaps.map((gap) => gap[key] && Math.round(gap[key].value));
  expect(column(summary.gaps, "group")).toEqual(["base & b", "other & b", "other & w", "other & z"]);
  expect(rounded("adjusted")).toEqual([2, 3, 1, null]);
  expect(rounded("regression")).toEqual([2, 3, 1, null]);
  expect(summary.gaps[3]).toMatchObject({ raw: null, steps: [{ adjusted: null, regression: null }] });
  expect(codesOf(summary)).toEqual(["small-group"]);
});

test("a blank control is a value of its own, and a row without an outcome is left out and counted", async () => {
  const { rows } = simulate(3000, (a, e) => {
    const isBlank = e[3] + a > 1;
    return { x: isBlank ? null : e[1], y: e[4] > 1.5 ? null : (isBlank ? -9 : e[1]) - a + e[2] };
  });
  const summary = await summaryOf(rows, { controls: ["x"] });
  expect(Math.abs(summary.gaps[0].adjusted.value - 1)).toBeLessThan(0.15);
  expect(summary.gaps[0].adjusted.percent).toBeNull();
  expect(summary.leftOut).toBe(rows.filter(({ y }) => y === null).length);
  expect(codesOf(summary)).toEqual(["incomplete-rows"]);
});

test("one wild cell in a control hardly moves the gap", async () => {
  const { rows } = simulate(2000, (a, e) => ({ x: e[1] + a, y: 3 * (e[1] + a) - a + e[2] }));
  for (const group of ["base", "other"]) {
    const { adjusted } = await gapOf([...rows, { group, x: 1e7, y: 0 }], { controls: ["x"] });
    expect(Math.abs(adjusted.value - 1)).toBeLessThan(0.15);
  }
});

test("yes and no are compared as a share, however they are spelled", async () => {
  const { rows, options } = drawWorld("yes or no", 1);
  const spelled = (no, yes) => rows.map((row) => ({ ...row, y: row.y ? yes : no }));
  const { adjusted, raw, budget, finding } = await gapOf(rows, options);
  const shareIn = (group) =>
    mean(
      column(
        rows.filter((row) => row.group === group),
        "y",
      ),
    );
  expect([raw.value, budget]).toEqual([expect.closeTo(shareIn("base") - shareIn("other"), 9), null]);
  expect(finding).toMatch(/the share with y = 1 is [\d.]+ percentage points lower/);
  for (const [data, positive] of [
    [spelled("No", "Yes")],
    [spelled(false, true)],
    [spelled("denied", "approved"), "approved"],
  ]) {
    expect(ends((await gapOf(data, { ...options, positive })).adjusted)).toEqual(near(ends(adjusted), 3));
  }
  await expect(gapOf(spelled("denied", "approved"), options)).rejects.toThrow(/"approved", "denied".*--positive/);
});

describe("from a graph", () => {
  const { rows } = simulate(300, (a, e) => ({ z: e[1], i: e[3], m: a + e[4], r: a + e[5], d: e[2], y: a + e[2] }));
  const from = (graph, resolving) => summaryOf(rows, { graph: parseGraph(graph), resolving });

  test("the controls are the outcome's causes that the group does not affect, and the resolving variables", async () => {
    const summary = await from("i -> group -> {m r} -> y -> d; z -> {group y}", ["r"]);
    expect([summary.controls, summary.warnings]).toEqual([["z", "r"], []]);
    expect((await from("z -> group -> y; z <-> y")).controls).toEqual(["z"]);
  });

  test("a hidden cause that they leave is warned of", async () => {
    expect(codesOf(await from("group -> m -> y; group <-> y"))).toEqual(["hidden-confounder"]);
  });

  test("an effect of the outcome is not held equal", () =>
    expect(from("group -> y -> d", ["d"])).rejects.toMatchObject({ code: "invalid-resolving" }));
});

test.for([
  [{}, "missing-option", /"controls".*"graph"/],
  [{ controls: [], graph: parseGraph("group -> y") }, "invalid-option", /either/],
  [{ controls: ["job"], resolving: ["job"] }, "invalid-option", /among the controls/],
  [{ controls: ["jbo"] }, "unknown-column", /a control.*"job"/],
  [{ controls: ["job", "JOB"] }, "invalid-option", /named twice/],
  [{ controls: ["y"] }, "invalid-option", /both the outcome and a control/],
  [{ controls: ["group"] }, "invalid-option", /both the protected attribute and a control/],
  [{ controls: [], baseline: "Base!" }, "unknown-group", /"base", "other"/],
  [{ controls: [], outcome: "job", positive: "clerk", people: true }, "invalid-option", /yes or no/],
  [{ controls: Array.from({ length: 101 }, (_, k) => `x${k}`) }, "too-many-columns", /may be 100/],
  [{ control: ["job"] }, "unknown-option", /"controls"/],
])("%j is refused", ([options, code, message]) =>
  expect(summaryOf(JOBS, options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) }),
);

test("two controls with thousands of levels each are refused, and so is a baseline of four", async () => {
  const rows = Array.from({ length: 6300 }, (_, i) => ({
    group: i % 2 ? "base" : "other",
    a: `a${i % 2101}`,
    b: `b${i % 2100}`,
    y: i,
  }));
  await expect(summaryOf(rows, { controls: ["a", "b"] })).rejects.toMatchObject({ code: "too-many-levels" });
  await expect(summaryOf(rows.slice(0, 9), { controls: [] })).rejects.toMatchObject({ code: "group-too-small" });
});

test("it reports progress to the end, and stops on a signal", async () => {
  const seen = [];
  await summaryOf(JOBS, { controls: ["job"], onProgress: ({ done, total }) => seen.push(done / total) });
  expect(seen).toEqual([0, 0.2, 0.4, 0.6, 0.8, 1]);
  await expect(summaryOf(JOBS, { controls: [], signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");
});

test.for([999999, -9999])("%d at the end of the outcome is no amount, even beside a high earner", async (code) => {
  const { rows } = simulate(400, (a, e) => ({ x: e[1], y: Math.round(60_000 - 3000 * a + 9000 * e[2]) }));
  const withCells = (cell) => rows.map((row, i) => ({ ...row, y: i === 1 ? 700_000 : i % 20 < 1 ? cell : row.y }));
  const summary = (cell, y) => summaryOf(withCells(cell), { controls: ["x"], kinds: y && { y } });
  await expect(summary(code)).rejects.toMatchObject({ code: "ambiguous-code" });
  expect((await summary(code, { na: [code] })).gaps).toEqual((await summary(null)).gaps);
  expect((await summary(code, "continuous")).leftOut).toBe(0);
});
