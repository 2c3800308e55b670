// A stretch that nobody has, as between two modes or between zero and the least wage. No rank may lead into it.
import { FEWEST_PEOPLE, roundestBetween } from "@fair/core/internal";
import type { Tally } from "../../numeric/tally.js";

/** A gap is wider than this many values span on its two sides together, which chance gives once in a billion. */
const VALUES_BESIDE = 15;
/** It also takes up this share of the range, so there are few. */
const LEAST_SHARE = 0.01;

/** For each value that follows a gap, the knots that fence the gap in: round numbers just inside it. A tie needs none. */
export function findGaps({ values, counts }: Tally): Map<number, number[]> {
  const gaps = new Map<number, number[]>();
  const least = LEAST_SHARE * (values[values.length - 1] - values[0]);
  const spanFrom = (edge: number, side: number): number =>
    counts[edge] >= FEWEST_PEOPLE ? 0 : Math.abs(values[edge + side * VALUES_BESIDE] - values[edge]);
  for (let i = 1; i < values.length; i++) {
    const width = values[i] - values[i - 1];
    if (!(width > least)) continue;
    const [below, above] = [spanFrom(i - 1, -1), spanFrom(i, 1)];
    if (!(width > below + above && below + above > 0)) continue;
    const inside = (edge: number, span: number): number[] => {
      const [near, far] = [edge + span / 1000, edge + span / 3];
      return span === 0 ? [] : [roundestBetween(Math.min(near, far), Math.max(near, far))];
    };
    gaps.set(i, [...inside(values[i - 1], below), ...inside(values[i], -above)]);
  }
  return gaps;
}
