// Saved models depend on these functions: they must never change.
import { exp, log } from "../../portable-math.js";
import { clamp, isSmallWhole, SMALL_WHOLES } from "./search.js";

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

/** Every value in units, with 0 for a missing one. Only a logarithm costs enough to be worth keeping. */
export function allInUnits(ruler: Ruler, values: Float64Array): Float64Array {
  const units = new Float64Array(values.length);
  const known = ruler.bend > 0 && values.length > SMALL_WHOLES ? new Float64Array(SMALL_WHOLES) : undefined;
  for (let row = 0; row < units.length; row++) {
    const value = values[row];
    const isKept = known !== undefined && isSmallWhole(value);
    units[row] = (isKept ? known[value | 0] : 0) || toUnits(ruler, value) || 0;
    if (isKept) known[value | 0] = units[row];
  }
  return units;
}

export function fromUnits({ origin, unit, bend }: Ruler, units: number): number {
  const standard = bend > 0 && units > 0 ? (exp(bend * units) - 1) / bend : units;
  return origin + unit * clamp(standard, -FARTHEST, FARTHEST);
}
