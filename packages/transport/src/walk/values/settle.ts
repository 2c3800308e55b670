// The last word on a twin's value, after its parents have theirs.
import { supportIn, type Validity } from "../mechanism/mechanism.js";
import { followedValue, isLine, type Pair } from "./dependence.js";
import { ANY_VALUE, nearestAllowed, spansBeside } from "./spans.js";
import { toValid } from "./support.js";

/** The valid value that a twin's parents determine in the group where it is looked up, or else NaN. */
export function determinedValue(validity: Validity, group: number, pair: Pair): number {
  const { dependence } = validity;
  if (!dependence || (dependence.group ?? group) !== group || Number.isNaN(pair.value)) return Number.NaN;
  const value = followedValue(dependence, pair);
  const isComputed = isLine(dependence) && value !== pair.value && !Number.isNaN(value);
  // A curve says nothing about ties, so only the column's grid and sign apply.
  const none = new Float64Array(0);
  const bare = { ...supportIn(validity, group), atoms: none, cellLow: none, cellHigh: none };
  return isComputed ? toValid(bare, value, pair.value, 1) : value;
}

/** A value that is not past an anchor which nobody passes, unless the person is past their own. */
export function withinAnchor({ anchor, support }: Validity, value: number, pair: Pair): number {
  if (!anchor?.side) return value;
  const { parent, offset, side } = anchor;
  const point = pair.twin(parent) + offset;
  if (!(side * (value - point) > 0) || side * (pair.value - pair.own(parent) - offset) > 0) return value;
  const spans = spansBeside(support, ANY_VALUE, point, side);
  return spans.length > 0 ? nearestAllowed(support, spans, value) : point;
}
