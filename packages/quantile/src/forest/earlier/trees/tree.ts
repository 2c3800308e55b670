/** A split's test holds its threshold in this many low bits, and the index of its parent above them. */
export const THRESHOLD_BITS = 7;
/** The shares of a leaf's classes are whole numbers out of this. */
export const WHOLE_LEAF = 0xffff;
/** A class must fit in 16 bits. */
export const MOST_CLASSES = 0xffff;

/** One tree per root, grown on the same folds. Node r is root r. */
export interface Tree {
  /** Bit f is set when the tree has seen fold f. */
  readonly seen: number;
  /** For each nominal parent in turn, the position at which this tree puts each level. */
  readonly positions: Uint8Array;
  /**
   * Two numbers per node. A split has its test, and its left child, which the right child follows; positions up to
   * the threshold go left. A leaf has the bitwise complement of where it starts in `entries`, and where it ends.
   */
  readonly nodes: Int32Array;
  /** For each class in each leaf: the class in the high 16 bits, and its share in the low 16. */
  readonly entries: Int32Array;
}

/** A forest whose leaves are histograms over classes: the levels of a nominal target, or bins of an ordered one. */
export interface Ensemble {
  readonly binnings: readonly Binning[];
  /** The number of strata, or 1 when they share their trees. */
  readonly roots: number;
  readonly trees: readonly Tree[];
}

/** How one parent's values become small whole numbers. */
export interface Binning {
  /** The largest value of each bin but the last. Absent for a nominal parent, whose levels are its bins. */
  readonly cuts?: Float64Array;
  /** The number of bins. */
  readonly size: number;
  /** The bin of a missing value. */
  readonly missing: number;
}
