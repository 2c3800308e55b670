// Rows and samples are built field by field: a spread makes a new hidden class, for which hot code is compiled anew.
import { type Column, keyedUniform } from "@fair/core";
import { takeValues } from "../features.js";
import type { Features, TrainingData } from "../learner.js";
import { dot, scaled, sequence, sortByKey, sum } from "./vectors.js";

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

/** Rows to learn from. */
export interface Sample extends Rows {
  readonly strataCount: number;
  readonly y: Float64Array;
  /** They sum to the effective number of independent rows, so that tests of significance hold their level. */
  readonly weights: Float64Array;
  readonly clusters: Int32Array;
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

/** Each cluster's weight, and perhaps some zeros. */
function clusterTotals(clusters: Int32Array, weights: Float64Array): Float64Array {
  const totals = new Float64Array(clusters.length);
  let runs = 0;
  for (let i = 0; i < clusters.length; i++) {
    if (i > 0 && clusters[i] < clusters[i - 1]) return scatteredTotals(clusters, weights);
    runs += Number(i === 0 || clusters[i] > clusters[i - 1]);
    totals[runs - 1] += weights[i];
  }
  return totals;
}

function scatteredTotals(clusters: Int32Array, weights: Float64Array): Float64Array {
  const totals = new Map<number, number>();
  for (let i = 0; i < clusters.length; i++) totals.set(clusters[i], (totals.get(clusters[i]) ?? 0) + weights[i]);
  return Float64Array.from(totals.values());
}

/** Scales weights to Kish's effective sample size, counting the copies in a cluster as one heavy row. */
function effectiveWeights({ y, weights, clusters }: TrainingData): Float64Array {
  const largest = weights?.reduce((most, weight) => Math.max(most, weight), 0) ?? 1;
  const relative = weights?.map((weight) => Math.max(weight / largest, 1e-12)) ?? new Float64Array(y.length).fill(1);
  const totals = clusters ? clusterTotals(clusters, relative) : relative;
  const factor = sum(relative) / dot(totals, totals);
  return scaled(relative, factor);
}

export function toSample(data: TrainingData, seed: number): Sample {
  const clusters = data.clusters ?? sequence(data.y.length);
  const { count, columns, strata, folds } = toRows({ ...data.x, leaveOut: clusters }, seed);
  const strataCount = 1 + strata.reduce((most, stratum) => Math.max(most, stratum), 0);
  return { count, columns, strata, folds, strataCount, y: data.y, weights: effectiveWeights(data), clusters };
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

export function takeSample(sample: Sample, rows: Int32Array): Sample {
  const { count, columns, strata, folds } = takeRows(sample, rows);
  return {
    count,
    columns,
    strata,
    folds,
    strataCount: sample.strataCount,
    y: takeValues(sample.y, rows),
    weights: takeValues(sample.weights, rows),
    clusters: takeValues(sample.clusters, rows),
  };
}

/** The row indices of each stratum. */
export function rowsByStratum({ strata, strataCount }: Sample): Int32Array[] {
  const { order, starts } = sortByKey(strata, strataCount);
  return Array.from({ length: strataCount }, (_, stratum) => order.subarray(starts[stratum], starts[stratum + 1]));
}

/** About `most` rows, drawn by cluster. Large strata give up rows first, so that small ones stay whole. */
export function thin(sample: Sample, most: number, seed: number): Sample {
  if (sample.count <= most) return sample;
  const sizes = rowsByStratum(sample).map((rows) => rows.length);
  let room = most;
  let cap = most;
  for (const [rank, size] of sizes.toSorted((a, b) => a - b).entries()) {
    cap = room / (sizes.length - rank);
    if (size > cap) break;
    room -= size;
  }
  const kept = sequence(sample.count).filter(
    (i) => keyedUniform(seed + 1, sample.clusters[i]) * sizes[sample.strata[i]] < cap,
  );
  return kept.length > 0 ? takeSample(sample, kept) : sample;
}
