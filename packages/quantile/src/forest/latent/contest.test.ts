import { expect, test } from "vitest";
import { draws, features, numbers } from "../../../testing/learner-data.js";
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
