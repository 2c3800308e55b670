import { expect, test } from "vitest";
import {
  categories,
  draws,
  features,
  largestGap,
  numbers,
  quantilesAt,
  recorded,
  recordedFeatures,
} from "../../testing/learner-data.js";
import { groupIntoCells } from "./cells.js";
import { fitGower, gowerDistance } from "./gower.js";
import { KdTree } from "./kd-tree.js";
import { neighbors } from "./neighbors.js";

const fit = (data, options?) => neighbors(options).fit(data, { seed: 1 });
const COUNT = { name: "y", kind: "integer" };

test.each(["plain", "weighted"])("%s distances agree with cluster's daisy", (which) => {
  const { columns, rowCount } = recordedFeatures(recorded.gower.columns);
  const gower = fitGower(columns, which === "weighted" ? recorded.gower.variableWeights : undefined);
  const distances = [];
  for (let i = 0; i < rowCount; i++)
    for (let j = i + 1; j < rowCount; j++) distances.push(gowerDistance(gower, columns, i, columns, j));
  expect(distances).toHaveLength(recorded.gower[which].length);
  expect(largestGap(distances, recorded.gower[which])).toBeLessThan(1e-11);
});

test("the index finds what a full scan finds, with ties, categories and missing values", () => {
  const mixed = (count, seed) => [
    numbers(
      "a",
      draws(count, seed, (random) => (random.uniform() < 0.1 ? Number.NaN : Math.round(20 * random.normal()) / 10)),
    ),
    numbers(
      "b",
      draws(count, seed + 1, (random) => random.below(5)),
    ),
    categories(
      "c",
      [..."uvwx"],
      draws(count, seed + 2, (random) => (random.uniform() < 0.1 ? Number.NaN : random.below(4))),
    ),
  ];
  const [columns, query] = [mixed(1500, 1), mixed(60, 10)];
  const gower = fitGower(columns, { b: 0.3 });
  const cells = groupIntoCells({
    columns,
    y: draws(1500, 5),
    weights: new Float64Array(1500),
    clusters: new Int32Array(1500),
  });
  const tree = new KdTree(gower, cells);
  for (let row = 0; row < 60; row++) {
    const scan = columns[0].values.map((_, j) => gowerDistance(gower, query, row, columns, j)).sort();
    const nearest = tree.nearest(query, row, 25);
    const found = nearest.cells.flatMap((cell, k) =>
      Array(cells.starts[cell + 1] - cells.starts[cell]).fill(nearest.distances[k]),
    );
    expect(found).toEqual([...scan.filter((distance) => distance <= scan[24] + 1e-12)]);
  }
});

test("exactly the asked number of neighbors count, and nearer ones weigh more", async () => {
  const line = Float64Array.of(0, 1, 2, 3, 4, 5);
  const model = await fit({ x: features(numbers("x", line)), y: line, target: COUNT }, { count: 3 });
  // The areas under 1 − t² over thirds of the unit interval are as 26 : 20 : 8.
  const ranks = model.cdf(features(numbers("x", [0, 0, 0, 0])), Float64Array.of(-1, 0, 1, 2));
  expect(largestGap(ranks, [0, 26 / 54, 46 / 54, 1])).toBeLessThan(1e-12);
});

test("tied rows all count, by their weights, less the left-out cluster", async () => {
  const x = { rowCount: 4, columns: [] };
  const y = Float64Array.of(0, 1, 2, 3);
  const model = await fit(
    { x, y, target: COUNT, weights: Float64Array.of(1, 2, 3, 4), clusters: Int32Array.of(7, 9, 7, 8) },
    { count: 1 },
  );
  expect(largestGap(model.cdf(x, y), [0.1, 0.3, 0.6, 1])).toBeLessThan(1e-12);
  expect(largestGap(model.cdf({ ...x, leaveOut: Int32Array.of(7, 7, 7, 7) }, y), [0, 1 / 3, 1 / 3, 1])).toBeLessThan(
    1e-12,
  );
});

test("a variable of weight 0 is ignored, and a weight for no input is reported", async () => {
  const [size, noise, y] = [numbers("size", draws(100, 1)), numbers("noise", draws(100, 2)), draws(100, 3)];
  const both = await fit({ x: features(size, noise), y }, { count: 9, variableWeights: { noise: 0, sise: 2 } });
  const one = await fit({ x: features(size), y }, { count: 9 });
  expect(quantilesAt(both, features(size, noise), 0.4)).toEqual(quantilesAt(one, features(size), 0.4));
  expect(both.warnings[0].message).toMatch(/"sise".*Did you mean "size"/);
  expect(() => neighbors({ variableWeights: { size: -1 } })).toThrow(/at least 0/);
});

test("the chosen count is small for a sharp signal and large for none", async () => {
  const x = features(numbers("x", draws(300, 1)));
  const sharp = await fit({ x, y: x.columns[0].values.map((value) => Math.sin(5 * value)) });
  expect(sharp.state.count).toBe(10);
  expect((await fit({ x, y: draws(300, 2) })).state.count).toBeGreaterThanOrEqual(80);
});

test.each([
  [0, 1],
  [1e9, 1],
  [0, 1e-9],
])("distinct values keep distinct ranks, at offset %d and unit %d", async (offset, unit) => {
  const rescale = (values) => values.map((value) => offset + unit * value);
  const model = await fit(
    { x: features(numbers("x", rescale(draws(200, 1)))), y: rescale(draws(200, 2)) },
    { count: 30 },
  );
  const values = Float64Array.of(-5, -4, 0.001, 0.002, 4, 5);
  const x = features(numbers("x", rescale(new Float64Array(6))));
  const restored = model.quantile(x, model.cdf(x, rescale(values))).map((value) => (value - offset) / unit);
  expect(largestGap(restored, values)).toBeLessThan(1e-6);
});
