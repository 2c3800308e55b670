// Rows and samples are built field by field: a spread makes a new hidden class, for which hot code is compiled anew.
import { type Column, keyedUniform } from "@fair/core";
import type { Features } from "../../learner.js";
import { takeValues } from "../../take.js";

/** Clusters are dealt into this many folds, and each part of a model knows the folds that it has seen. */
export const FOLDS = 16;
/** The fold of a row that was not trained on. */
export const NEW_ROW: number = FOLDS;

/** Rows to answer for. */
export interface Rows {
  readonly count: number;
  readonly columns: readonly Pick<Column, "kind" | "levels" | "values">[];
  readonly strata: Int32Array;
  readonly folds: Int32Array;
}

function foldsOf(clusters: Int32Array, seed: number): Int32Array {
  const folds = new Int32Array(clusters.length);
  for (let row = 0; row < folds.length; row++) folds[row] = Math.floor(keyedUniform(seed, clusters[row]) * FOLDS);
  return folds;
}

export function toRows(x: Features, seed: number): Rows {
  return {
    count: x.rowCount,
    columns: x.columns.map(({ kind, levels, values }) => ({ kind, levels, values })),
    strata: x.strata ?? new Int32Array(x.rowCount),
    folds: x.leaveOut ? foldsOf(x.leaveOut, seed) : new Int32Array(x.rowCount).fill(NEW_ROW),
  };
}

/** The same rows, all in stratum 0. */
export function pool({ count, columns, folds }: Rows): Rows {
  return { count, columns, strata: new Int32Array(count), folds };
}

export function takeRows({ columns, strata, folds }: Rows, rows: ArrayLike<number>): Rows {
  return {
    count: rows.length,
    columns: columns.map(({ kind, levels, values }) => ({ kind, levels, values: takeValues(values, rows) })),
    strata: takeValues(strata, rows),
    folds: takeValues(folds, rows),
  };
}
