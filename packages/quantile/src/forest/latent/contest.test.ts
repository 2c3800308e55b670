import { expect, test } from "vitest";
import { categories, draws, features, numbers } from "../../../testing/learner-data.js";
import { forest } from "../forest.js";

const z = draws(2000, 1);
const noise = draws(2000, 2);
const fit = (y) => forest().fit({ x: features(numbers("z", z)), y }, { seed: 1, threads: 1 });
const at = (...values) => features(numbers("z", values));

test("modes stay in place while a parent moves people between them", async () => {
  const choice = draws(2000, 3);
  const model = await fit(z.map((value, i) => (value + choice[i] > 0 ? 3 : -3) + 0.4 * noise[i]));
  expect(model.state.fitted.kind).toBe("tied");
  const [below, above] = [-1.5, 1.5].map((edge) => model.cdf(at(-1, 0, 1), new Float64Array(3).fill(edge)));
  for (const i of [0, 1, 2]) expect(above[i] - below[i]).toBeLessThan(0.01);
});

test("a line keeps the smooth model, which continues beyond the data", async () => {
  const model = await fit(z.map((value, i) => 2 * value + noise[i]));
  expect(model.quantile(at(8), Float64Array.of(0.5))[0]).toBeCloseTo(16, 0);
});

test.each([
  [2, 0],
  [6, 0],
  [60, 3],
])("in a level with %i rows, a gap of 3 between the strata is taken for %i", async (rows, due) => {
  const strata = Int32Array.from(z, (_, i) => i % 2);
  const towns = (codes) => features(categories("town", ["a", "b", "rare"], codes));
  const x = { ...towns(z.map((value, i) => (i < rows ? 2 : Number(value > 0)))), strata };
  const y = noise.map((value, i) => 0.5 * value + (i < rows ? 3 * strata[i] : 0));
  const model = await forest().fit({ x, y }, { seed: 1, threads: 1 });
  const [first, second] = model.quantile({ ...towns([2, 2]), strata: Int32Array.of(0, 1) }, Float64Array.of(0.5, 0.5));
  expect(second - first).toBeCloseTo(due, 0);
});
