// Within a cell of the target, only the location can follow the leaves. That matters where the parents all but set a value.
import { runKernel } from "../../kernels/kernels.js";
import { belief, COSTS, evidenceOf } from "../evidence.js";
import type { Sample } from "../sample.js";
import type { Grown } from "../trees/grow.js";
import { addScaled, dot, scaled, sum, sumSquares, times } from "../vectors.js";
import type { Working } from "./scores.js";

/** A leaf's mean is shrunk as if this many rows at 0 had joined it. */
const PRIOR_ROWS = 10;
/** All leaves together may be stretched back this far. */
const MOST_WEIGHT = 2;

/** Moves the locations by the leaves' mean residuals, as far as that helps out of sample. Returns each leaf's shift. */
export function shiftByLeaves(
  locations: Float64Array,
  { residuals, weights }: Working,
  { rows, ranges }: Grown,
  sample: Sample,
): Float64Array | undefined {
  const { means, guesses } = runKernel("meanByLeaf", {
    means: [Float64Array, ranges.length / 4],
    guesses: [Float64Array, sample.count],
    rows,
    ranges,
    residuals,
    weights,
    prior: (PRIOR_ROWS * sum(weights)) / sum(sample.weights),
  });
  const [cross, size] = [dot(times(guesses, weights), residuals), sumSquares(weights, guesses)];
  const weight = belief(evidenceOf((cross * cross) / size) - COSTS.shared) * Math.min(MOST_WEIGHT, cross / size);
  if (!(weight > 0)) return undefined;
  addScaled(locations, weight, guesses);
  return scaled(means, weight);
}

/** For each of `count` rows, the mean of its leaves' values. */
export function meanOver(leaves: Int32Array, count: number, values: ArrayLike<number>): Float64Array {
  const used = (leaves.length / count) | 0;
  const means = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    let total = 0;
    for (let at = row * used; at < (row + 1) * used; at++) total += values[leaves[at]];
    means[row] = total / used;
  }
  return means;
}
