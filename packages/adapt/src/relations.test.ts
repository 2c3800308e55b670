// Relations that nearly always hold, whether they are found or declared.
import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { baseOf, column, mean, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt, detectTwins, loadModel } from "./index.js";

const uniform = (noise) => (1e4 * Math.abs(noise)) % 1;
const keptIn = ({ variables }) => variables.flatMap(({ keeps = [] }) => keeps);

describe("a part of a whole, which a few rows have above it", () => {
  const { rows } = simulate(2400, (a, e) => {
    const step = uniform(e[4]) < 0.7 ? 100 : 1000;
    const part = Math.max(1, Math.round(step * (0.25 + 0.02 * a + 0.07 * e[1]))) / step;
    const rest = uniform(e[3]) < 0.004 ? -0.05 : uniform(e[3]) < 0.1 ? 0 : Math.abs(0.08 * e[2]) * (1 + 0.4 * a) + 0.01;
    return { part, whole: Math.round(step * (part + rest)) / step };
  });
  const options = roles("group -> part -> whole; group -> whole");
  const breakers = (all) => all.flatMap(({ id, part, whole }) => (part > whole ? id : []));
  const equal = (all) => mean(all.map(({ part, whole }) => part === whole));

  test.each([undefined, linear()])("is kept by all other twins, and equal as often (%#)", async (learner) => {
    const fit = await adapt(rows, { ...options, learner });
    expect(keptIn(fit.summary)).toEqual(["whole >= part"]);
    expect(breakers(rows).length).toBeGreaterThan(4);
    for (const twins of [
      fit.data,
      loadModel(fit.model.save()).transform(rows),
      fit.model.transform(rows, { strength: 0.5 }),
    ]) {
      expect(breakers(rows)).toEqual(expect.arrayContaining(breakers(twins)));
      expect(Math.abs(equal(movedOf(twins, rows)) - equal(baseOf(rows)))).toBeLessThan(0.025);
    }
  });

  test("twins round as their people do, so the detector finds nothing", async () => {
    const { detection } = await detectTwins(rows, (await adapt(rows, options)).data, options);
    expect(detection[0].after).toBeLessThan(0.54);
  });

  test("as a declared rule, binds all others and names those few", async () => {
    const { data, summary, model } = await adapt(rows, { ...options, rules: ["part <= whole"] });
    const { message } = summary.warnings.find(({ code }) => code === "rule-exceptions");
    expect(message).toContain(`${breakers(rows).length} rows, at row indices ${breakers(rows).slice(0, 5).join(", ")}`);
    for (const twins of [data, loadModel(model.save()).transform(rows)])
      expect(breakers(rows)).toEqual(expect.arrayContaining(breakers(twins)));
    await expect(adapt(rows, { ...options, rules: ["part < whole"] })).rejects.toThrow(/is broken in 2\d\d rows/);
  });
});

test.each([
  ["v <= z - 18", (z, u) => Math.round((z - 18) * u), ({ v, z }) => v <= z - 18],
  ["v <= 0.8 * z", (z, u) => Math.floor(80 * z * u) / 100, ({ v, z }) => v <= 0.8 * z + 1e-9],
  ["v + z <= 100", (z, u) => Math.round((100 - z) * u), ({ v, z }) => v + z <= 100],
])("%s is found and kept, though a few rows break it", async (text, value, holds) => {
  const { rows } = simulate(3000, (a, e) => {
    const z = 20 + Math.floor(60 * uniform(e[1]) ** (1 - 0.4 * a));
    return { z, v: uniform(e[3]) < 0.003 ? 100 + z : value(z, uniform(e[2]) ** (0.6 + 0.5 * a)) };
  });
  const { data, summary } = await adapt(rows, roles("group -> z -> v; group -> v"));
  expect(keptIn(summary)).toEqual([text]);
  expect(data.filter((twin, i) => !holds(twin) && holds(rows[i]))).toEqual([]);
});

test("a wall that lies elsewhere in one group moves to the baseline's", async () => {
  const truth = simulate(2000, (a, e) => {
    const total = Math.floor(30 * uniform(e[1]));
    return { total, here: 2 * a + (e[2] > 0.5 ? total : Math.floor(total * uniform(e[3]))) };
  });
  const { data } = await adapt(truth.rows, roles("{group total} -> here"));
  expect(data.filter(({ total, here }) => here > total)).toEqual([]);
  expect(
    mean(
      movedOf(
        data.map(({ here }, i) => Math.abs(here - truth.twins[i].here)),
        truth.rows,
      ),
    ),
  ).toBeLessThan(0.7);
});

