import { is, type OptionRules } from "@fair/core/internal";
import type { FitContext } from "../learner.js";

/** Options of the forest. The defaults suit most data. */
export interface ForestOptions {
  /** The number of trees, rounded up to an even one. Default: 32. */
  readonly trees?: number;
  /** How many parents a split draws at a time. Default: half of them and at least 2. */
  readonly featuresPerSplit?: number;
  /** The fewest rows in a leaf, by weight over the mean weight. Default: 5. */
  readonly leafSize?: number;
  /** The most splits from the root to a leaf. Default: 64. */
  readonly maxDepth?: number;
  /**
   * Whether the groups share a regression, which trees correct as far as that helps out of sample. False leaves
   * everything to the trees, with each group's own rows in their leaves. Default: true.
   */
  readonly smooth?: boolean;
}

export type Settings = ForestOptions & FitContext;

export const MOST_TREES = 10_000;

export const forestOptionRules: OptionRules<ForestOptions> = {
  trees: is.whole(2, MOST_TREES),
  featuresPerSplit: is.whole(1),
  leafSize: is.whole(1),
  maxDepth: is.whole(1),
  smooth: is.boolean,
};
