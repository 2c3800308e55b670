// The last word on a twin's value, after its parents have theirs.
import { supportIn, type Validity } from "../mechanism/mechanism.js";
import { boundedSpan, pointOf } from "./bounds.js";
import { followedValue, isLine, type Pair } from "./dependence.js";
import { ANY_VALUE, nearestAllowed, spansBeside } from "./spans.js";
import { toValid } from "./support.js";

/** The valid value that a twin's parents determine in the group where it is looked up, or else NaN. */
export function determinedValue(validity: Validity, group: number, pair: Pair): number {
  const { dependence } = validity;
  if (!dependence || (dependence.group ?? group) !== group) return Number.NaN;
  const value = followedValue(dependence, pair);
  const isComputed = isLine(dependence) && value !== pair.value && !Number.isNaN(value);
  // A curve says nothing about ties, so only the column's grid and sign apply.
  const none = new Float64Array(0);
  const bare = { ...supportIn(validity, group), atoms: none, cellLow: none, cellHigh: none };
  return isComputed ? toValid(bare, value, pair.value, 1) : value;
}

/** Whether the person is past the bound at which the anchor lies, and so has nothing to do with either. */
export function isPastAnchor({ anchor }: Validity, pair: Pair): boolean {
  return anchor !== undefined && anchor.side * (pair.value - pointOf(anchor, pair, "own")) > 0;
}

/** A value within the bounds that the person keeps to. */
export function withinBounds(validity: Validity, value: number, pair: Pair): number {
  const { anchor, bounds, support } = validity;
  const point = anchor ? pointOf(anchor, pair, "twin") : Number.NaN;
  let within = value;
  if (anchor && anchor.side * (value - point) > 0 && !isPastAnchor(validity, pair)) {
    const spans = spansBeside(support, ANY_VALUE, point, anchor.side);
    within = spans.length > 0 ? nearestAllowed(support, spans, value) : point;
  }
  return bounds ? nearestAllowed(support, [boundedSpan(bounds, support, pair, "twin")], within) : within;
}
