import { type ColumnSchema, createRandom, isFairError, type Random } from "@fair/core";
import { readModelFile, writeModelFile } from "@fair/core/internal";
import { describe, expect, test } from "vitest";
import { categories, draws, features, numbers, quantilesAt } from "../../testing/learner-data.js";
import { takeFeatures } from "../features.js";
import type { QuantileLearner, QuantileModel, TrainingData } from "../learner.js";
import { forest } from "./forest.js";

const learner = forest({ trees: 4 }) as Required<QuantileLearner>;
const levels = Array.from({ length: 20 }, (_, i) => `level ${i}`);
const load = (state: object) => learner.load(state, "3");
const saveFit = async (data: TrainingData, trees = 4) =>
  readModelFile(writeModelFile(learner.save(await forest({ trees }).fit(data, { seed: 1, threads: 1 })))) as object;

function answers(model: QuantileModel, { x }: TrainingData) {
  if (model.probabilities) return [...model.probabilities(x)];
  const quantiles = quantilesAt(model, x, 0.3);
  return [...quantiles, ...(model.cdf?.(x, quantiles) ?? [])];
}

/** Every field of a state, as its holder and key. Of a list, only the first and last items are entered. */
function* fields(holder: object): Generator<[Record<string, unknown>, string]> {
  const keys = Object.keys(holder);
  for (const key of "length" in holder ? new Set([...keys.slice(0, 1), ...keys.slice(-1)]) : keys) {
    const value = (holder as Record<string, unknown>)[key];
    yield [holder as Record<string, unknown>, key];
    if (typeof value === "object" && value !== null) yield* fields(value);
  }
}

describe("a damaged state", () => {
  const z = draws(1500, 1);
  const job = draws(1500, 2, (random) => random.below(20));
  const strata = Int32Array.from(z, (_, i) => i % 2);
  const x = { ...features(numbers("z", z), categories("job", levels, job)), strata };
  // The mode depends on the parents in a way that only trees can follow, so that every part is in the state.
  const high = (i: number) => Number(z[i] > 0 !== (job[i] + strata[i]) % 2 > 0);
  const cases: [string, (random: Random, i: number) => number, ColumnSchema | undefined, string[]][] = [
    [
      "continuous",
      (r, i) => job[i] + (z[i] > 0 ? r.normal() : 2 * r.below(2) - 1 + 0.1 * r.normal()),
      undefined,
      ["logScale", "folds"],
    ],
    ["tied", (r, i) => 2 * high(i) + r.below(2), { name: "y", kind: "integer" }, ["cuts", "factors"]],
    ["corrected", (r, i) => (job[i] % 2 ? 1 : 2 * r.below(2)), { name: "y", kind: "integer" }, ["cuts", "trees"]],
    ["constant", () => 1, undefined, ["knots"]],
    ["nominal", (r, i) => 2 * high(i) + r.below(2), { name: "y", kind: "nominal", levels }, ["tilts", "factors"]],
  ];

  test.each(cases)("of a %s target is refused, or still answers with numbers", async (kind, draw, target, parts) => {
    const data = { x: kind === "corrected" ? { ...x, strata: undefined } : x, y: draws(1500, 3, draw), target };
    const state = await saveFit(data, 16);
    const few = { ...data, x: takeFeatures(data.x, [0, 1, 2, 3, 4, 5]) };
    const all = [...fields(state)];
    expect(all.map(([, key]) => key)).toEqual(expect.arrayContaining(parts));
    let refused = 0;
    for (const [holder, key] of all) {
      const sound = holder[key];
      for (const damage of [undefined, null, Number.NaN, -1, 0, 1e9, 1e300, "text", [], {}, new Float64Array(1)]) {
        holder[key] = damage;
        let model: QuantileModel;
        try {
          model = load(state);
        } catch (error) {
          expect(isFairError(error) && error.code, `${key} = ${damage}: ${error}`).toBe("corrupt-model");
          refused++;
          continue;
        }
        // Another name or label makes another sound model, of other columns.
        if (damage === "text" && typeof sound === "string") continue;
        if (key === "levels" && Array.isArray(sound)) continue;
        expect(answers(model, few).every(Number.isFinite), `${key} = ${damage}`).toBe(true);
      }
      holder[key] = sound;
    }
    expect(refused).toBeGreaterThan(5 * all.length);
  });

  test("that lists a stratum's own effect twice is refused", async () => {
    const state = await saveFit({ x, y: draws(1500, 3, (r, i) => strata[i] * z[i] + r.normal()) });
    const { own } = state.target;
    expect(load(state).form).toContain("effects by group");
    own.push(own[0]);
    expect(() => load(state)).toThrow(/damaged/);
  });

  test("with a tree that loops is refused, and so is a later version", async () => {
    const state = await saveFit({ x, y: z.map(Math.sign) });
    expect(() => learner.load(state, "4")).toThrow(/version/);
    const plain = learner.save(await forest({ smooth: false }).fit({ x, y: z }, { seed: 1, threads: 1 }));
    const [holder] = [...fields(plain as object)].find(([, key]) => key === "nodes") ?? [];
    (holder?.nodes as Int32Array)[1] = 0;
    expect(() => load(plain as object)).toThrow(/damaged/);
  });
});

describe("whatever was fitted loads again", () => {
  const shapes: ((random: Random, row: number) => number)[] = [
    (random) => random.normal(),
    () => 7,
    (_, row) => row,
    (_, row) => Number(row === 3),
    (random) => random.below(3),
    (random) => 1e9 + random.normal(),
    (random) => 1e-9 * random.normal(),
    (random) => Math.exp(8 * random.normal()),
    (random, row) => (row === 0 ? 1e100 : random.normal()),
    (random) => (random.uniform() < 0.9 ? 0 : random.normal()),
  ];

  test.each(Array.from({ length: 6 }, (_, batch) => batch))(
    "awkward columns, weights and strata (%i)",
    async (batch) => {
      for (let seed = 20 * batch; seed < 20 * (batch + 1); seed++) {
        const random = createRandom(seed);
        const count = [1, 2, 10, 17, 40, 200][random.below(6)];
        const column = () => draws(count, random.below(1e9), shapes[random.below(shapes.length)]);
        const missing = [0, 0, 0.3, 1][random.below(4)];
        const columns = Array.from({ length: random.below(4) }, (_, j) =>
          numbers(
            `z${j}`,
            column().map((value) => (j === 1 && random.uniform() < missing ? Number.NaN : value)),
          ),
        );
        const groups = 1 + random.below(3);
        const data = {
          x: { rowCount: count, columns, strata: Int32Array.from({ length: count }, (_, row) => row % groups) },
          y: columns.length > 0 && random.uniform() < 0.2 ? columns[0].values : column(),
          weights: random.uniform() < 0.3 ? draws(count, seed, (r) => Math.exp(6 * r.normal())) : undefined,
        };
        const state = await saveFit(data);
        expect(() => load(state), `seed ${seed}`).not.toThrow();
        expect(answers(load(state), data).every(Number.isFinite), `seed ${seed}`).toBe(true);
      }
    },
  );
});
