import { describe, expect, test } from "vitest";
import { categories, draws, features, largestGap, mean, numbers, quantilesAt } from "../../testing/learner-data.js";
import type { Features, TrainingData } from "../learner.js";
import { type ForestModel, forest } from "./forest.js";
import type { ForestOptions } from "./options.js";

const fit = async (data: TrainingData, options?: ForestOptions) =>
  (await forest(options).fit(data, { seed: 1, threads: 1 })) as Required<ForestModel>;
const names = (count: number) => Array.from({ length: count }, (_, i) => `level ${i}`);
const codes = (count: number, levels: number, seed: number) => draws(count, seed, (random) => random.below(levels));
const none = (rowCount: number): Features => ({ rowCount, columns: [] });
const distance = (a: Float64Array, b: Float64Array) => Math.sqrt(mean(a.map((value, i) => (value - b[i]) ** 2)));

describe("twins, against known counterfactuals", () => {
  type Mechanism = (z: number, w: number, other: number, noise: number) => number;
  const logistic = (value: number) => 1 / (1 + Math.exp(-value));

  /** The root mean squared error of new rows' twins, in standard deviations of the true twins. */
  async function twinError(mechanism: Mechanism, otherShare: number, options?: ForestOptions, isWeighed?: boolean) {
    const people = (seed: number) => {
      const [z, w, noise] = [0, 1, 2].map((part) => draws(2000, seed + part));
      return {
        x: features(numbers("z", z), numbers("w", w)),
        values: (strata: Int32Array) => noise.map((e, i) => mechanism(z[i], w[i], strata[i], e)),
      };
    };
    const [train, fresh] = [people(10), people(20)];
    const strata = Int32Array.from(draws(2000, 30, (random) => Number(random.uniform() < otherShare)));
    const fitted = await fit({ x: { ...train.x, strata }, y: train.values(strata) }, options);
    const [model] = isWeighed ? forest().reconcile([fitted]) : [fitted];
    const [base, other] = [0, 1].map((stratum) => new Int32Array(2000).fill(stratum));
    const ranks = model.cdf({ ...fresh.x, strata: other }, fresh.values(other));
    const levels = ranks.map((rank) => Math.min(Math.max(rank, 1e-4), 1 - 1e-4));
    const truth = fresh.values(base);
    const spread = distance(truth, new Float64Array(2000).fill(mean(truth)));
    return distance(model.quantile({ ...fresh.x, strata: base }, levels), truth) / spread;
  }

  test.each<[string, Mechanism, number]>([
    [
      "steps and interactions",
      (z, w, a, e) => 1.5 * Number(z > 0.4) + z * w + a * (0.5 + Number(w > 0)) + 0.6 * e,
      0.5,
    ],
    ["multiplicative noise", (z, _, a, e) => 20 * Math.exp(0.4 * z - 0.5 * a + 0.5 * e), 0.5],
    ["a spread that varies", (z, _, a, e) => z + a + (0.3 + logistic(2 * z)) * e, 0.5],
    ["heavy tails", (z, _, a, e) => 0.7 * z + a + 0.7 * e * Math.exp(e * e * 0.12), 0.5],
    ["two modes", (z, _, a, e) => 0.5 * z + a + 1.5 * Math.tanh(6 * e) + 0.4 * e, 0.5],
    ["a small minority", (z, w, a, e) => 1.2 * Math.tanh(z) + 0.4 * w - 0.8 * a + 0.7 * e, 0.05],
  ])("%s: within 0.15, and half a plain forest's error", async (_, mechanism, otherShare) => {
    const error = await twinError(mechanism, otherShare);
    expect(error).toBeLessThan(0.15);
    expect(error).toBeLessThan((await twinError(mechanism, otherShare, { smooth: false })) / 2);
  });

  test("a real difference survives the weighing of its evidence", async () => {
    expect(await twinError((z, _, a, e) => z + 0.5 * a + e, 0.5, {}, true)).toBeLessThan(0.1);
  });

  test("groups that do not differ keep their values", async () => {
    expect(await twinError((z, w, _, e) => Math.sin(z) + 0.5 * w + e, 0.5, {}, true)).toBeLessThan(0.03);
  });
});

test("quantiles match a normal's with a known location and scale, also beyond the training range", async () => {
  const z = draws(3000, 1, (random) => 4 * random.uniform() - 2);
  const y = draws(3000, 2, (random, i) => 1 + 2 * z[i] + Math.exp(0.3 * z[i]) * random.normal());
  const model = await fit({ x: features(numbers("z", z)), y });
  const at = Float64Array.of(-1.5, 0, 1.5);
  const due = at.map((value) => 1 + 2 * value + Math.exp(0.3 * value) * 1.2815516);
  expect(largestGap(quantilesAt(model, features(numbers("z", at)), 0.9), due)).toBeLessThan(0.15);
  expect(largestGap(quantilesAt(model, features(numbers("z", [4])), 0.5), [9])).toBeLessThan(0.25);
});

