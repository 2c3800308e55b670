// Works out some numbers for each row, a batch at a time.
import { type Rows, takeRows } from "./sample.js";

/** Writes one row's numbers. */
export type RowWriter = (row: number, numbers: Float64Array) => void;

/** This many rows go through the trees together, which keeps them in the processor's cache. */
const ROWS_PER_BATCH = 1024;

/** Row `from + i` has its numbers in `numbers`, from `places[i]` on. */
export interface Batch {
  readonly from: number;
  readonly places: Int32Array;
  readonly numbers: Float64Array;
}

type Prepare<Owner> = (owner: Owner, rows: Rows) => RowWriter;

export function writeAll<Owner>(owner: Owner, width: number, prepare: Prepare<Owner>, rows: Rows): Float64Array {
  const numbers = new Float64Array(rows.count * width);
  const write = prepare(owner, rows);
  for (let row = 0; row < rows.count; row++) write(row, numbers.subarray(row * width, (row + 1) * width));
  return numbers;
}

export function* inBatches<Owner>(owner: Owner, width: number, prepare: Prepare<Owner>, rows: Rows): Generator<Batch> {
  for (let from = 0; from < rows.count; from += ROWS_PER_BATCH) {
    const batch = Int32Array.from({ length: Math.min(ROWS_PER_BATCH, rows.count - from) }, (_, i) => from + i);
    const numbers = writeAll(owner, width, prepare, takeRows(rows, batch));
    yield { from, places: batch.map((row) => (row - from) * width), numbers };
  }
}
