import { describe, expect, test } from "vitest";
import { categories, draws, features, numbers, quantilesAt } from "../testing/learner-data.js";
import { forest, linear, multinomial, neighbors } from "./index.js";
import { mlRandomForest } from "./ml-random-forest/index.js";
import { neural } from "./neural/index.js";

const size = draws(120, 1);
const band = size.map((_, row) => row % 2);
const x = features(numbers("size", size), categories("band", ["lo", "hi"], band));
const y = band.map((code, row) => 10 + 50 * code + Number(size[row] > 0));

describe.each([
  forest(),
  linear(),
  neighbors(),
  multinomial(),
  neural({ iterations: 150 }),
  mlRandomForest({ trees: 5 }),
])("$name", (learner) => {
  test("finds columns by name and levels by label, before and after saving", async () => {
    const fitted = await learner.fit({ x, y }, { seed: 1 });
    const loaded = learner.load?.(structuredClone(learner.save?.(fitted as never)), learner.version ?? "1");
    const [expected] = quantilesAt(fitted, features(numbers("size", [1]), categories("band", ["lo", "hi"], [1])), 0.5);
    expect(Math.abs(expected - 61)).toBeLessThan(10);
    for (const model of [fitted, loaded as typeof fitted]) {
      const ask = (...columns: Parameters<typeof features>): number => quantilesAt(model, features(...columns), 0.5)[0];
      expect(ask(categories("band", ["hi"], [0]), numbers("other", [9]), numbers("size", [1]))).toBe(expected);
      expect(() => ask(numbers("size", [1]), categories("band", ["mid"], [0]))).toThrow(/level "mid" of "band"/);
      expect(() => ask(numbers("size", [1]), numbers("band", [0]))).toThrow(/"band" had levels/);
      expect(() => ask(numbers("size", [1]))).toThrow(/column "band", which these rows lack/);
      expect(() => model.quantile([[1, 0]] as never, Float64Array.of(0.5))).toThrow(/array of arrays/);
    }
  });

  test("names the cause when given a matrix", async () => {
    const fit = async (): Promise<unknown> => learner.fit({ x: [[1], [2]], y: [1, 2] } as never, { seed: 1 });
    await expect(fit()).rejects.toThrow(/array of arrays/);
  });
});

test.each([linear(), neighbors()])(
  "a state of $name without a signature needs the columns in order",
  async (learner) => {
    const fitted = await learner.fit({ x, y }, { seed: 1 });
    const state = structuredClone(learner.save(fitted)) as { signature?: never; encoding?: { signature?: never } };
    delete (state.encoding ?? state).signature;
    const old = learner.load(state, "1");
    expect(quantilesAt(old, x, 0.3)).toEqual(quantilesAt(fitted, x, 0.3));
    expect(() => quantilesAt(old, features(...x.columns.toReversed()), 0.3)).toThrow(/same order/);
  },
);