describe.each([true, false])("with smooth: %s", (smooth) => {
  test("inverse-selection weights recover the population's median", async () => {
    const chance = (value: number) => (value > 0 ? 0.9 : 0.3);
    const kept = draws(6000, 3, (random) => random.uniform());
    const y = draws(6000, 4).filter((value, i) => kept[i] < chance(value));
    const x = features(numbers("z", draws(y.length, 5)));
    const median = async (weights?: Float64Array) =>
      mean(quantilesAt(await fit({ x, y, weights }, { smooth }), x, 0.5));
    expect(await median()).toBeGreaterThan(0.35);
    expect(Math.abs(await median(y.map((value) => 1 / chance(value))))).toBeLessThan(0.08);
  });

  test("a nominal parent with 300 levels is learnt", async () => {
    const effects = draws(300, 6);
    const level = codes(6000, 300, 7);
    const y = draws(6000, 8, (random, i) => effects[level[i]] + 0.5 * random.normal());
    const model = await fit({ x: features(categories("job", names(300), level)), y }, { smooth });
    const each = features(categories("job", names(300), Array.from(effects.keys())));
    expect(distance(quantilesAt(model, each, 0.5), effects)).toBeLessThan(0.2);
  });

  test("a spike keeps its true share, and counts stay among the seen values", async () => {
    const flag = codes(4000, 2, 9);
    const y = draws(4000, 10, (random, i) => (random.uniform() < 0.95 - 0.45 * flag[i] ? 0 : 1 + random.below(5)));
    const target = { name: "count", kind: "integer" } as const;
    const model = await fit({ x: features(numbers("flag", flag)), y, target }, { smooth });
    const zeros = model.cdf(features(numbers("flag", [0, 1])), Float64Array.of(0, 0));
    expect(largestGap(zeros, [0.95, 0.5])).toBeLessThan(0.03);
    const levels = draws(4000, 11, (random) => random.uniform());
    expect(new Set(model.quantile(features(numbers("flag", flag)), levels))).toEqual(new Set([0, 1, 2, 3, 4, 5]));
  });

  test("class probabilities match the true ones in each stratum", async () => {
    const truth = [
      [0.7, 0.2, 0.1],
      [0.1, 0.3, 0.6],
      [0.3, 0.6, 0.1],
      [0.4, 0.05, 0.55],
    ];
    const cell = codes(8000, 4, 12);
    const y = draws(8000, 13, (random, i) => {
      const [first, second] = truth[cell[i]];
      const u = random.uniform();
      return Number(u > first) + Number(u > first + second);
    });
    const of = (cells: Float64Array) => ({
      ...features(
        numbers(
          "flag",
          cells.map((code) => code % 2),
        ),
      ),
      strata: Int32Array.from(cells, (code) => code >> 1),
    });
    const model = await fit({ x: of(cell), y, target: { name: "job", kind: "nominal", levels: names(3) } }, { smooth });
    expect(largestGap(model.probabilities(of(Float64Array.of(0, 1, 2, 3))), truth.flat())).toBeLessThan(0.04);
  });

  test("a training row's answer does not rest on its own copies", async () => {
    const [z, noise] = [draws(300, 14), draws(300, 15)];
    const clusters = Int32Array.from({ length: 3000 }, (_, i) => i % 300);
    const copies = (values: Float64Array) => Float64Array.from(clusters, (person) => values[person]);
    const x = features(numbers("z", copies(z)));
    const model = await fit({ x, y: copies(noise), clusters }, { smooth });
    expect(distance(quantilesAt(model, { ...x, leaveOut: clusters }, 0.5), copies(noise))).toBeGreaterThan(0.93);
  });
});

test("without parents, a tied target has its weighted shares", async () => {
  const y = Float64Array.from({ length: 10 }, (_, i) => (i < 5 ? 1 : 5));
  const model = await fit({ x: none(10), y, weights: y.map((value) => (value === 1 ? 3 : 1)) });
  expect(largestGap(model.cdf(none(3), Float64Array.of(0, 1, 5)), [0, 0.75, 1])).toBeLessThan(0.05);
});

test("bad options and input are refused by name", async () => {
  expect(() => forest({ tress: 5 } as ForestOptions)).toThrow(/trees/);
  expect(() => forest({ trees: 1 })).toThrow(/trees/);
  const x = features(numbers("z", [1, 2, 3]));
  await expect(fit({ x, y: Float64Array.of(1, Number.NaN, 3) })).rejects.toThrow(/`y` is .*NaN/);
  const model = await fit({ x, y: Float64Array.of(1, 2, 3) });
  expect(() => model.quantile(x, Float64Array.of(0.5, 1, 0.5))).toThrow(/strictly between/);
  expect(() => quantilesAt(model, none(1), 0.5)).toThrow(/column "z", which these rows lack/);
  expect(() => quantilesAt(model, { ...x, strata: Int32Array.of(0, 1, 0) }, 0.5)).toThrow(/strata 0 to 0/);
});
