// The worked example of a plug-in: this folder imports public entry points only.
import { FairError } from "@fair/core";
import { designMatrix, type FitContext, fitEncoding, type QuantileLearner, type TrainingData } from "@fair/quantile";
import { growForest } from "./grow.js";
import { createModel, type LeafModel, type State } from "./model.js";
import { readState } from "./saved-state.js";
import { findLeaf, pruneTrees } from "./trees.js";

/** Options of `mlRandomForest`. */
export interface MlRandomForestOptions {
  /** The number of trees, up to 1,000. Default: 30. */
  readonly trees?: number;
  /** The fewest training rows in a leaf. Default: the square root of the number of rows. */
  readonly leafSize?: number;
  /** The most rows that each tree's splits are chosen from, up to 10,000; all rows fill its leaves. Default: 300. */
  readonly sampleSize?: number;
}

const LIMITS = new Map(Object.entries({ trees: 1000, leafSize: 1e9, sampleSize: 10_000 }));

function checkLimits(options: MlRandomForestOptions): void {
  for (const [name, value] of Object.entries(options)) {
    const most = LIMITS.get(name);
    if (most === undefined) {
      throw new FairError(
        "unknown-option",
        `mlRandomForest has no option "${name}". It has ${[...LIMITS.keys()].join(", ")}.`,
      );
    }
    if (value !== undefined && !(Number.isInteger(value) && value >= 1 && value <= most)) {
      throw new FairError(
        "invalid-option",
        `The option "${name}" of mlRandomForest must be a whole number from 1 to ${most}.`,
      );
    }
  }
}

async function fitState(data: TrainingData, options: MlRandomForestOptions, context: FitContext): Promise<State> {
  const { x, y, weights } = data;
  const { trees = 30, leafSize = Math.ceil(Math.sqrt(y.length)), sampleSize = 300 } = options;
  const encoding = fitEncoding(x, { weights });
  const design = designMatrix(x, encoding);
  const grown = await growForest(design, data, { trees, leafSize, sampleSize }, context);
  const pruned = pruneTrees(grown, design, leafSize);
  const rising = Array.from(y.keys()).sort((a, b) => y[a] - y[b]);
  const leafOf = (slot: number): number =>
    findLeaf(pruned, Math.floor(slot / y.length), design, rising[slot % y.length]);
  return {
    ...pruned,
    encoding,
    values: Float64Array.from(rising, (row) => y[row]),
    weights: Float64Array.from(rising, (row) => weights?.[row] ?? 1),
    leaves: new Int32Array(pruned.treeCount * y.length).map((_, slot) => leafOf(slot)),
  };
}

/** A quantile forest whose trees are grown by ml-random-forest. Fitting needs that package; a saved model does not. */
export function mlRandomForest(options: MlRandomForestOptions = {}): QuantileLearner {
  checkLimits(options);
  const learner: QuantileLearner<LeafModel> = {
    name: "ml-random-forest",
    holdsRows: true,
    supports: { weights: true, ties: true },
    module: { url: import.meta.url, export: "mlRandomForest", options },
    fit: async (data, context) => createModel(await fitState(data, options, context)),
    save: (model) => model.state,
    load: (saved) => createModel(readState(saved)),
  };
  return learner;
}
