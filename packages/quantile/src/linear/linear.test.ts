import { expect, test } from "vitest";
import {
  categories,
  draws,
  features,
  largestGap,
  mean,
  numbers,
  pinballLoss,
  quantilesAt,
  recorded,
  recordedFeatures,
} from "../../testing/learner-data.js";
import { fitEncoding, sparseDesign } from "../design-matrix.js";
import { frischNewton, residuals } from "./frisch-newton.js";
import { linear } from "./linear.js";
import { levelSolver } from "./screening.js";

const fit = (data, options?) => linear(options).fit(data, { seed: 1 });
const size = draws(400, 1);
const y = draws(400, 2).map((noise, row) => 2 * size[row] + noise);
const x = features(numbers("size", size));

test.each(recorded.regressions)("the loss matches quantreg's rq: $name", async (recording) => {
  const data = {
    x: recordedFeatures(recording.columns),
    y: Float64Array.from(recording.y),
    weights: recording.weights ? Float64Array.from(recording.weights) : undefined,
  };
  for (const [k, level] of recording.levels.entries()) {
    const model = await fit(data, { levels: [level] });
    const loss = pinballLoss(data.y, quantilesAt(model, data.x, level), level, data.weights);
    expect(Math.abs(loss / recording.losses[k] - 1)).toBeLessThan(1e-8);
    expect(model.warnings).toEqual([]);
  }
});

test("screening finds the whole problem's optimum, from a good guess or a bad one", () => {
  const rare = draws(5000, 3, (random) => Math.floor(4 * random.uniform() ** 0.2));
  const inputs = features(numbers("size", draws(5000, 4)), categories("rare", [..."abcd"], rare));
  const problem = {
    x: sparseDesign(inputs, fitEncoding(inputs, { dropReference: true })),
    y: draws(5000, 5, (random, row) => rare[row] * Math.exp(random.normal())),
    weights: draws(5000, 6, (random) => Math.exp(random.normal())),
  };
  const solve = levelSolver(problem);
  for (const level of [0.03, 0.6]) {
    const lossOf = ({ coefficients }) =>
      pinballLoss(residuals(problem, coefficients), new Float64Array(5000), level, problem.weights);
    const least = lossOf(frischNewton(problem, level, new Float64Array(5)));
    for (const guess of [undefined, Float64Array.of(0, 9, -9, 9, 0)])
      expect(lossOf(solve(level, guess)) / least).toBeCloseTo(1, 8);
  }
});

test("collinear and constant columns and absent levels are dropped and reported", async () => {
  const wide = features(
    numbers("size", size),
    numbers(
      "double",
      size.map((value) => 2 * value),
    ),
    numbers(
      "flat",
      size.map(() => 3),
    ),
    categories(
      "town",
      ["here", "absent"],
      size.map(() => 0),
    ),
  );
  const model = await fit({ x: wide, y });
  expect(model.warnings).toEqual([
    { code: "dropped-columns", message: expect.stringContaining('"double", "flat", "town=absent"') },
  ]);
  expect(quantilesAt(model, wide, 0.3)).toEqual(quantilesAt(await fit({ x, y }), x, 0.3));
});

test("rare levels of a wide category share a coefficient, unless told not to", async () => {
  const codes = size.map((_, row) => (row < 40 ? row + 2 : row % 2));
  const data = {
    x: features(
      categories(
        "job",
        Array.from({ length: 42 }, (_, code) => `j${code}`),
        codes,
      ),
    ),
    y,
  };
  const pooled = await fit(data, { levels: [0.5] });
  expect(pooled.warnings[0]).toMatchObject({ code: "pooled-levels", column: "job" });
  expect(new Set(quantilesAt(pooled, data.x, 0.5).slice(0, 40)).size).toBe(1);
  const apart = await fit(data, { levels: [0.5], minLevelRows: 1 });
  expect(largestGap(quantilesAt(apart, data.x, 0.5).slice(0, 40), y)).toBeLessThan(1e-6);
});

test.each([
  [1e9, 1],
  [0, 1e-9],
])("an offset of %d and a unit of %d give the same ranks", async (offset, unit) => {
  const rescale = (values) => values.map((value) => offset + unit * value);
  const moved = { x: features(numbers("size", rescale(size))), y: rescale(y) };
  const fresh = y.map((value) => value + 0.01);
  expect(largestGap((await fit(moved)).cdf(moved.x, rescale(fresh)), (await fit({ x, y })).cdf(x, fresh))).toBeLessThan(
    1e-3,
  );
});

test.each([0.37, 0.95])("a count with a share %d of zeros has that share below one half", async (share) => {
  const counts = draws(400, 7, (random, row) => (row < 400 * share ? 0 : 1 + random.below(3)));
  const model = await fit({ x, y: counts, target: { name: "count", kind: "integer" } });
  expect(
    Math.abs(
      mean(
        model.cdf(
          x,
          counts.map(() => 0.5),
        ),
      ) - share,
    ),
  ).toBeLessThan(0.025);
});

test("tails keep extreme values apart", async () => {
  const model = await fit({ x, y });
  const center = features(numbers("size", [0, 0, 0, 0]));
  const extremes = Float64Array.of(-7, -6, 6, 7);
  expect(largestGap(model.quantile(center, model.cdf(center, extremes)), extremes)).toBeLessThan(1e-6);
});

test("too many columns, a nominal target and bad options are refused", async () => {
  const names = Array.from({ length: 2000 }, (_, code) => `v${code}`);
  await expect(fit({ x: features(categories("wide", names, [0, 1])), y: y.slice(0, 2) })).rejects.toMatchObject({
    code: "too-many-columns",
  });
  await expect(fit({ x, y, target: { name: "job", kind: "nominal", levels: [] } })).rejects.toMatchObject({
    code: "unsupported-target",
  });
  expect(() => linear({ level: [0.5] })).toThrow(/Did you mean "levels"/);
  expect(() => linear({ levels: [1] })).toThrow(/between 0 and 1/);
});
