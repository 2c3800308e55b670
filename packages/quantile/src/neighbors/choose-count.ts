// Chooses the neighbor count by the pinball loss of sampled rows, each left out with its cluster.
import { keyedUniform } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import type { FitContext } from "../learner.js";
import type { Neighborhoods, Reference } from "./neighborhoods.js";

const LEVELS = [0.15, 0.5, 0.85];
const COUNTS = [10, 20, 40, 80, 160, 320, 640];
const MOST_TRIAL_ROWS = 500;
/** A larger count within this share of the least loss wins: it gives finer ranks and surer tails. */
const NEAR_BEST = 0.005;

export async function chooseCount(
  reference: Reference,
  neighborhoods: Neighborhoods,
  context: FitContext,
): Promise<number> {
  const { columns, y, weights, clusters } = reference;
  const counts = COUNTS.filter((count) => count <= y.length);
  if (counts.length === 0 || columns.length === 0) return y.length;
  const losses = new Float64Array(counts.length);
  const total = Math.min(y.length, MOST_TRIAL_ROWS);
  for (let trial = 0; trial < total; trial++) {
    if (trial % 100 === 0) await checkpoint(context.signal);
    const row = Math.floor(((trial + keyedUniform(context.seed, trial)) * y.length) / total);
    neighborhoods.around(columns, row, counts, clusters[row]).forEach((distribution, k) => {
      for (const level of LEVELS) {
        const error = y[row] - distribution.stepQuantile(level);
        losses[k] += weights[row] * error * (error > 0 ? level : level - 1);
      }
    });
  }
  context.onProgress?.({ stage: "Choosing the number of neighbors", done: total, total });
  const least = Math.min(...losses);
  return counts[losses.findLastIndex((loss) => loss <= least * (1 + NEAR_BEST))];
}
