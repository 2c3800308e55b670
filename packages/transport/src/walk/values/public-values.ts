// What a model keeps of a column's numbers. A value that few people have gives way to a round number near it.
import { countBelow, FEWEST_PEOPLE, roundestBetween } from "@fair/core/internal";
import type { Tally } from "@fair/quantile/internal";

/** The outermost people lie about as far beyond the fifth as that lies beyond this one, if the tail is exponential. */
const INNER_PLACE = 40;

/** The value of the person at this place, from 0, counted from the top if `side` is 1 and else from the bottom. */
function valueFrom({ values, counts }: Tally, side: number, place: number): number {
  let [at, passed] = [side > 0 ? values.length - 1 : 0, 0];
  for (; values[at - side] !== undefined && passed + counts[at] <= place; at -= side) passed += counts[at];
  return values[at];
}

/** A round number from `low` to `high`, which is nobody's value or that of enough people. */
export function roundWithin({ values, counts }: Tally, low: number, high: number): number {
  const round = roundestBetween(Math.min(low, high), Math.max(low, high));
  const at = countBelow(values, round);
  if (values[at] !== round || counts[at] >= FEWEST_PEOPLE) return round;
  const side = round < Math.max(low, high) ? 1 : -1;
  const room = Math.min(Math.abs(high - low) || 1, Math.abs((values[at + side] ?? Infinity) - round));
  const [near, far] = [0.1, 0.9].map((share) => side * round + share * room);
  return side * roundestBetween(near, far);
}

/** Just beyond the last value, unless that lies far out or many have it. It has that value's sign. */
function publicEnd(seen: Tally, side: number): number {
  const at = side > 0 ? seen.values.length - 1 : 0;
  const last = seen.values[at];
  if (seen.counts[at] >= FEWEST_PEOPLE || last === 0) return last;
  const fifth = valueFrom(seen, side, FEWEST_PEOPLE - 1);
  const reach = side * (fifth - valueFrom(seen, side, Math.min(INNER_PLACE, seen.total - 1)));
  const step = reach > 0 ? reach / 2 : Math.abs(last - fifth) / 2 || Math.abs(last) / 2;
  const near = side * last - side * fifth > 6 * step ? fifth + side * 6 * step : last;
  const start = near * last > 0 ? near : Math.sign(last) * step;
  const far = start + side * (side * start < 0 ? Math.min(step, Math.abs(start) / 2) : step);
  return roundWithin(seen, start + (far - start) / 16, far);
}

/** A range that holds all but the wildest few of some values. */
export function publicRange(seen: Tally): [low: number, high: number] {
  return [publicEnd(seen, -1), publicEnd(seen, 1)];
}
