// A tree splits on two numeric scores of the target's class. They differ from tree to tree, so that the
// forest as a whole responds to any change in the distribution, at the cost of a plain regression tree.
import type { Random } from "@fair/core";
import type { Plantation } from "./tree.js";

/** A mean is shrunk as if this many rows at the overall mean had joined it. */
const PRIOR_ROWS = 5;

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

/** The shrunk mean score of the rows in each bin of one parent. */
export function binMeans(plantation: Plantation, rows: Int32Array, parent: number, scores: Float64Array): Float64Array {
  const { bins, binnings, classes, weights } = plantation;
  const sums = new Float64Array(binnings[parent].size);
  const totals = new Float64Array(sums.length).fill(PRIOR_ROWS);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const bin = bins[row * binnings.length + parent];
    sums[bin] += weights[row] * scores[classes[row]];
    totals[bin] += weights[row];
  }
  return sums.map((total, bin) => total / totals[bin]);
}

/** One round of reciprocal averaging turns random scores towards the contrasts that the parents can predict. */
function nominalScores(plantation: Plantation, rows: Int32Array, totals: Float64Array, random: Random): Float64Array {
  const { bins, binnings, classes, weights } = plantation;
  const start = standardize(
    totals.map(() => random.uniform()),
    totals,
  );
  if (totals.length <= 8) return start;
  const some = rows.length > 4000 ? rows.filter((_, i) => i % Math.ceil(rows.length / 4000) === 0) : rows;
  const sums = new Float64Array(totals.length);
  for (let parent = 0; parent < binnings.length; parent++) {
    const means = binMeans(plantation, some, parent, start);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      sums[classes[row]] += weights[row] * means[bins[row * binnings.length + parent]];
    }
  }
  const averaged = sums.map((total, c) => total / (totals[c] + PRIOR_ROWS));
  const size = averaged.reduce((most, score) => Math.max(most, Math.abs(score)), 1e-300);
  return standardize(
    averaged.map((score) => score / size),
    totals,
  );
}

/** Two scores for each class, from the rows that a tree may see. */
export function classScores(plantation: Plantation, rows: Int32Array, random: Random): Float64Array[] {
  const totals = new Float64Array(plantation.classCount);
  for (let i = 0; i < rows.length; i++) totals[plantation.classes[rows[i]]] += plantation.weights[rows[i]];
  if (plantation.ordered) return orderedScores(totals, random);
  return [nominalScores(plantation, rows, totals, random), nominalScores(plantation, rows, totals, random)];
}
