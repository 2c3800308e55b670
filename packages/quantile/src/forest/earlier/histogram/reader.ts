import { inBatches, type RowWriter } from "../batches.js";
import type { Rows } from "../sample.js";

/** Writes one row's histogram. */
export type HistogramReader = RowWriter;

/** Calls `visit` with every row's histogram of `size` numbers. */
export function visitHistograms<Model extends object>(
  model: Model,
  size: number,
  prepare: (model: Model, batch: Rows) => HistogramReader,
  rows: Rows,
  visit: (row: number, histogram: Float64Array) => void,
): void {
  for (const { from, places, numbers } of inBatches(model, size, prepare, rows)) {
    for (let i = 0; i < places.length; i++) visit(from + i, numbers.subarray(places[i], places[i] + size));
  }
}
