// A spike can sit at another column's value, as when a bill is paid in full.
import type { Column } from "@fair/core";
import { takeValues, tally } from "@fair/quantile/internal";
import { rowsWithValue, spreadOver } from "../records/rows.js";
import type { Bound, Offset } from "./bounds.js";

/** Many people's value is exactly `parent` plus `offset`. */
export interface Anchor extends Offset {
  /** That of the bound which lies at it, or else 0. */
  readonly side: number;
}

/** Enough people to show a spike of `LEAST_SHARE`, and few enough to try every parent. */
const MOST_SEARCHED = 5000;
const LEAST_SHARE = 0.01;
/** With fewer distinct values at it, a learner takes the spike for ordinary ties, and does as well. */
const FEWEST_VALUES = 10;
/** How many times as common as any other difference between the two columns it must be, unless it lies at a bound. */
const LEAST_RATIO = 3;
/** Fewer people than this show too little of the values off it. */
export const FEWEST_OFF_ANCHOR = 10;

function commonest(values: Float64Array): { value: number; count: number; runnerUp: number } {
  const { values: distinct, counts } = tally(values);
  const [runnerUp = 0, count = 0] = [0, ...counts.toSorted().subarray(-2)].slice(-2);
  return { value: distinct[counts.indexOf(count)], count, runnerUp };
}

function wholeDifferences(y: Float64Array, parent: Float64Array, rows: Int32Array): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) count += Number(Number.isInteger(y[rows[i]] - parent[rows[i]]));
  return count;
}

/** The anchor of a number among its parents, if it has one. `people` lists one row of each person. */
export function findAnchor(
  y: Float64Array,
  { columns: parents, strata }: { readonly columns: readonly Column[]; readonly strata: Int32Array },
  people: Int32Array,
  bounds: readonly Bound[],
): Anchor | undefined {
  const sample = spreadOver(people, MOST_SEARCHED);
  // Two columns that are both often zero would otherwise pass.
  const offMode = rowsWithValue(y, sample, commonest(takeValues(y, sample)).value);
  if (tally(takeValues(y, offMode)).values.length < FEWEST_VALUES) return undefined;
  let best: { anchor: Anchor; count: number } | undefined;
  for (const { name, levels, values } of parents) {
    if (levels || wholeDifferences(y, values, sample) < FEWEST_VALUES) continue;
    const rows = rowsWithValue(values, offMode);
    const differences = new Float64Array(rows).map((row) => y[row] - values[row]);
    const { value, runnerUp } = commonest(differences);
    const walls = bounds.filter(({ parent, slope }) => parent === name && slope === 1);
    for (const { offset, offsets, side } of [...walls, { offset: value, offsets: undefined, side: 0 }]) {
      const held = Array.from(
        rows.filter((row, i) => differences[i] === (offsets?.[strata[row]] ?? offset)),
        (row) => y[row],
      );
      const least = Math.max(LEAST_SHARE * sample.length, side ? 0 : LEAST_RATIO * runnerUp + FEWEST_VALUES);
      if (held.length < least || held.length <= (best?.count ?? 0) || new Set(held).size < FEWEST_VALUES) continue;
      if ((offset !== 0 || offsets) && ![offset, ...(offsets ?? []), ...held].every(Number.isInteger)) continue;
      best = { anchor: { parent: name, offset, ...(offsets && { offsets }), side }, count: held.length };
    }
  }
  return best?.anchor;
}
