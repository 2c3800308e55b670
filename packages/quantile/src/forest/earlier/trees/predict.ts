import type { HistogramReader } from "../histogram/reader.js";
import type { Rows } from "../sample.js";
import { findLeaves } from "./descent.js";
import { type Ensemble, type Tree, WHOLE_LEAF } from "./tree.js";

/** How many trees' worth of the stratum's overall shares each answer gets, so that no class is ever impossible. */
const PRIOR_TREES = 0.05;
const PRIOR_WEIGHT = PRIOR_TREES * WHOLE_LEAF;

function addLeaves(trees: readonly Tree[], ranges: Int32Array, row: number, sums: Int32Array): number {
  let total = 0;
  for (let index = 0, range = 2 * trees.length * row; index < trees.length; index++, range += 2) {
    const { entries } = trees[index];
    for (let at = ranges[range], end = ranges[range + 1]; at < end; at++) {
      const entry = entries[at];
      // The sums cannot overflow, and saying so spares a check.
      sums[entry >>> 16] = (sums[entry >>> 16] + (entry & 0xffff)) | 0;
      total = (total + (entry & 0xffff)) | 0;
    }
  }
  return total;
}

/** Empties `sums` into shares, with the prior that starts at `from`. */
function writeShares(sums: Int32Array, total: number, priors: Float64Array, from: number, shares: Float64Array): void {
  const scale = 1 / (PRIOR_WEIGHT + total);
  for (let c = 0; c < shares.length; c++) {
    shares[c] = (sums[c] + PRIOR_WEIGHT * priors[from + c]) * scale;
    sums[c] = 0;
  }
}

/** Class probabilities from the trees that never saw the row's fold. `priors` holds each stratum's shares. */
export function readTrees(ensemble: Ensemble, rows: Rows, priors: Float64Array, size: number): HistogramReader {
  const ranges = findLeaves(ensemble, rows);
  const sums = new Int32Array(size);
  return (row, histogram) =>
    writeShares(sums, addLeaves(ensemble.trees, ranges, row, sums), priors, rows.strata[row] * size, histogram);
}
