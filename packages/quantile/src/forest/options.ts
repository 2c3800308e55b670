import { is, type OptionRules } from "@fair/core/internal";
import type { FitContext, TrainingData } from "../learner.js";

/** Options of the forest. The defaults suit most data. */
export interface ForestOptions {
  /** The number of trees in a forest, and the most that boosting adds. Default: 24 to 64, falling with the rows; 100. */
  readonly trees?: number;
  /** How many parents a split draws at a time. Default: half of them and at least 2; all in boosting. */
  readonly featuresPerSplit?: number;
  /** The fewest rows in a leaf, by weight over the mean weight. Boosting shrinks a leaf by as many. Default: 5; 40. */
  readonly leafSize?: number;
  /** The most splits from the root to a leaf. Default: 64; 4 in boosting, which is also its limit. */
  readonly maxDepth?: number;
  /**
   * Whether the groups share one model, with trees as far as they improve on it out of sample. False gives
   * Meinshausen's quantile regression forest for each group. Default: true.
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
