// The points along a number at which a model holds anything. Each is a value that at least five people have, or the
// mean of at least five neighbours' values, so no one person's value can be read from it.
import { FEWEST_PEOPLE } from "@fair/core/internal";
import type { Tally } from "../numeric/tally.js";
import { sum } from "./vectors.js";

/** A stratum's level is the mean of this many people at least. Anything finer needs `FEWEST_PEOPLE`. */
export const FEWEST_FOR_LEVEL = 2;

export interface Knots {
  readonly values: Float64Array;
  /** The people that each stands for. */
  readonly people: Float64Array;
  /** 1 where a knot is itself those people's value. */
  readonly isTied: Uint8Array;
}

/** Further knots that stand for nobody, by the index of the value that they come before. */
type Fences = ReadonlyMap<number, readonly number[]>;

/** Stretches both tails, where equal shares would leave wide gaps. It maps 0 to 1 onto itself. */
function spread(rank: number): number {
  return (rank + (1 + Math.sqrt(rank) - Math.sqrt(1 - rank)) / 2) / 2;
}

function gather({ values, counts, total }: Tally, slots: number, leastAlone: number, fences: Fences): Knots {
  const [knots, people, isTied]: number[][] = [[], [], []];
  // The outermost few are left out, so that a wild cell moves no knot.
  const trimmed = Math.max(0, Math.min(FEWEST_PEOPLE - 1, Math.floor(total / 2 - FEWEST_PEOPLE)));
  let [first, held, excess, slot] = [0, 0, 0, 0];
  const add = (knot: number, count: number, isValue: boolean): void => {
    if (knot <= knots[knots.length - 1]) return;
    knots.push(knot);
    people.push(count);
    isTied.push(Number(isValue));
  };
  const close = (): void => {
    if (held >= FEWEST_PEOPLE) add(first + excess / held, held, excess === 0);
    held = excess = 0;
  };
  for (let i = 0, below = 0; i < values.length; below += counts[i++]) {
    const count = counts[i];
    for (const fence of (fences.size > 0 && fences.get(i)) || []) {
      close();
      add(fence, 0, false);
    }
    if (count < FEWEST_PEOPLE && (below < trimmed || total - below - count < trimmed)) continue;
    const own = Math.floor(slots * spread((below + count / 2) / total));
    if (count >= leastAlone || (own !== slot && held >= FEWEST_PEOPLE)) close();
    if (held === 0) first = values[i];
    held += count;
    excess += count * (values[i] - first);
    slot = own;
    if (count >= leastAlone) close();
  }
  close();
  return { values: Float64Array.from(knots), people: Float64Array.from(people), isTied: Uint8Array.from(isTied) };
}

/** A knot for each value that is common enough to leave at most `most` in all, and about `slots` for the rest. */
export function placeKnots(seen: Tally, slots: number, most: number, fences: Fences = new Map()): Knots {
  for (let leastAlone = FEWEST_PEOPLE; ; leastAlone *= 2) {
    const knots = gather(seen, slots, leastAlone, fences);
    if (knots.values.length <= most) return knots;
  }
}

/** The knot that has this share of the people at or below it, with straight lines between knots. */
export function knotAt({ values, people }: Knots, share: number): number {
  let left = share * sum(people) - people[0] / 2;
  for (let k = 0; k + 1 < values.length && left > 0; k++) {
    const width = (people[k] + people[k + 1]) / 2;
    if (left <= width) return values[k] + (left / width) * (values[k + 1] - values[k]);
    left -= width;
  }
  return left > 0 ? values[values.length - 1] : values[0];
}
