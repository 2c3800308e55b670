// A parent can have its heap at another value in each stratum: 40 hours in one, 43 in the other. As recorded, the
// strata would share nothing at the very values where most rows are, so such a parent is read from its heap.

import { countAtMost, countBelow } from "@fair/core/internal";
import { takeValues } from "../features.js";
import { type Rows, rowsByStratum, type Sample } from "./sample.js";
import { fewDistinct, sortedSample, spikeOf } from "./search.js";

/** What is added to one parent, in each stratum. */
export interface Offset {
  readonly column: number;
  readonly by: Float64Array;
}

/** With fewer values, another mode only means other shares of the same few. */
const FEWEST_VALUES = 8;
/** A stratum needs this many rows to show a heap, and the lack of one. */
const FEWEST_ROWS = 100;
/** A heap is lacking where its value is this many times rarer. */
const RARER = 10;

const shareAt = (sorted: Float64Array, value: number): number =>
  (countAtMost(sorted, value) - countBelow(sorted, value)) / sorted.length;

export function findOffsets(sample: Sample): Offset[] {
  const strata = rowsByStratum(sample);
  const largest = strata.reduce((best, rows, stratum) => (rows.length > strata[best].length ? stratum : best), 0);
  return sample.columns.flatMap(({ levels, values }, column) => {
    if (levels || strata.length < 2 || fewDistinct(values, FEWEST_VALUES - 1)) return [];
    const reference = sortedSample(takeValues(values, strata[largest]));
    const heap = spikeOf(reference);
    if (heap === undefined) return [];
    const by = Float64Array.from(strata, (rows, stratum) => {
      if (stratum === largest || rows.length < FEWEST_ROWS) return 0;
      const sorted = sortedSample(takeValues(values, rows));
      const own = spikeOf(sorted) ?? heap;
      const isApart =
        shareAt(sorted, heap) * RARER < shareAt(reference, heap) ||
        shareAt(reference, own) * RARER < shareAt(sorted, own);
      return isApart ? heap - own : 0;
    });
    return by.some((offset) => offset !== 0) ? [{ column, by }] : [];
  });
}

export function withOffsets<Some extends Rows>(rows: Some, offsets: readonly Offset[]): Some {
  if (offsets.length === 0) return rows;
  const columns = [...rows.columns];
  for (const { column, by } of offsets) {
    const { kind, levels, values } = columns[column];
    columns[column] = { kind, levels, values: values.map((value, row) => value + by[rows.strata[row]]) };
  }
  return { ...rows, columns };
}