test("no bound is found by chance, and pay does not follow grade", async () => {
  const { rows } = simulate(5000, (a, e) => {
    const grade = 1 + Math.floor(30 * uniform(e[1]) ** (1 + a));
    const hasOneRate = grade > 28;
    const pay = Math.round(
      4e4 * 1.06 ** grade * (hasOneRate ? 1 : 0.97 ** Math.floor(10 * uniform(e[2]))) + (hasOneRate ? 0 : 100 * e[5]),
    );
    return { grade, pay, height: 170 + 8 * e[3], reach: 172 + 8 * e[3] + 4 * e[4] };
  });
  const { summary } = await adapt(rows, roles("group -> {grade pay height reach}; grade -> pay; height -> reach"));
  expect(keptIn(summary)).toEqual([]);
  expect(column(summary.variables, "follows").filter(Boolean)).toEqual([]);
});

test.each([0, 10])("a curve that stays above its cause for nearly everyone is no bound (from %i)", async (origin) => {
  const { rows } = simulate(3000, (a, e) => {
    const z = e[1] + 0.6 * a - 0.3;
    return { z: origin + z, v: origin + Math.exp(0.5 * z + 0.4 * a + 0.35 * e[2]) };
  });
  expect(keptIn((await adapt(rows, roles("{group z} -> v; z -> group"))).summary)).toEqual([]);
});

test("a column that its cause determines but for a few slips follows it", async () => {
  const bandOf = (age) => (age < 30 ? "young" : age < 50 ? "middle" : "old");
  const { rows } = simulate(3000, (a, e) => {
    const age = 20 + Math.floor(45 * uniform(e[1]) ** (1 + a));
    return { age, band: uniform(e[2]) < 0.005 ? "old" : bandOf(age) };
  });
  const { data } = await adapt(rows, roles("group -> age -> band"));
  expect(data.filter(({ age, band }, i) => band !== bandOf(age) && rows[i].band === bandOf(rows[i].age))).toEqual([]);
});

describe("a protected number", () => {
  const { rows } = simulate(3000, (_, e) => {
    const age = 18 + Math.floor(45 * uniform(e[1]));
    return { age, seniority: Math.round((age - 16) * uniform(e[2])), x: age + e[3] };
  });
  const options = { ...roles("age -> {seniority x}"), protectedAttribute: "age", bands: { age: [30] }, baseline: 40 };

  test("has effects that follow the twin's own", async () => {
    const { data, model } = await adapt(rows, options);
    for (const twins of [data, loadModel(model.save()).transform(rows)]) {
      expect(twins.filter(({ age, seniority }) => age < 30 || seniority > age - 16)).toEqual([]);
      const errors = twins.flatMap(({ age, x }, i) =>
        rows[i].age < 30 ? Math.abs(x - age - (rows[i].x - rows[i].age)) : [],
      );
      expect(mean(errors)).toBeLessThan(0.3);
    }
  });

  test.each([1, 0.4])("may be named by a rule, at strength %f", async (strength) => {
    const { data } = await adapt(rows, { ...options, baseline: 20, strength, rules: ["seniority <= age - 16"] });
    expect(data.filter(({ age, seniority }) => age >= 30 || seniority > age - 16)).toEqual([]);
  });
});

test("hours keep their common exact values, and sums that few have stay round", async () => {
  const { rows } = simulate(4000, (a, e) => {
    const hours = 40 - 4 * a + 9 * e[1];
    const savings = Math.exp(8 + e[3] - 0.5 * a);
    const step = uniform(e[4]) < 0.7 ? 1000 : uniform(e[4]) < 0.98 ? 500 : 1;
    return {
      hours:
        uniform(e[2]) < 0.2 && Math.abs(hours - 38) < 6
          ? 38
          : uniform(e[2]) > 0.97
            ? Math.round(hours)
            : 5 * Math.round(hours / 5),
      savings: step * Math.ceil(savings / step),
    };
  });
  const twins = movedOf((await adapt(rows, roles("group -> {hours savings}"))).data, rows);
  for (const holds of [
    ({ hours }) => hours === 38,
    ({ hours }) => hours % 5 === 3,
    ({ savings }) => savings % 500 === 0,
  ])
    expect(Math.abs(mean(twins.map(holds)) - mean(baseOf(rows).map(holds)))).toBeLessThan(0.02);
});
