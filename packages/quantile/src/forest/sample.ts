// Rows and samples are built field by field: a spread makes a new hidden class, for which hot code is compiled anew.
import { type Column, keyedUniform } from "@fair/core";
import { takeValues } from "../features.js";
import type { Features, TrainingData } from "../learner.js";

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

export function sequence(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function scaled(values: Float64Array, factor: number): Float64Array {
  const multiples = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) multiples[i] = values[i] * factor;
  return multiples;
}

export function plus(a: Float64Array, b: Float64Array): Float64Array {
  const sums = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) sums[i] = a[i] + b[i];
  return sums;
}

export function minus(a: Float64Array, b: Float64Array): Float64Array {
  const differences = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) differences[i] = a[i] - b[i];
  return differences;
}

export function times(a: Float64Array, b: Float64Array): Float64Array {
  const products = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) products[i] = a[i] * b[i];
  return products;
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

/** Turns counts into running totals. */
export function accumulate(counts: Int32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}

/** Each key's count, one place after its own. */
function countKeys(keys: Int32Array, keyCount: number): Int32Array {
  const counts = new Int32Array(keyCount + 1);
  for (let row = 0; row < keys.length; row++) counts[keys[row] + 1]++;
  return counts;
}

function dealRows(keys: Int32Array, next: Int32Array): Int32Array {
  const order = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) order[next[keys[row]]++] = row;
  return order;
}

/** The rows in order of their keys, which are below `keyCount`, and where each key starts and the last one ends. */
export function sortByKey(keys: Int32Array, keyCount: number): { order: Int32Array; starts: Int32Array } {
  const starts = countKeys(keys, keyCount);
  accumulate(starts);
  return { order: dealRows(keys, starts.slice()), starts };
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
