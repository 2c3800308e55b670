// A spike can sit at another column's value, as when a bill is paid in full.
import type { Column } from "@fair/core";
import { takeValues, tally } from "@fair/quantile/internal";

/** Many people's value is exactly `parent` plus `offset`. */
export interface Anchor {
  readonly parent: string;
  readonly offset: number;
  /** 1 if nobody lies above it, -1 if nobody lies below it, else 0. */
  readonly side: number;
}

/** Enough people to show a spike of `LEAST_SHARE`, and few enough to try every parent. */
const MOST_SEARCHED = 5000;
const LEAST_SHARE = 0.01;
/** With fewer distinct values at it, a learner takes the spike for ordinary ties, and does as well. */
const FEWEST_VALUES = 10;
/** How many times as common as any other difference between the two columns it must be. */
const LEAST_RATIO = 3;
/** Fewer people than this can all lie on one side by accident. */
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

function sideOf(y: Float64Array, parent: Float64Array, offset: number): number {
  let [below, above] = [0, 0];
  for (let row = 0; row < y.length; row++) {
    if (y[row] < parent[row] + offset) below++;
    if (y[row] > parent[row] + offset) above++;
  }
  return Math.min(below, above) === 0 && below + above >= FEWEST_OFF_ANCHOR ? Math.sign(below - above) : 0;
}

/** The anchor of a number among its parents, if it has one. `people` lists one row of each person. */
export function findAnchor(y: Float64Array, parents: readonly Column[], people: Int32Array): Anchor | undefined {
  const stride = Math.ceil(people.length / MOST_SEARCHED);
  const sample = people.filter((_, place) => place % stride === 0);
  // Two columns that are both often zero would otherwise pass.
  const { value: mode } = commonest(takeValues(y, sample));
  let best: { anchor: Anchor; count: number } | undefined;
  for (const { name, levels, values } of parents) {
    if (levels || wholeDifferences(y, values, sample) < FEWEST_VALUES) continue;
    const rows = sample.filter((row) => y[row] !== mode && !Number.isNaN(values[row]));
    const { value: offset, count, runnerUp } = commonest(new Float64Array(rows).map((row) => y[row] - values[row]));
    const least = Math.max(LEAST_SHARE * sample.length, LEAST_RATIO * runnerUp + FEWEST_VALUES, best?.count ?? 0);
    if (count < least || !Number.isInteger(offset)) continue;
    const held = new Set(Array.from(rows, (row) => (y[row] === values[row] + offset ? y[row] : mode)));
    if (held.size <= FEWEST_VALUES || (offset !== 0 && ![...held].every(Number.isInteger))) continue;
    best = { anchor: { parent: name, offset, side: sideOf(y, values, offset) }, count };
  }
  return best?.anchor;
}
