// The model that strata share for a nominal target: one forest for all, with each class made more or less
// common in each stratum. Where the strata do not differ, their probabilities are then equal, and nobody moves.
import { pool, type Rows } from "../sample.js";
import type { readTrees } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import type { HistogramReader } from "./reader.js";

export interface Tilted {
  readonly ensemble: Ensemble;
  /** The classes' shares over all strata. */
  readonly shares: Float64Array;
  /** For each stratum, the factor on each class. */
  readonly tilts: Float64Array;
}

function applyTilt(histogram: Float64Array, tilts: Float64Array, from: number): void {
  let mass = 0;
  for (let c = 0; c < histogram.length; c++) mass += histogram[c] * tilts[from + c];
  const scale = 1 / mass;
  for (let c = 0; c < histogram.length; c++) histogram[c] *= tilts[from + c] * scale;
}

export function readTilted({ ensemble, shares, tilts }: Tilted, rows: Rows, read: typeof readTrees): HistogramReader {
  const readPooled = read(ensemble, pool(rows), shares, shares.length);
  return (row, histogram) => {
    readPooled(row, histogram);
    applyTilt(histogram, tilts, rows.strata[row] * histogram.length);
  };
}
