import type { HistogramReader } from "./reader.js";

function moveTowards(shares: Float64Array, others: Float64Array, weight: number): void {
  for (let c = 0; c < shares.length; c++) shares[c] += weight * (others[c] - shares[c]);
}

/** `weights` holds each stratum's weight for the trees. */
export function readBlend(
  readTrees: HistogramReader,
  readShared: HistogramReader,
  weights: Float64Array,
  strata: Int32Array,
  size: number,
): HistogramReader {
  const trees = new Float64Array(size);
  return (row, histogram) => {
    readShared(row, histogram);
    const weight = weights[strata[row]];
    if (weight === 0) return;
    readTrees(row, trees);
    moveTowards(histogram, trees, weight);
  };
}
