import { toRows } from "@fair/core";
import { describe, expect, test } from "vitest";
import { drawWorld } from "../../testing/gap-worlds.js";
import { column, correlation, mean, simulate } from "../../testing/populations.js";
import { adjustedGap } from "../index.js";

const OPTIONS = { protectedAttribute: "group", baseline: "base", outcome: "y", controls: ["job", "years"], id: "id" };
const sum = (values) => values.reduce((a, b) => a + b, 0);

async function review(rows, more) {
  const { summary, people } = await adjustedGap(rows, { ...OPTIONS, people: true, ...more });
  return { summary, gap: summary.gaps[0], people: toRows(people) };
}

/** The spread grows with pay, and the other group gets `share` of what is due. Only they hold job 5. */
const staff = (count, share) =>
  simulate(count, (a, e) => {
    const [job, years] = [a && e[4] > 1.5 ? 5 : Math.min(4, Math.floor(Math.abs(2 * e[1]) + a)), 10 + 3 * e[3] - a];
    const due = 80_000 * Math.exp(-0.15 * job + 0.02 * years);
    const y = Math.round(due * (a ? share : 1) * (1 + 0.08 * e[2]));
    return { job: `j${job}`, years, due, owed: due - y, weight: 1 + Math.abs(e[5]), y };
  }).rows;

describe("where a group gets 5% less", async () => {
  const rows = staff(3000, 0.95);
  const { summary, gap, people } = await review(rows);
  const joined = people.map((person, i) => ({ ...rows[i], ...person }));
  const [base, other] = ["base", "other"].map((group) => joined.filter((row) => row.group === group));
  const compared = other.filter((row) => row.compared);

  test("each person's expected pay is the baseline's, and their shortfall is what they are owed", () => {
    expect(column(people, "id")).toEqual(column(rows, "id"));
    expect(Math.abs(mean(compared.map(({ expected, due }) => expected / due)) - 1)).toBeLessThan(0.01);
    expect(correlation(compared, "shortfall", "owed")).toBeGreaterThan(0.98);
    expect(people.every(({ expected, actual, shortfall }) => shortfall === expected - actual)).toBe(true);
  });

  test("the range holds 95% of the baseline, at high pay and at low, and who is below it is marked", () => {
    for (const part of [base.filter(({ due }) => due > 85_000), base.filter(({ due }) => due <= 85_000)]) {
      expect(Math.abs(mean(part.map(({ y, low, high }) => low <= y && y <= high)) - 0.95)).toBeLessThan(0.02);
    }
    expect(column(people, "below")).toEqual(people.map(({ actual, low }) => actual < low));
    expect(column(summary.groups, "below")).toEqual([base, other].map((part) => sum(column(part, "below"))));
    expect(summary.groups[0].below).toBeGreaterThan(20);
    expect(summary.groups[1].below).toBeGreaterThan(2 * summary.groups[0].below);
  });

  test("raises go to those furthest below, lower nobody, and cost no more than the gap of each", () => {
    const [raised, passed] = [true, false].map((side) => compared.filter(({ raise }) => raise > 0 === side));
    const left = raised.map(({ shortfall, raise }) => shortfall - raise);
    expect(Math.max(...left) - Math.min(...left)).toBeLessThanOrEqual(1);
    expect(Math.max(...column(passed, "shortfall"))).toBeLessThanOrEqual(Math.max(...left));
    expect(people.filter(({ raise }) => raise !== 0)).toHaveLength(raised.length);
    expect(gap.budget).toMatchObject({ raised: raised.length, value: expect.closeTo(sum(column(people, "raise")), 3) });
    expect(gap.budget.value / (gap.adjusted.value * compared.length)).toBeCloseTo(1, 3);
    expect(other.length - compared.length).toBe(gap.withoutCounterpart);
    expect(gap.withoutCounterpart).toBeGreaterThan(50);
  });

  test.for([undefined, "weight"])(
    "measured again after the raises, the gap is closed (weights: %s)",
    async (weights) => {
      const before = await review(rows, { weights });
      const paid = rows.map((row, i) => ({ ...row, y: row.y + before.people[i].raise }));
      const { adjusted } = (await adjustedGap(paid, { ...OPTIONS, weights })).summary.gaps[0];
      expect(Math.abs(adjusted.value)).toBeLessThan(0.5);
      expect(before.gap.budget.after.value).toBeCloseTo(adjusted.value, 5);
    },
  );

  test("nobody's own pay shapes what is expected of them", async () => {
    const { row } = base[0];
    const again = await review(rows.with(row, { ...rows[row], y: 0.5 * rows[row].y }));
    expect(Math.abs(again.people[row].expected / people[row].expected - 1)).toBeLessThan(0.01);
    expect(again.people[row].below).toBe(true);
  });
});

test("a group that is ahead gets no raise, and loses nothing", async () => {
  const { gap, people } = await review(staff(600, 1.1));
  expect(new Set(column(people, "raise"))).toEqual(new Set([0]));
  expect(gap.budget).toMatchObject({ value: 0, interval: [0, 0], raised: 0, after: { value: gap.adjusted.value } });
});

test("a counted row is listed once, with a raise for each of its people; a row without pay has no shortfall", async () => {
  const rows = staff(400, 0.9).map((row, i) => ({ ...row, n: 1 + (i % 3), y: i === 7 ? null : row.y }));
  const { gap, people } = await review(rows, { counts: "n" });
  expect(column(people, "row")).toEqual([...rows.keys()]);
  expect(sum(people.map(({ raise }, i) => raise * rows[i].n))).toBeCloseTo(gap.budget.value, 3);
  expect(people[7]).toMatchObject({ actual: null, shortfall: null, raise: 0, below: false, compared: false });
  expect(people[7].expected / rows[7].due).toBeCloseTo(1, 1);
});

test("a group's low-paid jobs are not taken for underpayment", async () => {
  for (const name of ["hundreds of levels", "a scale for each department and grade"]) {
    const { rows, options } = drawWorld(name, 1);
    const { people, gap } = await review(rows, { ...options, id: undefined });
    const shortfall = mean(
      column(
        people.filter(({ group, compared }) => group === "other" && compared),
        "shortfall",
      ),
    );
    expect(shortfall).toBeGreaterThan(gap.adjusted.interval[0]);
    expect(shortfall).toBeLessThan(gap.adjusted.interval[1]);
  }
});
