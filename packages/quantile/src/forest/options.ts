import { is, type OptionRules } from "@fair/core/internal";
import type { FitContext, TrainingData } from "../learner.js";

/** Options of the forest. The defaults suit most data. */
export interface ForestOptions {
  /** The number of trees. Default: 64 up to 4,700 rows, falling to 16 at 30,000. */
  readonly trees?: number;
  /** How many parents a split draws at a time. Default: a third of them, and at least 2. */
  readonly featuresPerSplit?: number;
  /** The fewest rows in a leaf, each counted by its weight over the mean weight. Default: 5. */
  readonly leafSize?: number;
  /** The most splits from the root to a leaf. Default: 64. */
  readonly maxDepth?: number;
  /**
   * Whether to fit a smooth model that the groups share, and use the trees as far as they improve on it out of
   * sample. False gives a plain quantile regression forest for each group. Default: true.
   */
  readonly smooth?: boolean;
}

export type Settings = ForestOptions & FitContext & Pick<TrainingData, "strataAlike">;

export const MOST_TREES = 10_000;

export const forestOptionRules: OptionRules<ForestOptions> = {
  trees: is.whole(2, MOST_TREES),
  featuresPerSplit: is.whole(1),
  leafSize: is.whole(1),
  maxDepth: is.whole(1),
  smooth: is.boolean,
};
