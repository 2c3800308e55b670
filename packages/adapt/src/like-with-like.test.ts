// Groups that differ in their causes, and in nothing else, keep their values.
import { createRandom } from "@fair/core";
import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { column, mean, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt } from "./index.js";

const movesOf = (twins, rows, name) =>
  movedOf(
    twins.map((twin, i) => twin[name] - rows[i][name]),
    rows,
  );
const pick = (noise, count) => Math.floor(1e4 * Math.abs(noise)) % count;

describe("a placebo whose groups differ in a cause", () => {
  const kinds = {
    "a number": (z, e) => Math.sin(2 * z) + 0.5 * e[2],
    "a skewed amount": (z, e) => Math.round(Math.exp(3 + 0.4 * z + 0.4 * e[2])),
    "a count": (z, e) => Math.round(Math.max(0, 2 + 2 * Math.sin(z) + 0.7 * e[2])),
    "a spike at zero": (z, e) => Math.max(0, z * z - 1 + e[2]),
    "a yes or no": (z, e) => (Math.abs(z) + e[2] > 1 ? "yes" : "no"),
    "a category": (z, e) => ["clerk", "cook", "nurse", "welder"][Number(z + e[2] > 0) + 2 * Number(z * z + e[3] > 1)],
  };

  test.each(Object.keys(kinds))("hardly moves %s", async (kind) => {
    const errors = [];
    for (const seed of [1, 2, 3, 4]) {
      const { rows } = simulate(1500, (a, e) => ({ z: a + e[1], v: kinds[kind](a + e[1], e) }), { seed });
      const { data } = await adapt(rows, roles("{group z} -> v"));
      const center = mean(column(rows, "v"));
      const spread = Math.sqrt(mean(rows.map(({ v }) => (v - center) ** 2)));
      const apart = data.map(({ v }, i) => (spread ? Math.abs(v - rows[i].v) / spread : v !== rows[i].v));
      errors.push(mean(movedOf(apart, rows)));
    }
    expect(mean(errors)).toBeLessThan(0.03);
  });
});

describe("postcodes that set a value, and who lives there", () => {
  const residents = (count, postcodes, effect) => {
    const random = createRandom(count);
    const wealth = Array.from({ length: postcodes }, () => random.normal());
    return Array.from({ length: count }, (_, id) => {
      const zip = random.below(postcodes);
      const isOther = random.uniform() < 1 / (1 + Math.exp(2 * wealth[zip]));
      return {
        id,
        group: isOther ? "other" : "base",
        zip: `z${zip}`,
        x: wealth[zip] + random.normal() - effect * isOther,
      };
    });
  };
  const byFixedEffects = (rows) => {
    const shares = {};
    for (const { zip, group } of rows) shares[zip] = [...(shares[zip] ?? []), group === "other"];
    const centered = rows.map(({ zip, group }) => (group === "other") - mean(shares[zip]));
    return -mean(centered.map((d, i) => d * rows[i].x)) / mean(centered.map((d) => d * d));
  };
  const meanMove = async (rows, learner) =>
    mean(movesOf((await adapt(rows, { ...roles("{group zip} -> x"), learner })).data, rows, "x"));

  test.each([
    [2000, 200, 0],
    [20_000, 2000, 0],
    [2000, 200, 0.35],
  ])("%i people in %i, with an effect of %f, move as by fixed effects", async (count, postcodes, effect) => {
    const rows = residents(count, postcodes, effect);
    const move = await meanMove(rows);
    expect(Math.abs(move - effect)).toBeLessThan(Math.abs(byFixedEffects(rows) - effect) + 0.03);
  });

  const blind = {
    name: "blind",
    fit: ({ y }) => ({ quantile: (_, u) => u.map((level) => y.toSorted()[Math.floor(level * y.length)]) }),
  };
  test.each([linear(), blind])("$name, fitted to each group as it is, would invent 1.1", async (learner) => {
    expect(Math.abs(await meanMove(residents(1000, 100, 0), learner))).toBeLessThan(0.25);
  });
});

