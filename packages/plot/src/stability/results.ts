// The stability measures of @fair/metrics, as far as this package reads them.

/** How much one group's scores vary between replicates. */
export interface GroupStability {
  /** The group. */
  readonly label: string;
  /** The similarity of two replicates' positive decisions, by threshold. */
  readonly jaccard: readonly { readonly threshold: number; readonly mean: number; readonly sd: number }[];
  /** For pairs of people: the share of replicates that keep their order. */
  readonly orderKept: { readonly values: ArrayLike<number> };
  /** For pairs of replicates: the share of pairs of people that they put in opposite orders. */
  readonly inversions: { readonly values: ArrayLike<number> };
  /** For each person: the width of the interval of their scores. */
  readonly intervalWidth: { readonly values: ArrayLike<number> };
}

/** How much scores vary between bootstrap replicates. */
export interface StabilityResult {
  /** The number of replicates. */
  readonly replicates: number;
  /** The level of each person's interval. */
  readonly level: number;
  /** Everyone together, drawn when there are no groups. */
  readonly overall: GroupStability;
  /** Each group. */
  readonly groups: readonly GroupStability[];
  /** Each person's scores across replicates, in row order. */
  readonly people: readonly {
    /** The median. */
    readonly median: number;
    /** The central interval. */
    readonly interval: readonly [number, number];
    /** The lowest and the highest score. */
    readonly range: readonly [number, number];
  }[];
}
