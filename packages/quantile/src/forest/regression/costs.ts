// The evidence, in natural logarithms of likelihood, that a part must bring when it is one of several that are tried.
import { log } from "../../portable-math.js";

/** That of a difference between strata that otherwise look alike: 3.4 standard errors. */
export const UNLIKELY_COST = 4;

/** An error in a shared part mostly cancels between a person and their twin, so it is let in easily. */
export function sharedCost(tried: number): number {
  return 1 + 0.75 * log(Math.max(1, tried));
}

/**
 * A false difference between strata moves people for no reason. Fine differences are likely where there are plain
 * ones, and all but ruled out where the strata look alike.
 */
export function contrastCost(tried: number, differ: boolean): number {
  return (differ ? 0.5 : UNLIKELY_COST) + log(Math.max(1, tried));
}
