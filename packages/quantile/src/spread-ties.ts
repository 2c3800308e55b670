// Jittering for quantile regression on counts (Machado and Santos Silva 2005).
import { keyedUniform } from "@fair/core";
import type { TrainingData } from "./learner.js";

const GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

/**
 * A whole-number target with each value spread evenly over the unit interval around it. A smooth model of the result
 * gives every value its share between the midpoints, which quantiles at a few levels of the raw steps cannot.
 * Any other target is returned as it is.
 */
export function spreadTies({ y, target }: TrainingData, seed: number): Float64Array {
  if ((target?.kind ?? "continuous") === "continuous" || y.every((value) => value === y[0])) return y;
  const offsets = new Map<number, number>();
  return y.map((value) => {
    // Golden-ratio steps fill the interval far more evenly than independent draws.
    const offset = ((offsets.get(value) ?? keyedUniform(seed, offsets.size)) + GOLDEN_FRACTION) % 1;
    offsets.set(value, offset);
    return value + offset - 0.5;
  });
}
