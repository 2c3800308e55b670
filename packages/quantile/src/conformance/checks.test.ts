import { describe, expect, test } from "vitest";
import sound, { fitResiduals, residualModel } from "../../testing/residual-learner.js";
import { cdf, fitEncoding, forest, multinomial } from "../index.js";
import { conformanceChecks } from "./index.js";

const names = (learner) => conformanceChecks(learner).map((check) => check.name);
const run = (learner, name) =>
  conformanceChecks(learner)
    .find((check) => check.name === name)
    .run();

/** The sound learner, with some of its model's methods replaced. */
const withModel = (replace) => ({
  fit(data) {
    const model = fitResiduals(data);
    return { ...model, ...replace(model, data) };
  },
});
const withAnswers = (change) => withModel((model) => ({ quantile: (x, u) => change(model.quantile(x, u), x, u) }));
const withData = (change) => ({ fit: (data) => fitResiduals({ ...data, ...change(data) }) });

describe("a sound learner", () => {
  for (const check of conformanceChecks(sound)) test(check.name, check.run);

  test("is checked on what it claims, and no more", () => {
    const minimal = { name: "minimal", fit: sound.fit };
    const claiming = { ...sound, supports: { weights: true, ties: false } };
    expect(names(minimal)).toHaveLength(10);
    expect(names(claiming).slice(10)).toEqual(["save round trip", "module", "supports.weights"]);
  });

  test.each([2, 3, 4, 5])("is calibrated with the seed %i too", async (seed) => {
    await expect(conformanceChecks(sound, { seed })[2].run()).resolves.toBeUndefined();
  });
});

describe("a broken learner fails the right check", () => {
  let fits = 0;
  const buffer = new Float64Array(1000);
  const grown = forest({ smooth: false, trees: 10 });
  const shares = (data) => ({
    probabilities: (x) =>
      new Float64Array(4 * x.rowCount).map((_, i) => data.y.filter((y) => y === i % 4).length / data.y.length),
  });

  test.each([
    ["finite answers", /must return an object/, { fit: () => undefined }],
    ["finite answers", /NaN/, withAnswers((values) => values.fill(Number.NaN, 5, 6))],
    ["finite answers", /299 values/, withAnswers((values) => values.slice(1))],
    ["finite answers", /Float64Array/, withAnswers((values) => [...values])],
    ["finite answers", /boom/, { fit: () => Promise.reject(new Error("boom")) }],
    ["monotone quantiles", /fall/, withAnswers((values, _, u) => values.map((q, i) => q - (u[i] > 0.6 ? 0.5 : 0)))],
    [
      "calibration",
      /among new rows/,
      withModel((model) => ({
        quantile: (x, u) =>
          model.quantile(
            x,
            u.map((v) => 0.25 + v / 2),
          ),
      })),
    ],
    [
      "calibration",
      /among .*(size|green|red)/,
      withModel((_, { x, y }) => residualModel({ encoding: fitEncoding(x), slopes: [], residuals: y.toSorted() })),
    ],
    [
      "cdf inverts quantile",
      /where cdf gives/,
      withModel((model) => ({ cdf: (x, y) => cdf(model, x, y).map((p) => p ** 1.1) })),
    ],
    [
      "cdf inverts quantile",
      /cdfPair/,
      withModel((model) => ({ cdfPair: (x, low) => [cdf(model, x, low), low.map(() => 1)] })),
    ],
    ["batch invariance", /another batch/, withAnswers((values, x) => values.map((q) => q + 1e-9 * x.rowCount))],
    ["batch invariance", /overwrote/, withAnswers((values) => buffer.set(values) ?? buffer.subarray(0, values.length))],
    ["same seed, same result", /disagree/, withData(({ y }) => ({ y: y.with(0, fits++) }))],
    ["inputs not mutated", /fit changed/, withData(({ y }) => ({ y: y.sort() }))],
    ["inputs not mutated", /quantile changed/, withAnswers((values, _, u) => u.fill(0) && values)],
    ["degenerate data", /no parents/, withData(({ x }) => x.columns[0].values)],
    ["degenerate data", /always 5/, withData(({ y }) => ({ y: y.with(0, y[0] + 1) }))],
    ["missing parents", /NaN/, withAnswers((values, x) => values.map((q, i) => q + 0 * x.columns[0].values[i]))],
    ["any scale", /near 1e9/, withData(({ y }) => ({ y: y.map(Math.fround) }))],
    [
      "save round trip",
      /after saving/,
      { load: (state) => residualModel({ ...state, slopes: state.slopes.map(Math.fround) }) },
    ],
    ["save round trip", /cannot hold a Function/, { save: (model) => model }],
    ["save round trip", /both save and load/, { load: undefined }],
    ["module", /does not give this learner/, { module: { ...sound.module, export: "absent" } }],
    ["module", /another model/, withData(({ y }) => ({ y: y.map((value) => value + 1) }))],
    ["supports.weights", /lie below/, { supports: { weights: true } }],
    ["supports.strata", /lie below/, { supports: { strata: true } }],
    ["supports.ties", /of quantiles/, { supports: { ties: true } }],
    ["supports.classes", /no probabilities/, { supports: { classes: true } }],
    ["supports.classes", /from the true ones/, { ...multinomial(), ...withModel((_, data) => shares(data)) }],
    [
      "supports.outOfSample",
      /own target/,
      {
        ...grown,
        fit: (data, context) =>
          grown.fit({ ...data, clusters: data.clusters.map((c, row) => (row < 300 ? c : 5000 + row)) }, context),
      },
    ],
  ])("%s: %s", async (name, reason, flaw) => {
    const error = await run({ ...sound, ...flaw }, name).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "nonconforming-learner", message: expect.stringMatching(reason) });
    expect(error.message).toContain(`"${name}"`);
  });

  test("and no other", async () => {
    const checks = conformanceChecks({ name: "spoiler", fit: (data) => [fitResiduals(data), data.y.fill(0)][0] });
    const failed = await Promise.all(
      checks.map(({ name, run }) =>
        run().then(
          () => [],
          () => [name],
        ),
      ),
    );
    expect(failed.flat()).toEqual(["inputs not mutated"]);
  });
});

test("refuses what is not a learner, and a misspelt claim", () => {
  expect(() => conformanceChecks(forest)).toThrow(/call it/);
  expect(() => conformanceChecks({ ...sound, supports: { weight: true } })).toThrow(/Did you mean "weights"/);
});
