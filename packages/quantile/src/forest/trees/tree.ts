import type { Binning } from "./bins.js";

/** A node with this in place of a parent's index is a leaf. */
export const LEAF = -1;

/** One tree per stratum, grown on the same folds. Node s is the root of stratum s. */
export interface Tree {
  /** Bit f is set when the tree has seen fold f. */
  readonly seen: number;
  /** For each nominal parent in turn, the position at which this tree puts each level. */
  readonly positions: Uint8Array;
  /** Per node: the parent that it splits on, or LEAF. */
  readonly parents: Int32Array;
  /** Per node: the last position that goes left. */
  readonly thresholds: Uint8Array;
  /** Per node: its left child, which the right child follows; or the number of the leaf. */
  readonly children: Int32Array;
  /** Where each leaf's histogram starts in `classes` and `shares`, and where the last one ends. */
  readonly starts: Int32Array;
  /** The classes that occur in each leaf. */
  readonly classes: Uint16Array;
  /** Each such class's share of its leaf. */
  readonly shares: Float32Array;
}

/** A forest whose leaves are histograms over classes: the levels of a nominal target, or bins of an ordered one. */
export interface Ensemble {
  readonly binnings: readonly Binning[];
  /** The number of strata, or 1 when they share their trees. */
  readonly roots: number;
  readonly trees: readonly Tree[];
}

/** All that growing a tree needs, in a form that can be sent to a worker. */
export interface Plantation {
  readonly binnings: readonly Binning[];
  readonly bins: Int32Array;
  readonly classes: Uint16Array;
  readonly classCount: number;
  readonly ordered: boolean;
  /** Their mean is 1. */
  readonly weights: Float64Array;
  readonly folds: Int32Array;
  /** The rows under each root. */
  readonly rootRows: readonly Int32Array[];
  readonly foldsPerTree: number;
  readonly featuresPerSplit: number;
  readonly leafSize: number;
  readonly maxDepth: number;
  /** The gain, in variances of the node, that a split of a small node must reach. */
  readonly leastGain: number;
  readonly seed: number;
}
