// Saved models depend on these functions: they must never change.
import { exp, log } from "../portable-math.js";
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

function standardize(values: Float64Array, origin: number, unit: number): Float64Array {
  const units = new Float64Array(values.length);
  for (let row = 0; row < units.length; row++) {
    const standard = (values[row] - origin) / unit;
    // Adding 0 turns −0 into 0.
    units[row] = Math.abs(standard) <= FARTHEST ? standard + 0 : Math.sign(standard) * FARTHEST || 0;
  }
  return units;
}

function takeLogarithms(units: Float64Array, values: Float64Array, bend: number): void {
  const known = values.length > SMALL_WHOLES ? new Float64Array(SMALL_WHOLES) : undefined;
  for (let row = 0; row < units.length; row++) {
    if (units[row] <= 0) continue;
    const isKept = known !== undefined && isSmallWhole(values[row]);
    units[row] = (isKept && known[values[row] | 0]) || log(1 + bend * units[row]) / bend;
    if (isKept) known[values[row] | 0] = units[row];
  }
}

/** `toUnits` of every value, with 0 for a missing one. */
export function allInUnits({ origin, unit, bend }: Ruler, values: Float64Array): Float64Array {
  const units = standardize(values, origin, unit);
  if (bend > 0) takeLogarithms(units, values, bend);
  return units;
}

export function fromUnits({ origin, unit, bend }: Ruler, units: number): number {
  const standard = bend > 0 && units > 0 ? (exp(bend * units) - 1) / bend : units;
  return origin + unit * clamp(standard, -FARTHEST, FARTHEST);
}
