import { describe, expect, test } from "vitest";
import { categories, draws, features, numbers } from "../testing/learner-data.js";
import { linear, multinomial, neighbors } from "./index.js";
import { neural } from "./neural/index.js";

const x = features(
  numbers("size", draws(40, 1)),
  categories(
    "color",
    ["a", "b"],
    draws(40, 2, (random) => random.below(2)),
  ),
);
const y = draws(40, 3, (random) => random.below(4));
const u = draws(40, 4, (random) => random.uniform());

function* paths(value, path = []) {
  if (path.length > 0) yield path;
  if (ArrayBuffer.isView(value)) yield [...path, 0];
  else if (typeof value === "object") for (const key of Object.keys(value)) yield* paths(value[key], [...path, key]);
}

describe.each([linear(), neighbors(), multinomial(), neural({ iterations: 5 })])("$name", (learner) => {
  test("a damaged state is refused, or still answers with numbers", async () => {
    const saved = learner.save(await learner.fit({ x, y }, { seed: 1 }));
    let refused = 0;
    for (const path of paths(saved)) {
      for (const damage of [null, Number.NaN, -1, 1e15, "text", [], {}]) {
        const state = structuredClone(saved);
        path.slice(0, -1).reduce((part, key) => part[key], state)[path.at(-1)] = damage;
        let answers: number[] = [];
        try {
          const model = learner.load(state, "1");
          answers = [...model.quantile(x, u), ...model.cdf(x, y)];
        } catch (error) {
          expect(error.code, `${path}: ${error}`).toMatch(/corrupt-model|invalid-features|unseen-level/);
          refused++;
        }
        expect(answers.every(Number.isFinite), `${path} = ${damage}`).toBe(true);
      }
    }
    expect(refused).toBeGreaterThan(50);
    expect(() => learner.load(saved, "2")).toThrow(/version "2"/);
  });

  test("bad training data and bad levels are named", async () => {
    const fit = (change) => learner.fit({ x, y, ...change }, { seed: 1 });
    await expect(fit({ y: y.with(3, Number.NaN) })).rejects.toThrow(/`y` is "NaN" at index 3/);
    await expect(fit({ y: y.slice(1) })).rejects.toThrow(/39 values for 40 rows/);
    await expect(fit({ weights: u.with(2, 0) })).rejects.toThrow(/`weights` is "0" at index 2/);
    await expect(fit({ x: features(numbers("size", y.with(0, 1 / 0))) })).rejects.toThrow(/"size" is "Infinity"/);
    const model = await fit({});
    expect(() => model.quantile(x, u.with(0, 1))).toThrow(/strictly between 0 and 1/);
  });

  test("an aborted fit rejects with the reason", async () => {
    await expect(learner.fit({ x, y }, { seed: 1, signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
      "stop",
    );
  });
});
