// A seeded sweep. For a long one: FAIR_SWEEP=2000 npx vitest run packages/adapt/src/awkward-columns.test.ts
import { createRandom } from "@fair/core";
import { graphFromOrder } from "@fair/graph";
import { expect, test } from "vitest";
import { adapt, loadModel } from "./index.js";

/** Each makes a column from the one before it, as a number, and the group. */
const SHAPES = {
  normal: (r, x, a) => x + a + r.normal(),
  spike: (r, x, a) => (r.uniform() < 0.85 - 0.2 * a ? 49 : Math.round(Math.abs(20 + x + 10 * r.normal()))),
  zeros: (r, x) => (r.normal() + x < 1 ? 0 : Math.round(100 * Math.exp(2 * r.normal())) / 100),
  heaps: (r, x, a) => Math.round(Math.exp(3 + 0.3 * x + 0.3 * a + r.normal())) * (r.uniform() < 0.5 ? 500 : 50),
  heavy: (r, x) => x + r.normal() / Math.max(1e-4, r.uniform()) ** 2,
  determined: (_, x, a) => 3 * x + a,
  nearlyDetermined: (r, x, a) => Math.round(4 * x + a + 0.02 * r.normal()),
  separated: (_, x) => Number(x > 0),
  byGroup: (r, _, a) => (a ? 5 : r.below(3)),
  rare: (r) => Number(r.uniform() < 0.01),
  constant: () => 7,
  stray: (r) => (r.uniform() < 0.003 ? 99_999_999 : r.normal()),
  levels: (r, x) => `code ${Math.floor(r.uniform() ** 3 * 300 + 20 * Number(x > 0))}`,
};

/** The last two have a heavy tail under a logarithm, and a binary column that its parent separates. */
const SEEDS = [...Array.from({ length: Number(process.env.FAIR_SWEEP ?? 25) }, (_, seed) => seed), 127, 260];

test.each(SEEDS)("awkward columns give finite twins, and a model that loads (%i)", async (seed) => {
  const random = createRandom(seed);
  const names = Array.from({ length: 4 }, (_, k) => `${Object.keys(SHAPES)[random.below(13)]}_${k}`);
  const minority = [0.5, 0.05][random.below(2)];
  const rows = Array.from({ length: [60, 400, 1500][random.below(3)] }, (_, id) => {
    const a = Number(id < 3 || random.uniform() < minority);
    const row = { id, group: a ? "other" : "base" };
    let before = random.normal();
    for (const name of names) {
      row[name] = SHAPES[name.split("_")[0]](random, before, a);
      if (typeof row[name] === "number") before = Math.tanh(row[name] / 30) + Math.sin(row[name]);
    }
    return row;
  });
  const kinds = Object.fromEntries(names.filter((name) => name.startsWith("levels")).map((name) => [name, "nominal"]));
  const options = {
    graph: graphFromOrder(["group", ...names]),
    protectedAttribute: "group",
    baseline: "base",
    id: "id",
  };
  const fit = await adapt(rows, { ...options, kinds });
  expect(fit.summary.warnings.filter(({ code }) => code === "not-converged")).toEqual([]);
  const served = loadModel(fit.model.save()).transform(rows);
  expect(served, names.join()).toEqual(fit.model.transform(rows));
  for (const name of names.filter((name) => !(name in kinds))) {
    const largest = Math.max(...rows.map((row) => Math.abs(row[name])));
    const wildest = Math.max(...[...fit.data, ...served].map((twin) => Math.abs(twin[name])));
    expect(wildest, `${name} in ${names}`).toBeLessThanOrEqual(100 * largest);
  }
});
