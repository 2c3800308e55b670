import { describe, expect, test } from "vitest";
import { roles, simulate } from "../../testing/populations.js";
import { adapt } from "../adapt.js";
import { formatSummary } from "../format-summary.js";
import { checkBalance } from "./check-balance.js";

const unbalanced = ({ balance }) => balance.filter(({ balanced }) => !balanced).map(({ variable }) => variable);

// The groups differ in z through a confounder, so even true twins differ from the baseline in x, job and y.
const population = (count, seed = 1) =>
  simulate(
    count,
    (a, e) => {
      const z = 0.8 * e[0] + e[1];
      const x = z + a + Math.exp(0.2 * z) * e[2];
      const job = ["clerk", "nurse", "welder"][+(z + a + e[3] > 0) + +(z + a + e[3] > 1.5)];
      return { z, x, job, y: Math.tanh(x) + 0.7 * a + 0.6 * e[4] };
    },
    { seed },
  );
const options = { ...roles("group <-> z; {group z} -> {x job}; {group x} -> y"), outcome: "y" };
const { rows, twins } = population(2000);

describe("after a right adaptation", () => {
  test("true twins seldom raise an alarm, though they differ from the baseline through a confounder", async () => {
    let alarms = 0;
    for (let seed = 1; seed <= 50; seed++) {
      const sample = population(300, seed);
      alarms += Math.sign(unbalanced(await checkBalance(sample.rows, sample.twins, options)).length);
    }
    // A rate of 5% gives more than 7 alarms in 50 samples three times in a thousand.
    expect(alarms).toBeLessThanOrEqual(7);
  });

  test.each([
    ["by default", {}, ["z"]],
    ["with a resolving variable", { resolving: ["x"] }, ["x"]],
    ["with the confounder moved", { spurious: "remove" }, []],
  ])("what adapt gives is balanced %s", async (_, policy, given) => {
    const { data } = await adapt(rows, { ...options, ...policy, threads: 1 });
    const check = await checkBalance(rows, data, { ...options, ...policy });
    expect(unbalanced(check)).toEqual([]);
    expect(check.balance.at(-1)).toMatchObject({ variable: "y", group: "other", given });
    for (const { before, after } of check.balance) expect(after).toBeLessThan(before / 2);
  });
});

describe("after a wrong one", () => {
  test("each variable that was not moved is named, with its distance unchanged", async () => {
    const check = await checkBalance(rows, rows, options);
    expect(unbalanced(check)).toEqual(["job", "x", "y"]);
    for (const { before, after } of check.balance) expect(after).toBe(before);
  });

  test.each([
    ["moved half way", (twin, row) => (twin.y + row.y) / 2],
    ["given too much spread", (twin) => 1.6 * twin.y],
  ])("a variable that was %s is named alone", async (_, wrong) => {
    const adapted = twins.map((twin, i) => (rows[i].group === "base" ? twin : { ...twin, y: wrong(twin, rows[i]) }));
    expect(unbalanced(await checkBalance(rows, adapted, options))).toEqual(["y"]);
    expect(unbalanced(await checkBalance(rows, adapted, { ...options, tolerance: 0.5 }))).toEqual([]);
  });

  test("only the group that was missed is named", async () => {
    const group = (e) => (e > 0.4 ? "b" : e > -0.4 ? "c" : "base");
    const sample = simulate(900, (a, e) => ({ x: a + e[1] }), { group });
    const adapted = sample.rows.map((row, i) => (row.group === "c" ? row : sample.twins[i]));
    expect((await checkBalance(sample.rows, adapted, roles("group -> x"))).balance).toMatchObject([
      { group: "b", balanced: true },
      { group: "c", balanced: false },
    ]);
  });
});

test("the distance between unit normals one apart is 2Φ(1/2) − 1, and weights enter it", async () => {
  const sample = simulate(6000, (a, e) => ({ x: a + e[1] }));
  const [{ before }] = (await checkBalance(sample.rows, sample.twins, roles("group -> x"))).balance;
  expect(Math.abs(before - 0.3829)).toBeLessThan(0.025);
  // The ratio of the two densities turns the other group into the baseline.
  const weighted = sample.rows.map((row) => ({ ...row, w: row.group === "base" ? 1 : Math.exp(0.5 - row.x) }));
  const [entry] = (await checkBalance(weighted, weighted, { ...roles("group -> x"), weights: "w" })).balance;
  expect(entry.before).toBeLessThan(0.06);
  expect(entry.balanced).toBe(true);
});

test("a variable that the graph lets differ is reported as unchecked", async () => {
  const { balance, warnings } = await checkBalance(rows, twins, { ...options, fairEdges: ["group->y"] });
  expect(balance.map(({ variable }) => variable)).toEqual(["job", "x"]);
  expect(warnings).toMatchObject([{ code: "balance-unchecked", column: "y" }]);
});

