// The evidence, in natural logarithms of likelihood, that a part must bring when it is one of several that are tried.
import { log } from "../../portable-math.js";

/** An error in a shared part mostly cancels between a person and their twin, so it is let in easily. */
export function sharedCost(tried: number): number {
  return 0.5 + 0.75 * log(Math.max(1, tried));
}

/** A false difference between strata moves people for no reason. At this cost, about one search in thirty finds one. */
export function contrastCost(tried: number): number {
  return 1.5 + log(Math.max(1, tried));
}
