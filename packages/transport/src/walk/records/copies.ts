// A table that was stacked twice, or resampled, holds copies of rows. They are not people who happen to tie.

import { extendKey } from "@fair/core/internal";
import { tally } from "@fair/quantile/internal";
import { findGrid, stepNear } from "../values/grid.js";
import { BYSTANDER, type Layout } from "./layout.js";
import { type Records, rowsWhere, valuesOf } from "./records.js";

/** A record may be a copy when fewer than this many others would be expected to equal it by accident. */
const MOST_ACCIDENTS = 0.1;
/** Columns depend on each other, so accidents are commoner than expected; but not this many times. */
const SURPLUS_FACTOR = 10;
/** Fewer copies than this share of the rows disturb nothing. */
const LEAST_SHARE = 0.05;
/** Stacking repeats every record, and resampling 42% of them. People on a scale of pay repeat far fewer. */
const LEAST_REPEATED = 1 / 3;
/** A record this many times as common as the typical one is a spike, such as all zeros. */
const SPIKE_FACTOR = 5;
/** Where the typical record is commoner than this, the table has few kinds of people, and was not stacked. */
const MOST_COPIES = 24;
/** A record's key is a sum with one part below this for each column, so that a column can be taken out exactly. */
const PART_RANGE = 2 ** 40;

/** How likely a value of the column's grid is to occur, from the typical distance between those that do. */
function occupancy(distinct: Float64Array): number {
  const grid = distinct.length > 0 ? findGrid(distinct) : undefined;
  if (!grid) return 0;
  const steps = distinct.subarray(1).map((value, i) => (value - distinct[i]) / stepNear(grid, distinct[i]));
  return steps.length > 0 ? Math.min(1, 1 / steps.sort()[(steps.length - 1) >> 1]) : 1;
}

/** For each key, how many others equal it. */
function countOthers(keys: Float64Array): Float64Array {
  const counts = new Map<number, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return keys.map((key) => (counts.get(key) as number) - 1);
}

/** For each value, the chance that another record has it too. A missing value matches any. */
function matchChances(values: Float64Array, hasLevels: boolean): Float64Array {
  const unseen = hasLevels ? 1 : occupancy(tally(values.filter((value) => !Number.isNaN(value))).values);
  return countOthers(values).map(
    (others, i) => ((Number.isNaN(values[i]) ? values.length - 1 : others) + unseen) / values.length,
  );
}

/**
 * For each of the distinct records at `rows`, how many others would equal it by accident. Independence says too few
 * where columns determine each other, so the records that miss it in a single column are asked as well. Where
 * it shares its value in that column with other records, as pay on a scale does, nobody can tell.
 */
function expectedAccidents(layout: Layout, records: Records, rows: Int32Array): Float64Array {
  const variables = layout.variables.filter(({ name }) => records.values.has(name));
  const columnOf = (name: string): Float64Array => {
    const all = valuesOf(records, name);
    return Float64Array.from(rows, (row) => all[row]);
  };
  const partOf = (column: number, value: number): number => extendKey(column + 1, value) % PART_RANGE;
  const keys = Float64Array.from(rows, (row) => records.group[row]);
  const independent = countOthers(keys).map((others) => others + 1);
  for (const [k, { name }] of variables.entries()) {
    for (const [i, value] of columnOf(name).entries()) keys[i] += partOf(k, value);
  }
  const nearby = new Float64Array(rows.length);
  for (const [k, { name, levels }] of variables.entries()) {
    const values = columnOf(name);
    const nearMisses = countOthers(keys.map((key, i) => key - partOf(k, values[i])));
    const alike = countOthers(values);
    for (const [i, chance] of matchChances(values, levels !== undefined).entries()) {
      independent[i] *= chance;
      nearby[i] = Math.max(nearby[i], nearMisses[i] * (alike[i] > 0 ? 1 : chance));
    }
  }
  return independent.map((expected, i) => Math.max(expected, nearby[i]));
}

/** For each row, the first row that it is a copy of; undefined if identical rows are no more than chance explains. */
export function findCopies(layout: Layout, records: Records): Int32Array | undefined {
  // In a single column, a copy cannot be told from a tie.
  if (records.values.size < 2) return undefined;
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
  if (typical > MOST_COPIES) return undefined;
  const isCopied = new Uint8Array(keys.length);
  let [surplus, accidents, unlikely, repeated] = [0, 0, 0, 0];
  for (const [i, expected] of expectedAccidents(layout, records, distinct).entries()) {
    const size = sizes[distinct[i]];
    if (expected >= MOST_ACCIDENTS || size > SPIKE_FACTOR * typical) continue;
    isCopied[distinct[i]] = 1;
    surplus += size - 1;
    accidents += expected;
    unlikely++;
    repeated += Number(size > 1);
  }
  if (surplus < Math.max(LEAST_SHARE * total, SURPLUS_FACTOR * accidents) || repeated < LEAST_REPEATED * unlikely)
    return undefined;
  return firsts.map((first, row) => (isCopied[first] ? first : row));
}
