// A tree splits on two numeric scores of the target's class. They differ from tree to tree, so that the
// forest as a whole responds to any change in the distribution, at the cost of a plain regression tree.
import type { Random } from "@fair/core";
import { sequence } from "../vectors.js";
import type { Plantation } from "./tree.js";

/** A mean is shrunk as if this many rows at the overall mean had joined it. */
const PRIOR_ROWS = 5;
/** Random scores are enough to tell this many classes apart. */
const FEW_CLASSES = 8;
const MOST_AVERAGED_ROWS = 4000;

function standardize(scores: Float64Array, totals: Float64Array, spread = 1): Float64Array {
  let weight = 0;
  let first = 0;
  let second = 0;
  for (let c = 0; c < scores.length; c++) {
    weight += totals[c];
    first += totals[c] * scores[c];
    second += totals[c] * scores[c] * scores[c];
  }
  const mean = first / weight;
  const variance = second / weight - mean * mean;
  return scores.map((score) => (variance > 1e-12 ? (spread * (score - mean)) / Math.sqrt(variance) : 0));
}

/** The rank, which follows location, and membership of a random band of ranks, which follows spread and spikes. */
function orderedScores(totals: Float64Array, random: Random): Float64Array[] {
  let below = 0;
  const ranks = totals.map((total) => {
    below += total;
    return below - total / 2;
  });
  const from = random.uniform() * 0.5 * below;
  const to = from + (0.3 + 0.4 * random.uniform()) * below;
  const band = ranks.map((rank) => (rank > from && rank < to ? 1 : 0));
  return [standardize(ranks, totals), standardize(band, totals, 0.7)];
}

/** Adds each row's weight and weighted score to the pair of sums of its slot for each of the given parents. */
function sumBySlot(
  { slots, binnings, classes, weights }: Plantation,
  rows: Int32Array,
  parents: Int32Array,
  scores: Float64Array,
  sums: Float64Array,
): void {
  const width = binnings.length;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const weight = weights[row];
    const score = weight * scores[classes[row]];
    for (let k = 0; k < parents.length; k++) {
      const at = 2 * slots[row * width + parents[k]];
      sums[at] += weight;
      sums[at + 1] += score;
    }
  }
}

/** For each slot of the given parents, the shrunk mean score of its rows. */
export function slotMeans(
  plantation: Plantation,
  rows: Int32Array,
  parents: Int32Array,
  slotCount: number,
  scores: Float64Array,
): Float64Array {
  const sums = new Float64Array(2 * slotCount);
  sumBySlot(plantation, rows, parents, scores, sums);
  const means = new Float64Array(slotCount);
  for (let slot = 0; slot < slotCount; slot++) means[slot] = sums[2 * slot + 1] / (sums[2 * slot] + PRIOR_ROWS);
  return means;
}

/** For each class, the weighted sum over its rows of the means of their slots. */
function sumByClass(plantation: Plantation, rows: Int32Array, means: Float64Array): Float64Array {
  const { slots, binnings, classes, weights } = plantation;
  const width = binnings.length;
  const sums = new Float64Array(plantation.classCount);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    let total = 0;
    for (let at = row * width, end = at + width; at < end; at++) total += means[slots[at]];
    sums[classes[row]] += weights[row] * total;
  }
  return sums;
}

function everyNth(rows: Int32Array, stride: number): Int32Array {
  const some = new Int32Array(Math.ceil(rows.length / stride));
  for (let i = 0; i < some.length; i++) some[i] = rows[i * stride];
  return some;
}

/** One round of reciprocal averaging turns random scores towards the contrasts that the parents can predict. */
function nominalScores(plantation: Plantation, rows: Int32Array, totals: Float64Array, random: Random): Float64Array {
  const { binnings } = plantation;
  const start = standardize(
    totals.map(() => random.uniform()),
    totals,
  );
  if (totals.length <= FEW_CLASSES || rows.length === 0) return start;
  const some = everyNth(rows, Math.ceil(rows.length / MOST_AVERAGED_ROWS));
  const slotCount = binnings.reduce((total, { size }) => total + size, 0);
  const means = slotMeans(plantation, some, sequence(binnings.length), slotCount, start);
  const averaged = sumByClass(plantation, rows, means).map((total, c) => total / (totals[c] + PRIOR_ROWS));
  const size = averaged.reduce((most, score) => Math.max(most, Math.abs(score)), 1e-300);
  return standardize(
    averaged.map((score) => score / size),
    totals,
  );
}

function classTotals({ classes, classCount, weights }: Plantation, rows: Int32Array): Float64Array {
  const totals = new Float64Array(classCount);
  for (let i = 0; i < rows.length; i++) totals[classes[rows[i]]] += weights[rows[i]];
  return totals;
}

/** Two scores for each class, from the rows that a tree may see. */
export function classScores(plantation: Plantation, rows: Int32Array, random: Random): Float64Array[] {
  const totals = classTotals(plantation, rows);
  if (plantation.ordered) return orderedScores(totals, random);
  return [nominalScores(plantation, rows, totals, random), nominalScores(plantation, rows, totals, random)];
}
