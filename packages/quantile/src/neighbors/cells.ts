// Rows with the same inputs form one cell, so that a search costs no more when thousands of rows are tied.
import type { Column } from "@fair/core";
import { takeValues } from "../take.js";

/** The training rows that a neighbors model keeps. */
export interface TrainingRows {
  readonly columns: readonly Column[];
  readonly y: Float64Array;
  readonly weights: Float64Array;
  readonly clusters: Int32Array;
}

/** The training rows, sorted by cell and within each cell by target. A position is an index into that order. */
export interface Cells {
  /** One row per cell. */
  readonly columns: readonly Column[];
  /** Cell c holds the positions from `starts[c]` up to `starts[c + 1]`. */
  readonly starts: Int32Array;
  readonly y: Float64Array;
  /** The total weight before each position. */
  readonly weightBefore: Float64Array;
  /** Each cluster's positions, in increasing order. */
  readonly positionsOf: ReadonlyMap<number, readonly number[]>;
  /** The distinct values of the target, in increasing order. */
  readonly values: Float64Array;
  /** The values that more than one cluster has. */
  readonly tied: ReadonlySet<number>;
}

/** Orders numbers with NaN last. */
export function compareValues(a: number, b: number): number {
  return a - b || Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

export function groupIntoCells({ columns, y, weights, clusters }: TrainingRows): Cells {
  const compareInputs = (i: number, j: number): number => {
    for (const { values } of columns) {
      const order = compareValues(values[i], values[j]);
      if (order !== 0) return order;
    }
    return 0;
  };
  const order = Array.from(y.keys()).sort((i, j) => compareInputs(i, j) || y[i] - y[j]);
  const starts: number[] = [];
  const weightBefore = new Float64Array(y.length + 1);
  const positionsOf = new Map<number, number[]>();
  const firstClusterWith = new Map<number, number>();
  const tied = new Set<number>();
  order.forEach((row, position) => {
    if (position === 0 || compareInputs(order[position - 1], row) !== 0) starts.push(position);
    weightBefore[position + 1] = weightBefore[position] + weights[row];
    const cluster = clusters[row];
    if (!positionsOf.get(cluster)?.push(position)) positionsOf.set(cluster, [position]);
    if (!firstClusterWith.has(y[row])) firstClusterWith.set(y[row], cluster);
    else if (firstClusterWith.get(y[row]) !== cluster) tied.add(y[row]);
  });
  const firstRows = starts.map((position) => order[position]);
  return {
    columns: columns.map((column) => ({ ...column, values: takeValues(column.values, firstRows) })),
    starts: Int32Array.from([...starts, y.length]),
    y: takeValues(y, order),
    weightBefore,
    positionsOf,
    values: Float64Array.from(firstClusterWith.keys()).sort(),
    tied,
  };
}
