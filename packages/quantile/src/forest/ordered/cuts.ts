// An ordered target is read on a hidden scale. Each knot has two cuts there: a tied value holds all between its own
// two, and other values lie on the straight line from one knot's upper cut to the next knot's lower.
import { countBelow } from "@fair/core/internal";

/** Where a cut lies that nobody is beyond. */
export const FAR = 1e9;

export interface Ruler {
  readonly knots: Float64Array;
  readonly cuts: Float64Array;
  /** Below the first knot and above the last: how far values run in one hidden unit. */
  readonly reaches: Float64Array;
}

/** The top of a value's place on the hidden scale. */
export function toHidden({ knots, cuts, reaches }: Ruler, value: number): number {
  const k = countBelow(knots, value);
  if (k === knots.length) return cuts[2 * k - 1] + (value - knots[k - 1]) / reaches[1];
  if (knots[k] === value) return cuts[2 * k + 1];
  if (k === 0) return cuts[0] + (value - knots[0]) / reaches[0];
  return cuts[2 * k - 1] + ((value - knots[k - 1]) / (knots[k] - knots[k - 1])) * (cuts[2 * k] - cuts[2 * k - 1]);
}

export function fromHidden({ knots, cuts, reaches }: Ruler, hidden: number): number {
  const code = countBelow(cuts, hidden);
  const k = code >> 1;
  if (code % 2) return knots[k];
  if (k === 0) return knots[0] + (hidden - cuts[0]) * reaches[0];
  if (k === knots.length) return knots[k - 1] + (hidden - cuts[code - 1]) * reaches[1];
  if (cuts[code] === FAR || cuts[code - 1] === -FAR) return knots[k - Number(cuts[code] === FAR)];
  return knots[k - 1] + ((hidden - cuts[code - 1]) / (cuts[code] - cuts[code - 1])) * (knots[k] - knots[k - 1]);
}
