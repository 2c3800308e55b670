import type { Column } from "@fair/core";
import { takeValues } from "@fair/quantile/internal";

/** Weighted points, held by coordinate. There is at least one coordinate, and no value is missing. */
export interface Sample {
  readonly columns: readonly Column[];
  readonly weights: Float64Array;
}

/** A sample's distinct points of positive weight, in sorted order, so that no result depends on the order of rows. */
export interface DistinctPoints extends Sample {
  /** For each point as it was given, the distinct point that stands for it; -1 if its weight is 0. */
  readonly indexOf: Int32Array;
}

/** Orders point i of `left` and point j of `right` by the first coordinate in which they differ. */
export function comparePoints(left: readonly Column[], i: number, right: readonly Column[], j: number): number {
  for (let k = 0; k < left.length; k++) {
    const gap = left[k].values[i] - right[k].values[j];
    if (gap !== 0) return gap;
  }
  return 0;
}

export function takePoints(columns: readonly Column[], rows: ArrayLike<number>): Column[] {
  return columns.map(({ name, kind, levels, values }) => ({ name, kind, levels, values: takeValues(values, rows) }));
}

export function pointAt(columns: readonly Column[], index: number): number[] {
  return columns.map(({ values }) => values[index]);
}

export function mergeDuplicates({ columns, weights }: Sample): DistinctPoints {
  const order = Array.from(weights.keys()).filter((row) => weights[row] > 0);
  order.sort((a, b) => comparePoints(columns, a, columns, b));
  const indexOf = new Int32Array(weights.length).fill(-1);
  const firsts: number[] = [];
  const merged: number[] = [];
  for (const [place, row] of order.entries()) {
    if (place === 0 || comparePoints(columns, row, columns, order[place - 1]) !== 0) {
      firsts.push(row);
      merged.push(0);
    }
    indexOf[row] = firsts.length - 1;
    merged[firsts.length - 1] += weights[row];
  }
  return { columns: takePoints(columns, firsts), weights: Float64Array.from(merged), indexOf };
}
