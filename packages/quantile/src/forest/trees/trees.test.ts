import { createRandom } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { expect, test } from "vitest";
import { categories, draws, features, largestGap, numbers } from "../../../testing/learner-data.js";
import type { ForestOptions } from "../options.js";
import { type Rows, toRows, toSample } from "../sample.js";
import { sequence } from "../vectors.js";
import { growEnsemble } from "./ensemble.js";
import { readTrees } from "./predict.js";
import { splitRows } from "./split.js";
import type { Ensemble, Plantation, Tree } from "./tree.js";

const COUNT = 600;
const z = draws(COUNT, 1, (random) => (random.uniform() < 0.1 ? Number.NaN : random.normal()));
const job = draws(COUNT, 2, (random) => random.below(6));
const strata = Int32Array.from(draws(COUNT, 3, (random) => random.below(2)));
const y = draws(COUNT, 4, (random, i) => Number(z[i] > 0) + (job[i] % 2) + random.below(2));
const weights = draws(COUNT, 5, (random) => 0.5 + random.uniform());
const x = { ...features(numbers("z", z), categories("job", [..."abcdef"], job)), strata };
const sample = toSample({ x, y, weights }, 1);
const target = { classes: new Uint16Array(y), classCount: 4, ordered: true };
const grow = (options: ForestOptions) => growEnsemble(sample, target, { seed: 1, threads: 1, ...options }, false);

/** A row's leaf and its depth, found as docs/forest.md describes the saved form. */
function descend({ binnings }: Ensemble, { nodes, positions }: Tree, row: number) {
  const { cuts, missing } = binnings[0];
  const at = [Number.isNaN(z[row]) ? missing : countBelow(cuts as Float64Array, z[row]), positions[job[row]]];
  let [leaf, depth] = [strata[row], 0];
  for (; nodes[2 * leaf] >= 0; depth++) {
    leaf = nodes[2 * leaf + 1] + Number(at[Math.floor(nodes[2 * leaf] / 128)] > nodes[2 * leaf] % 128);
  }
  return { leaf, depth };
}

const hasSeen = (tree: Tree, fold: number) => ((tree.seen >> fold) & 1) === 1;

test.each<[string, Rows]>([
  ["new", toRows(x, 1)],
  ["training", sample],
])("a %s row gets the weighted shares of its leaf mates, from the trees that have not seen it", async (_, rows) => {
  const ensemble = await grow({ trees: 6 });
  const leaves = ensemble.trees.map((tree) => sequence(COUNT).map((row) => descend(ensemble, tree, row).leaf));
  const read = readTrees(ensemble, rows, new Float64Array(8).fill(0.25), 4);
  for (let row = 0; row < 100; row++) {
    const due = new Float64Array(4).fill(0.05 / 4);
    for (const [t, tree] of ensemble.trees.entries()) {
      if (hasSeen(tree, rows.folds[row])) continue;
      const mates = sequence(COUNT).filter((i) => hasSeen(tree, sample.folds[i]) && leaves[t][i] === leaves[t][row]);
      const total = mates.reduce((sum, i) => sum + weights[i], 0);
      for (const i of mates) due[y[i]] += weights[i] / total;
    }
    const total = due.reduce((sum, part) => sum + part);
    const found = new Float64Array(4);
    read(row, found);
    expect(
      largestGap(
        found,
        due.map((part) => part / total),
      ),
    ).toBeLessThan(1e-4);
  }
});

test("trees keep to the options, and leave every fold out equally often", async () => {
  const ensemble = await grow({ trees: 10, leafSize: 30, maxDepth: 2 });
  expect(ensemble.trees).toHaveLength(10);
  const meanWeight = weights.reduce((sum, weight) => sum + weight) / COUNT;
  for (const tree of ensemble.trees) {
    const sizes = new Map<number, number>();
    for (const row of sequence(COUNT).filter((row) => hasSeen(tree, sample.folds[row]))) {
      const { leaf, depth } = descend(ensemble, tree, row);
      expect(depth).toBeLessThanOrEqual(2);
      sizes.set(leaf, (sizes.get(leaf) ?? 0) + weights[row] / meanWeight);
    }
    expect(sizes.size).toBeGreaterThan(2);
    expect(Math.min(...sizes.values())).toBeGreaterThan(30 - 1e-9);
  }
  for (const fold of sequence(16)) expect(ensemble.trees.filter((tree) => hasSeen(tree, fold))).toHaveLength(5);
});

test.each([1, 2, 3, 4, 5])("the split is the one that brute force finds (seed %i)", (seed) => {
  const random = createRandom(seed);
  const [width, size] = [3, 10];
  const slots = Int32Array.from({ length: COUNT * width }, (_, at) => (at % width) * size + random.below(size));
  const binnings = Array.from({ length: width }, (_, parent) => ({ size, cuts: parent > 0 ? [] : undefined }));
  const plantation = {
    ...target,
    slots,
    bins: Uint8Array.from(slots, (slot, at) => (at % width === 0 ? 0 : slot % size)),
    binnings,
    weights,
    featuresPerSplit: width,
    leafSize: 1,
    leastGain: 4,
    maxDepth: 1,
  };
  const scores = [draws(4, seed), draws(4, seed + 10)];
  const table = Uint8Array.from(sequence(width * size), (slot) => slot % size);
  const seedling = { rows: sequence(COUNT), ends: [COUNT], table, scores, seed };
  const { nodes, order } = splitRows(plantation as unknown as Plantation, seedling);

  const squares = (rows: number[]) =>
    scores.reduce((all, score) => {
      const total = (of: (row: number) => number) => rows.reduce((sum, row) => sum + weights[row] * of(row), 0);
      const center = total((row) => score[y[row]]) / total(() => 1);
      return all + total((row) => (score[y[row]] - center) ** 2);
    }, 0);
  const splits = Array.from({ length: width * (size - 1) }, (_, i) => {
    const [parent, threshold] = [i % width, Math.floor(i / width)];
    const side = (left: boolean) =>
      [...y.keys()].filter((row) => slots[row * width + parent] % size <= threshold === left);
    return { parent, threshold, left: side(true), loss: squares(side(true)) + squares(side(false)) };
  });
  const [best] = splits.sort((a, b) => a.loss - b.loss);
  expect([nodes[0] >> 7, nodes[0] & 127]).toEqual([best.parent, best.threshold]);
  expect([...order.subarray(0, nodes[3])]).toEqual(best.left);
});
