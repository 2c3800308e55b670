// A table that was stacked twice, or resampled, holds copies of rows. They are not people who happen to tie.
import { extendKey } from "@fair/core/internal";
import { findGrid, stepNear } from "../values/grid.js";
import { tally } from "../values/measure-support.js";
import { BYSTANDER, type Layout } from "./layout.js";
import { type Records, rowsWhere, valuesOf } from "./records.js";

/** A record may be a copy when fewer than this many others would be expected to equal it by accident. */
const MOST_ACCIDENTS = 0.1;
/** Columns depend on each other, so accidents are commoner than expected; but not this many times. */
const SURPLUS_FACTOR = 10;
/** Fewer copies than this share of the rows disturb nothing. */
const LEAST_SHARE = 0.05;
/** A record this many times as common as the typical one is a spike, such as all zeros. */
const SPIKE_FACTOR = 5;

/** The share of the grid's values that occur, in the middle half of a column: how likely a value is to be hit. */
function occupancy(distinct: Float64Array): number {
  const grid = distinct.length > 0 ? findGrid(distinct) : undefined;
  const [low, high] = [distinct.length >> 2, (3 * distinct.length) >> 2];
  if (!grid) return 0;
  return high > low
    ? Math.min(1, ((high - low) * stepNear(grid, distinct[low])) / (distinct[high] - distinct[low]))
    : 1;
}

/** For each of the distinct records at `rows`, how many others would equal it if the columns were independent. */
function expectedAccidents(layout: Layout, records: Records, rows: Int32Array): Float64Array {
  const sizes: number[] = [];
  for (const row of rows) sizes[records.group[row]] = (sizes[records.group[row]] ?? 0) + 1;
  const expected = Float64Array.from(rows, (row) => sizes[records.group[row]]);
  for (const { name, levels } of layout.variables.filter(({ name }) => records.values.has(name))) {
    const all = valuesOf(records, name);
    const values = Float64Array.from(rows, (row) => all[row]);
    const seen = tally(values.filter((value) => !Number.isNaN(value)));
    const counts = new Map(Array.from(seen.values, (value, place) => [value, seen.counts[place]]));
    const unseen = levels ? 1 : occupancy(seen.values);
    for (const [i, value] of values.entries())
      expected[i] *= ((counts.get(value) ?? rows.length) - 1 + unseen) / rows.length;
  }
  return expected;
}

/** For each row, the first row that it is a copy of; undefined if identical rows are no more than chance explains. */
export function findCopies(layout: Layout, records: Records): Int32Array | undefined {
  const keys = Float64Array.from(records.group);
  for (const values of records.values.values())
    for (let row = 0; row < keys.length; row++) keys[row] = extendKey(keys[row] + 1, values[row]);
  const firstWith = new Map<number, number>();
  const sizes = new Int32Array(keys.length);
  const firsts = Int32Array.from(keys, (key, row) => {
    if (records.group[row] === BYSTANDER) return row;
    if (!firstWith.has(key)) firstWith.set(key, row);
    sizes[firstWith.get(key) as number]++;
    return firstWith.get(key) as number;
  });
  const distinct = rowsWhere(keys.length, (row) => sizes[row] > 0);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total - distinct.length < LEAST_SHARE * total) return undefined;
  const typical = distinct.map((row) => sizes[row]).sort()[distinct.length >> 1];
  const isCopied = new Uint8Array(keys.length);
  let [surplus, accidents] = [0, 0];
  for (const [i, expected] of expectedAccidents(layout, records, distinct).entries()) {
    const size = sizes[distinct[i]];
    if (expected >= MOST_ACCIDENTS || size > SPIKE_FACTOR * typical) continue;
    isCopied[distinct[i]] = 1;
    surplus += size - 1;
    accidents += expected;
  }
  if (surplus < Math.max(LEAST_SHARE * total, SURPLUS_FACTOR * accidents)) return undefined;
  return firsts.map((first, row) => (isCopied[first] ? first : row));
}
