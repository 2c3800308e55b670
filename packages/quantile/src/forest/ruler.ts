// Saved models depend on these functions: they must never change.
import { exp, log } from "../portable-math.js";
import { clamp } from "./search.js";

/** Standardized values stay within this bound, so that their products are finite. */
const FARTHEST = 1e12;

/**
 * Standardizes a value and, with a positive `bend`, takes a shifted logarithm. Below `origin` it is straight, so
 * it is defined everywhere; and it is stated in the data's own units, so rescaling the data changes nothing.
 */
export interface Ruler {
  readonly origin: number;
  readonly unit: number;
  readonly bend: number;
}

export function toUnits({ origin, unit, bend }: Ruler, value: number): number {
  const standard = clamp((value - origin) / unit, -FARTHEST, FARTHEST);
  return bend > 0 && standard > 0 ? log(1 + bend * standard) / bend : standard;
}

export function fromUnits({ origin, unit, bend }: Ruler, units: number): number {
  const standard = bend > 0 && units > 0 ? (exp(bend * units) - 1) / bend : units;
  return origin + unit * clamp(standard, -FARTHEST, FARTHEST);
}
