import { countAtMost } from "@fair/core/internal";
import { mean, standardDeviation } from "../intervals.js";
import type { JaccardPoint } from "../results.js";
import type { Pair } from "./pairs.js";

/** `a` and `b` hold the number of thresholds that each person reaches, so one pass serves all thresholds. */
function similarities(a: Uint16Array, b: Uint16Array, weights: Float64Array, thresholdCount: number): Float64Array {
  const both = new Float64Array(thresholdCount + 1);
  const either = new Float64Array(thresholdCount + 1);
  for (let person = 0; person < weights.length; person++) {
    both[Math.min(a[person], b[person])] += weights[person];
    either[Math.max(a[person], b[person])] += weights[person];
  }
  for (let k = thresholdCount - 1; k > 0; k--) {
    both[k] += both[k + 1];
    either[k] += either[k + 1];
  }
  return either.map((union, k) => (union > 0 ? Math.min(1, both[k] / union) : 1)).subarray(1);
}

export function jaccardCurve(
  replicates: readonly Float64Array[],
  pairs: readonly Pair[],
  weights: Float64Array,
  ascending: readonly number[],
): JaccardPoint[] {
  const reached = replicates.map((scores) =>
    new Uint16Array(scores.length).map((_, i) => countAtMost(ascending, scores[i])),
  );
  const curves = pairs.map(([a, b]) => similarities(reached[a], reached[b], weights, ascending.length));
  return ascending.map((threshold, k) => {
    const values = curves.map((curve) => curve[k]);
    return { threshold, mean: mean(values), sd: standardDeviation(values) };
  });
}
