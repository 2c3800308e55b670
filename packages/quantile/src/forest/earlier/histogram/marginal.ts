import { countBelow } from "@fair/core/internal";

/** The distribution of a target over all rows: a value holds the ranks from `below` to `upTo`, with lines between. */
export interface Marginal {
  readonly values: Float64Array;
  readonly below: Float64Array;
  readonly upTo: Float64Array;
}

export function marginalRank({ values, below, upTo }: Marginal, value: number): number {
  const at = countBelow(values, value);
  if (at === values.length) return 1;
  if (values[at] === value) return upTo[at];
  if (at === 0) return 0;
  return upTo[at - 1] + ((below[at] - upTo[at - 1]) * (value - values[at - 1])) / (values[at] - values[at - 1]);
}

export function marginalQuantile({ values, below, upTo }: Marginal, rank: number): number {
  const at = Math.min(countBelow(upTo, rank), values.length - 1);
  if (at === 0 || rank >= below[at]) return values[at];
  return values[at - 1] + ((values[at] - values[at - 1]) * (rank - upTo[at - 1])) / (below[at] - upTo[at - 1]);
}
