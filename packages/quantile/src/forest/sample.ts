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

function foldsOf(clusters: Int32Array, seed: number): Int32Array {
  return clusters.map((cluster) => Math.floor(keyedUniform(seed, cluster) * FOLDS));
}

export function toRows(x: Features, seed: number): Rows {
  return {
    count: x.rowCount,
    columns: x.columns,
    strata: x.strata ?? new Int32Array(x.rowCount),
    folds: x.leaveOut ? foldsOf(x.leaveOut, seed) : new Int32Array(x.rowCount).fill(NEW_ROW),
  };
}

/** Scales weights to Kish's effective sample size, counting the copies in a cluster as one heavy row. */
function effectiveWeights({ y, weights, clusters }: TrainingData): Float64Array {
  const largest = weights?.reduce((most, weight) => Math.max(most, weight), 0) ?? 1;
  const relative = weights?.map((weight) => Math.max(weight / largest, 1e-12)) ?? new Float64Array(y.length).fill(1);
  const totals = new Map<number, number>();
  clusters?.forEach((cluster, i) => void totals.set(cluster, (totals.get(cluster) ?? 0) + relative[i]));
  let squares = 0;
  for (const total of clusters ? totals.values() : relative) squares += total * total;
  const factor = sum(relative) / squares;
  return relative.map((weight) => weight * factor);
}

export function toSample(data: TrainingData, seed: number): Sample {
  const clusters = data.clusters ?? sequence(data.y.length);
  const rows = toRows({ ...data.x, leaveOut: clusters }, seed);
  const strataCount = 1 + rows.strata.reduce((most, stratum) => Math.max(most, stratum), 0);
  return { ...rows, strataCount, clusters, y: data.y, weights: effectiveWeights(data) };
}

export function takeSample(sample: Sample, rows: Int32Array): Sample {
  return {
    count: rows.length,
    columns: sample.columns.map((column) => ({ ...column, values: takeValues(column.values, rows) })),
    strata: takeValues(sample.strata, rows),
    folds: takeValues(sample.folds, rows),
    strataCount: sample.strataCount,
    y: takeValues(sample.y, rows),
    weights: takeValues(sample.weights, rows),
    clusters: takeValues(sample.clusters, rows),
  };
}

/** The row indices of each stratum. */
export function rowsByStratum({ strata, strataCount }: Sample): Int32Array[] {
  const lists = Array.from({ length: strataCount }, (): number[] => []);
  for (let i = 0; i < strata.length; i++) lists[strata[i]].push(i);
  return lists.map((list) => Int32Array.from(list));
}

/** About `most` rows, drawn by cluster. Large strata give up rows first, so that small ones stay whole. */
export function thin(sample: Sample, most: number, seed: number): Sample {
  if (sample.count <= most) return sample;
  const sizes = new Float64Array(sample.strataCount);
  for (const stratum of sample.strata) sizes[stratum]++;
  let room = most;
  let cap = most;
  for (const [rank, size] of sizes.toSorted().entries()) {
    cap = room / (sizes.length - rank);
    if (size > cap) break;
    room -= size;
  }
  const kept = sequence(sample.count).filter(
    (i) => keyedUniform(seed + 1, sample.clusters[i]) * sizes[sample.strata[i]] < cap,
  );
  return kept.length > 0 ? takeSample(sample, kept) : sample;
}
