import { createRandom, deriveSeed, FairError } from "@fair/core";
import type { DesignMatrix, FitContext, TrainingData } from "@fair/quantile";
import type { CartForest } from "./trees.js";

type Library = typeof import("ml-random-forest");

const STUMP: CartForest = { estimators: [{ root: { splitColumn: 0, splitValue: 0 } }], indexes: [[]] };

function loadLibrary(): Promise<Library> {
  return import("ml-random-forest").catch((cause: unknown) => {
    const message = 'This learner needs the package "ml-random-forest". Install it: npm install ml-random-forest';
    throw new FairError("missing-dependency", message, { cause });
  });
}

/** Draws rows with replacement, in proportion to their weights, by racing sorted draws along the running total. */
function drawRows({ y, weights = y.map(() => 1) }: TrainingData, count: number, seed: number): number[] {
  const random = createRandom(seed);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const marks = Float64Array.from({ length: count }, () => total * random.uniform()).sort();
  let [row, passed] = [0, weights[0]];
  return Array.from(marks, (mark) => {
    while (passed < mark && row < y.length - 1) passed += weights[++row];
    return row;
  });
}

/**
 * The library takes no weights, and its time grows with the square of the rows. So the bagging is done here, by weight
 * and up to `sampleSize`, and the library grows one tree on each sample.
 */
export async function growForest(
  design: DesignMatrix,
  data: TrainingData,
  { trees, leafSize, sampleSize }: Record<"trees" | "leafSize" | "sampleSize", number>,
  { seed, signal, onProgress }: FitContext,
): Promise<CartForest> {
  const { RandomForestRegression } = await loadLibrary();
  const { rowCount, columnCount, values } = design;
  if (columnCount === 0) return STUMP;
  const count = Math.min(rowCount, sampleSize);
  const treeOptions = { minNumSamples: Math.ceil((2 * leafSize * count) / rowCount) };
  const grown: CartForest[] = [];
  for (let tree = 0; tree < trees; tree++) {
    if (signal) await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    const rows = drawRows(data, count, deriveSeed(seed, tree));
    const forest = new RandomForestRegression({ nEstimators: 1, useSampleBagging: false, noOOB: true, treeOptions });
    const matrix = rows.map((row) => Array.from(values.subarray(row * columnCount, (row + 1) * columnCount)));
    const targets = rows.map((row) => data.y[row]);
    forest.train(matrix, targets);
    grown.push(forest.toJSON().baseModel);
    onProgress?.({ stage: "Growing trees", done: tree + 1, total: trees });
  }
  return { estimators: grown.flatMap((one) => one.estimators), indexes: grown.flatMap((one) => one.indexes) };
}
