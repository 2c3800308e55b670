import { expect, test } from "vitest";
import {
  categories,
  draws,
  features,
  largestGap,
  numbers,
  recorded,
  recordedFeatures,
} from "../../testing/learner-data.js";
import { multinomial } from "./multinomial.js";

const fit = (data, options?) => multinomial(options).fit(data, { seed: 1 });
const nominal = (count) => ({
  name: "job",
  kind: "nominal",
  levels: Array.from({ length: count }, (_, code) => `j${code}`),
});

test("with a vanishing penalty, weighted probabilities match nnet's multinom", async () => {
  const { columns, y, weights, firstProbabilities } = recorded.classes;
  const x = recordedFeatures(columns);
  const model = await fit(
    { x, y: Float64Array.from(y), weights: Float64Array.from(weights), target: nominal(3) },
    { penalty: 1e-9 },
  );
  expect(largestGap(firstProbabilities, model.probabilities(x))).toBeLessThan(1e-5);
});

test("without inputs it gives the shares, and never a level that did not occur", async () => {
  const x = { rowCount: 4, columns: [] };
  const model = await fit({ x, y: Float64Array.of(0, 2, 2, 2), target: nominal(4) });
  expect(largestGap([0.25, 0, 0.75, 0], model.probabilities(x))).toBeLessThan(1e-12);
  expect([...model.quantile(x, Float64Array.of(1e-9, 0.24, 0.26, 1 - 1e-16))]).toEqual([0, 0, 2, 2]);
  expect(largestGap([0, 0.25, 0.25, 1], model.cdf(x, Float64Array.of(-1, 0, 1.5, 2)))).toBeLessThan(1e-12);
});

test("separable classes get the penalised optimum", async () => {
  // With coefficients ±b on an input of ±1, the gradient vanishes where 2·(1 − p) = b and p = logistic(2b).
  const x = features(numbers("x", [-1, 1]));
  const p = (await fit({ x, y: Float64Array.of(0, 1) })).probabilities(x)[0];
  expect(Math.log(p / (1 - p)) / 2).toBeCloseTo(2 * (1 - p), 5);
});

test("hundreds of levels keep their shares and follow their input", async () => {
  const side = draws(2000, 1, (random) => random.below(2));
  const y = draws(2000, 2, (random, row) => 2 * Math.floor(150 * random.uniform() ** 3) + side[row]);
  const x = features(categories("side", ["even", "odd"], side));
  const shares = (await fit({ x, y, target: nominal(300) })).probabilities(x);
  const expected = new Float64Array(300);
  for (const [cell, share] of shares.entries()) expected[cell % 300] += share;
  expect(
    largestGap(
      expected,
      expected.map((_, code) => y.filter((value) => value === code).length),
    ),
  ).toBeLessThan(0.001);
  expect(shares[side[0]]).toBeGreaterThan(20 * shares[1 - side[0]]);
});

test("an unfinished fit is reported, and too many classes are refused", async () => {
  const x = features(numbers("x", draws(200, 1)));
  const y = x.columns[0].values.map((value) => Number(value > 0));
  expect((await fit({ x, y }, { iterations: 1 })).warnings[0].code).toBe("not-converged");
  await expect(fit({ x, y, target: nominal(5001) })).rejects.toMatchObject({ code: "too-many-classes" });
});