test("pay on a scale: no gain within department and grade, nobody above the scale, and no duplicates", async () => {
  const top = (department, grade) => 30_000 * 1.09 ** grade * (1 + (department % 3) / 4);
  const { rows } = simulate(6000, (a, e) => {
    const department = Math.max(0, Math.min(11, Math.round(4 + 3 * a + 2.5 * e[1])));
    const grade = Math.max(0, Math.min(14, Math.round(7 - 2 * a + (department % 4) + 2 * e[2])));
    const pay = Math.round(top(department, grade) * 0.97 ** Math.max(0, pick(e[3], 12) - 4));
    return { department: `d${department}`, grade: `g${grade}`, pay };
  });
  const graph = "group -> {department grade pay}; department -> {grade pay}; grade -> pay";
  const { data, summary } = await adapt(rows, { ...roles(graph), outcome: "pay", resolving: ["department", "grade"] });
  expect(Math.abs(mean(movesOf(data, rows, "pay")))).toBeLessThan(300);
  const isAbove = ({ department, grade, pay }) => pay > 1.01 * top(department.slice(1), grade.slice(1));
  expect(mean(movedOf(data, rows).map(isAbove))).toBeLessThan(0.01);
  expect(column(summary.warnings, "code")).not.toContain("repeated-rows");
  expect(column(summary.warnings, "code")).not.toContain("gap-remains");
});

test("a heap that one group has in a resolving cause does not move its pay", async () => {
  const { rows } = simulate(3000, (a, e) => {
    const hours = a && e[3] > 0 ? 20 : e[4] > 0 ? 40 : Math.round(35 + 8 * e[1]);
    return { hours, pay: 6 * Math.sin(hours / 12) + hours / 4 + e[2] };
  });
  const { data } = await adapt(rows, { ...roles("group -> hours -> pay; group -> pay"), resolving: ["hours"] });
  expect(mean(movesOf(data, rows, "pay").map(Math.abs))).toBeLessThan(0.1);
});

test("one wild cell changes nobody else's twin", async () => {
  const { rows } = simulate(2000, (a, e) => ({
    x: 50 + 10 * e[1] - 5 * a,
    y: 500 * (10 * e[1] - 5 * a) - 4000 * a + 3000 * e[2],
  }));
  const moves = async (training) => {
    const { model } = await adapt(training, roles("group -> x -> y; group -> y"));
    return movesOf(model.transform(rows), rows, "y");
  };
  const [clean, wild] = [await moves(rows), await moves(rows.with(0, { ...rows[0], x: 876_543 }))];
  expect(Math.abs(mean(wild) - 6500)).toBeLessThan(400);
  expect(mean(wild.map((move, i) => Math.abs(move - clean[i])))).toBeLessThan(100);
});

test("the tenth group gets its own effect, under any name", async () => {
  const group = (e) => (pick(e, 10) ? `g${pick(e, 10)}` : "base");
  const { rows } = simulate(8000, (_, e, __, own) => ({ z: e[1], x: (own === "g9" ? 0 : e[1]) + e[2] }), { group });
  const errorAs = async (name) => {
    const renamed = rows.map((row) => (row.group === "g9" ? { ...row, group: name } : row));
    const { data } = await adapt(renamed, roles("{group z} -> x"));
    return mean(rows.flatMap(({ group, x, z }, i) => (group === "g9" ? Math.abs(data[i].x - x - z) : [])));
  };
  const [last, first] = [await errorAs("zz"), await errorAs("aa")];
  expect(last).toBeLessThan(0.08);
  expect(Math.abs(first - last)).toBeLessThan(0.005);
});

test("opposite effects in two sites are both removed", async () => {
  const { rows } = simulate(6000, (a, e) => ({
    site: e[1] > 0 ? "north" : "south",
    x: e[2] + 0.2 * a * Math.sign(e[1]),
  }));
  const { data } = await adapt(rows, roles("{group site} -> x"));
  for (const site of ["north", "south"]) {
    const meanOf = (group) =>
      mean(data.flatMap(({ x }, i) => (rows[i].site === site && rows[i].group === group ? x : [])));
    expect(Math.abs(meanOf("base") - meanOf("other"))).toBeLessThan(0.03);
  }
});

test.each(["id", undefined])("renaming a level changes no twin (ID: %s)", async (id) => {
  const { rows } = simulate(1000, (a, e) => {
    const job = ["clerk", "cook", "nurse"][Number(a + e[1] > 0) + Number(a + e[2] > 1)];
    return {
      job,
      charge: e[3] + a + (job === "cook") > 1 ? "felony" : "misdemeanor",
      priors: Math.round(Math.abs(a + e[4])),
    };
  });
  const names = { clerk: "typist", felony: "serious" };
  const rename = (row) => ({ ...row, job: names[row.job] ?? row.job, charge: names[row.charge] ?? row.charge });
  const options = { ...roles("group -> {job charge priors}; job -> {charge priors}; charge -> priors"), id };
  const [before, after] = await Promise.all([rows, rows.map(rename)].map((data) => adapt(data, options)));
  expect(after.data).toEqual(before.data.map(rename));
  expect(after.model.transform(rows.map(rename))).toEqual(before.model.transform(rows).map(rename));
});
