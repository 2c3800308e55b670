// A parent can have its heap at another value in each stratum: 40 hours in one, 43 in the other. As recorded, the
// strata would share nothing at the very values where most rows are, so such a parent is read from its heap.
import type { Rows } from "./sample.js";

/** What is added to one parent, in each stratum. */
export interface Offset {
  readonly column: number;
  readonly by: Float64Array;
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
