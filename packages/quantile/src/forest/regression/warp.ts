import { exp, log } from "../../portable-math.js";
import { clamp } from "../search.js";

/** Standardized values stay within this bound, so that their products are finite. */
const FARTHEST = 1e12;

/**
 * Standardizes a value and, with a positive `bend`, takes a shifted logarithm. Below `origin` it is straight, so
 * it is defined everywhere; and it is stated in the data's own units, so rescaling the data changes nothing.
 */
export interface Warp {
  readonly origin: number;
  readonly unit: number;
  readonly bend: number;
}

export function warp({ origin, unit, bend }: Warp, value: number): number {
  const standard = clamp((value - origin) / unit, -FARTHEST, FARTHEST);
  return bend > 0 && standard > 0 ? log(1 + bend * standard) / bend : standard;
}

export function unwarp({ origin, unit, bend }: Warp, warped: number): number {
  const standard = bend > 0 && warped > 0 ? (exp(bend * warped) - 1) / bend : warped;
  return origin + unit * clamp(standard, -FARTHEST, FARTHEST);
}

export function quantileOf(sorted: Float64Array, level: number): number {
  return sorted[Math.min(sorted.length - 1, Math.floor(level * sorted.length))];
}

/** Centers on the median and scales by a spread that outliers do not move. The unit is 0 for a constant. */
export function straightWarp(sorted: Float64Array): Warp {
  const spread = (quantileOf(sorted, 0.95) - quantileOf(sorted, 0.05)) / 3.3;
  return { origin: quantileOf(sorted, 0.5), unit: spread || sorted[sorted.length - 1] - sorted[0], bend: 0 };
}

/** The logarithm that makes values with a long right tail symmetric, or undefined when they have none. */
export function symmetrizingWarp(sorted: Float64Array): Warp | undefined {
  const [low, middle, high] = [0.05, 0.5, 0.95].map((level) => quantileOf(sorted, level) - sorted[0]);
  if (!(middle > low && high - middle > 2.1 * (middle - low))) return undefined;
  const [lower, upper] = [low / middle, high / middle];
  const shift = (1 - lower * upper) / (lower + upper - 2);
  return { origin: sorted[0], unit: middle, bend: 1 / Math.max(shift, 0.02) };
}
