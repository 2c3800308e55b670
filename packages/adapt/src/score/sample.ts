import { countAtMost, countBelow } from "@fair/core/internal";
import type { Reference } from "./people.js";

/** Weighted values in rising order, with the row that each came from. */
export interface Sample {
  readonly values: Float64Array;
  readonly rows: Int32Array;
  /** The share of the weight before each value, and then 1. */
  readonly before: Float64Array;
}

export function sampleOf(values: ArrayLike<number>, rows: ArrayLike<number>, weights: Float64Array): Sample {
  const order = Int32Array.from(rows, (_, i) => i).sort((a, b) => values[a] - values[b]);
  const sums = new Float64Array(order.length + 1);
  for (const [place, i] of order.entries()) sums[place + 1] = sums[place] + weights[rows[i]];
  return {
    values: Float64Array.from(order, (i) => values[i]),
    rows: order.map((i) => rows[i]),
    before: sums.map((sum) => sum / sums[order.length]),
  };
}

/** The same for some rows of a column. */
export function sampleAmong(
  column: ArrayLike<number>,
  { rows, weights }: Pick<Reference, "weights"> & { readonly rows: ArrayLike<number> },
): Sample {
  return sampleOf(
    Float64Array.from(rows, (row) => column[row]),
    rows,
    weights,
  );
}

/** The place of the value that has this share of the weight before it. */
export function placeAt({ before, values }: Sample, share: number): number {
  return Math.min(countAtMost(before, share), values.length) - 1;
}

/** Whether enough people have the value at this place for it to be saved. */
export function isCommon({ values, rows }: Sample, place: number, group: Reference): boolean {
  return group.hasPeople(rows, countBelow(values, values[place]), countAtMost(values, values[place]));
}

/** The shares of the weight that are below a value, and at or below it. */
export function sharesAround({ values, before }: Sample, value: number): [number, number] {
  return [before[countBelow(values, value)], before[countAtMost(values, value)]];
}

/** The most by which the shares of two samples that pass a threshold differ, at any threshold. */
export function largestDifference(first: Sample, second: Sample): number {
  let largest = 0;
  for (const { values } of [first, second]) {
    for (const value of values)
      largest = Math.max(largest, Math.abs(sharesAround(first, value)[1] - sharesAround(second, value)[1]));
  }
  return largest;
}
