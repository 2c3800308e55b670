// A column that its parents determine, such as the region of a postcode or the band of an age, follows them.
import { countAtMost, countBelow } from "@fair/core/internal";

/** The variable's value at some of a parent's values, which ascend. */
export interface Lookup {
  readonly parent: string;
  readonly keys: Float64Array;
  /** In a table, NaN says that the search ends there without an answer. */
  readonly values: Float64Array;
  /** "table": at the keys only. "steps": from each key up to the next. "line": along straight lines through them. */
  readonly shape: "table" | "steps" | "line";
}

/** How parents determine a variable, for all people or some. The first lookup that holds a parent's value decides. */
export interface Dependence {
  readonly lookups: readonly Lookup[];
  /** Set when it holds in this group only. */
  readonly group?: number;
  /** Set when a few training rows broke it. The learner then moves whoever does. */
  readonly hasExceptions?: true;
}

/** Beyond the keys, a line continues with the slope of this share of them, since two neighbours' is mostly rounding. */
const END_SHARE = 0.1;

function alongLine({ keys, values }: Lookup, key: number): number {
  const [next, last] = [countBelow(keys, key), keys.length - 1];
  if (keys[next] === key) return values[next];
  const reach = Math.ceil(END_SHARE * last);
  const [from, to] = next === 0 ? [0, reach] : next > last ? [last, last - reach] : [next - 1, next];
  return values[from] + ((key - keys[from]) / (keys[to] - keys[from])) * (values[to] - values[from]);
}

/** The value that a row's parents give it, or NaN if they leave it open. */
export function determinedBy({ lookups }: Dependence, parentValue: (name: string) => number): number {
  for (const lookup of lookups) {
    const { parent, keys, values, shape } = lookup;
    const key = parentValue(parent);
    if (Number.isNaN(key)) break;
    if (shape === "line") return alongLine(lookup, key);
    const place = countAtMost(keys, key) - 1;
    if (shape === "steps") return values[Math.max(0, place)];
    if (keys[place] === key) return values[place];
  }
  return Number.NaN;
}

export function isLine({ lookups }: Dependence): boolean {
  return lookups[0].shape === "line";
}

/** One person's value and parents, and their twin's parents. */
export interface Pair {
  readonly value: number;
  readonly own: (name: string) => number;
  readonly twin: (name: string) => number;
  /** The group that each is looked up in. In a barycenter, a twin has none. */
  readonly groups: { readonly own: number; readonly twin: number };
}

/** The value that the twin must have, or NaN. A person who is an exception to a table is not made to obey it. */
export function followedValue(dependence: Dependence, { value, own, twin }: Pair): number {
  const due = determinedBy(dependence, twin);
  if (dependence.group !== undefined || Number.isNaN(value)) return due;
  const expected = determinedBy(dependence, own);
  if (dependence.hasExceptions && Math.abs(expected - value) > 0) return Number.NaN;
  if (due === expected) return value;
  return expected === value || Number.isNaN(expected) || isLine(dependence) ? due : Number.NaN;
}
