import { toTable } from "@fair/core";
import { describe, expect, test } from "vitest";
import { correlation, mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { fitAdaptation } from "../adapt.js";

const fitTo = async (rows, options) => (await fitAdaptation(toTable(rows), options)).fit;
const valuesOf = (twins, name) => Array.from(twins.column(name).values);
const spread = (values) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2);

describe("ranks that are only partly kept", async () => {
  const { rows } = simulate(6000, (a, e) => ({ x: a + e[1], job: "abc"[Number(e[2] > 0) + Number(e[2] > 0.8)] }));
  const fit = await fitTo(rows, roles("group -> {x job}"));

  test("are the fit's own at a correlation of 1", async () => {
    const { training } = await fit.loosen(1);
    for (const name of ["x", "job"]) expect(valuesOf(training, name)).toEqual(valuesOf(fit.training, name));
  });

  test.each([0.9, 0.5, 0])("give a normal number that correlation with its twin: %d", async (rho) => {
    const twins = valuesOf((await fit.loosen(rho)).training, "x");
    const pairs = movedOf(
      rows.map(({ x }, i) => ({ x, twin: twins[i] })),
      rows,
    );
    expect(Math.abs(correlation(pairs, "x", "twin") - rho)).toBeLessThan(0.04);
    expect(Math.abs(mean(movedOf(twins, rows)))).toBeLessThan(0.06);
    expect(Math.abs(spread(movedOf(twins, rows)) - 1)).toBeLessThan(0.05);
    expect(rows.every(({ group, x }, i) => group !== "base" || twins[i] === x)).toBe(true);
  });

  test("give a level that correlation with the twin's, and keep its share", async () => {
    const twins = valuesOf((await fit.loosen(0.6)).training, "job");
    const pairs = movedOf(
      rows.map(({ job }, i) => ({ own: Number(job === "a"), twin: Number(twins[i] === 0) })),
      rows,
    );
    expect(Math.abs(correlation(pairs, "own", "twin") - 0.6)).toBeLessThan(0.05);
    expect(Math.abs(mean(pairs.map(({ twin }) => twin)) - 0.5)).toBeLessThan(0.03);
  });

  test("keep the spread of a barycenter", async () => {
    const middle = await fitTo(rows, { ...roles("group -> x"), target: "barycenter" });
    expect(Math.abs(spread(valuesOf((await middle.loosen(0.5)).training, "x")) - 1)).toBeLessThan(0.04);
  });
});

test("a person whose two worlds are the same stays their own twin", async () => {
  const { rows } = simulate(1500, (a, e) => ({ m: Number(e[1] > a), y: Number(e[1] > a) + a + e[2] }));
  const fit = await fitTo(rows, { ...roles("group -> m -> y; group -> y"), fairEdges: ["group->y"] });
  const { training } = await fit.loosen(0.5);
  const [m, y] = ["m", "y"].map((name) => valuesOf(training, name));
  expect(rows.filter((row, i) => m[i] !== row.m).length).toBeGreaterThan(100);
  expect(rows.filter((row, i) => (m[i] === row.m) !== (y[i] === row.y))).toEqual([]);
});
