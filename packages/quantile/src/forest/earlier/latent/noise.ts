import { extrapolate } from "../../../numeric/interpolate.js";
import { normalCdf, normalQuantile } from "../../../numeric/normal.js";
import { logistic, logit } from "../../../portable-math.js";
import { clamp } from "../search.js";

/** Beyond these log odds, a probability is 0 or 1 to a double. */
const FARTHEST_ODDS = 40;

/** A distribution function as a broken line from values to log odds, which can be inverted exactly. */
export interface NoiseTable {
  readonly values: Float64Array;
  readonly logOdds: Float64Array;
}

/** The probability of noise up to a value. Without a table, the noise is standard normal. */
export function noiseCdf(table: NoiseTable | undefined, value: number): number {
  return table ? logistic(extrapolate(table.values, table.logOdds, value)) : normalCdf(value);
}

export function noiseQuantile(table: NoiseTable | undefined, level: number): number {
  return table
    ? extrapolate(table.logOdds, table.values, clamp(logit(level), -FARTHEST_ODDS, FARTHEST_ODDS))
    : normalQuantile(level);
}