test("adapted rows that are not the original's are refused", async () => {
  await expect(checkBalance(rows, twins.slice(1), options)).rejects.toThrow(/1,?999 rows/);
  const withoutX = twins.map(({ x: _, ...rest }) => rest);
  await expect(checkBalance(rows, withoutX, options)).rejects.toMatchObject({ code: "unknown-column" });
});

test("a pass on few rows is not conclusive, and a failure always is", async () => {
  const verdicts = async (count, adapted) =>
    (await checkBalance(rows.slice(0, count), adapted.slice(0, count), options)).balance;
  for (const entry of await verdicts(120, twins)) expect(entry).toMatchObject({ balanced: true, conclusive: false });
  for (const entry of await verdicts(2000, twins)) expect(entry).toMatchObject({ balanced: true, conclusive: true });
  expect((await verdicts(200, rows)).at(-1)).toMatchObject({ balanced: false, conclusive: true });
  const { summary } = await adapt(rows.slice(0, 120), { ...options, balance: true });
  expect(formatSummary(summary)).toMatch(/y +other +0\.\d+ +0\.\d+ +too few rows to tell/);
});

test("options that it has no use for are warned of, and twins are paired by their ID", async () => {
  const [people, theirs] = [rows.slice(0, 200), twins.slice(0, 200)];
  const { warnings } = await checkBalance(people, theirs, { ...options, decompose: true, drawSeed: 2, threads: 1 });
  expect(warnings).toMatchObject([
    { code: "unused-option", message: expect.stringMatching(/"drawSeed", "decompose"\./) },
  ]);
  expect(await checkBalance(people, theirs.toReversed(), options)).toEqual(await checkBalance(people, theirs, options));
  await expect(checkBalance(people, twins.slice(1, 201), options)).rejects.toMatchObject({ code: "rows-out-of-order" });
});

describe("a difference that cancels on average", () => {
  const graph = roles("{group site shift age} -> x");
  const people = (count, effect, seed = 1) =>
    simulate(
      count,
      (a, e) => {
        const causes = { site: e[1] > 0 ? "north" : "south", shift: Number(e[2] > 0), age: e[3] };
        return { ...causes, x: a * effect(causes) + e[3] + Number(e[1] > 0) + 0.6 * e[4] };
      },
      { seed },
    );

  test.each([
    [["site"], ({ site }) => (site === "north" ? 0.25 : -0.25)],
    [["age"], ({ age }) => 0.25 * age],
    [["shift", "site"], ({ site, shift }) => (Number(site === "north") === shift ? 0.25 : -0.25)],
  ])("is found where it changes with %j", async (unevenIn, effect) => {
    const sample = people(2000, effect);
    const [left] = (await checkBalance(sample.rows, sample.rows, graph)).balance;
    expect(left).toMatchObject({ balanced: false, unevenIn });
    expect(left.after).toBeGreaterThan(0.05);
    expect(unbalanced(await checkBalance(sample.rows, sample.twins, graph))).toEqual([]);
  });

  test("is seldom found where there is none", async () => {
    let alarms = 0;
    for (let seed = 1; seed <= 50; seed++) {
      const { rows } = people(400, () => 0, seed);
      alarms += unbalanced(await checkBalance(rows, rows, graph)).length;
    }
    expect(alarms).toBeLessThanOrEqual(7);
  });

  test("is named in the summary, whose advice fits the graph", async () => {
    const { rows } = people(2000, ({ site }) => (site === "north" ? 0.6 : -0.6));
    const blind = { name: "blind", fit: () => ({ quantile: (_, u) => u.map((p) => Math.log(p / (1 - p))) }) };
    const text = async (edges) =>
      formatSummary((await adapt(rows, { ...roles(edges), learner: blind, balance: true })).summary);
    const complete = await text("site -> group; {group site} -> x");
    expect(complete).toMatch(/no, by site[\s\S]*changes with "site"\. .*The graph leaves out no cause of "x"/);
    expect(complete.match(/The graph leaves out/g), "the detector's warning has the same cause").toHaveLength(1);
    expect(complete).not.toContain("missing edge");
    expect(await text("site -> group; {group site} -> x; age")).toContain("missing edge");
  });
});

test("a person's repeated rows raise no false alarms", async () => {
  let alarms = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const once = simulate(100, (_, e) => ({ x: e[1] }), { seed }).rows;
    const panel = once.flatMap((row) => Array.from({ length: 10 }, (_, year) => ({ ...row, x: row.x + year / 100 })));
    alarms += unbalanced(await checkBalance(panel, panel, roles("group -> x"))).length;
  }
  expect(alarms).toBeLessThanOrEqual(3);
});
