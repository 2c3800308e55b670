// The two passes over the rows that lines need. Feature 0 is the intercept; the design's inputs follow, then dense ones.
import { takeValues } from "../../features.js";
import { layOut, runKernel } from "../../kernels/kernels.js";
import { sortByKey } from "../vectors.js";
import type { Design } from "./design.js";
import type { Moments } from "./selection.js";

/** Rows that the kernel takes at a time. Their columns fit in the cache, and do not start a power of two apart. */
const BLOCK = 120;

function gather(values: Float64Array, rows: Int32Array, into: Float64Array, from: number): void {
  for (let i = 0; i < rows.length; i++) into[from + i] = values[rows[i]];
}

/** Writes some rows' features into `columns`, which are `BLOCK` apart. */
function spreadRows(design: Design, dense: readonly Float64Array[], rows: Int32Array, columns: Float64Array): void {
  const { starts, indices, values } = design.sparse;
  const firstDense = 1 + design.inputs.length;
  columns.fill(0).fill(1, 0, BLOCK);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    for (let at = starts[row], end = starts[row + 1]; at < end; at++)
      columns[(indices[at] + 1) * BLOCK + i] = values[at];
  }
  for (let k = 0; k < dense.length; k++) gather(dense[k], rows, columns, (firstDense + k) * BLOCK);
}

/** The last of `dense` is the target. */
export function sumMoments(
  design: Design,
  dense: readonly Float64Array[],
  rowWeights: Float64Array,
  rows: Int32Array,
): Moments {
  const { strata, strataCount } = design.sample;
  const size = 1 + design.inputs.length + dense.length;
  const padded = 4 * Math.ceil(size / 4);
  const { products, columns, weights, weighted } = layOut({
    products: [Float64Array, padded * padded],
    columns: [Float64Array, padded * BLOCK],
    weights: [Float64Array, BLOCK],
    weighted: [Float64Array, BLOCK],
  });
  const { order, starts } = sortByKey(takeValues(strata, rows), strataCount);
  const sorted = takeValues(rows, order);
  const sums = new Float64Array((strataCount + 1) * size * size);
  for (let stratum = 0; stratum < strataCount; stratum++) {
    products.fill(0);
    for (let from = starts[stratum]; from < starts[stratum + 1]; from += BLOCK) {
      const block = sorted.subarray(from, Math.min(from + BLOCK, starts[stratum + 1]));
      spreadRows(design, dense, block, columns);
      gather(rowWeights, block, weights.fill(0, block.length), 0);
      runKernel("addProducts", products, columns, padded, BLOCK, block.length + (block.length % 2), weights, weighted);
    }
    addTriangle(products, padded, sums, size, stratum);
  }
  return { size, sums };
}

/** Adds a stratum's products to its own sums and to those of all rows. */
function addTriangle(products: Float64Array, padded: number, sums: Float64Array, size: number, stratum: number): void {
  const own = (stratum + 1) * size * size;
  for (let a = 0; a < size; a++) {
    for (let b = 0; b <= a; b++) {
      sums[own + a * size + b] = products[a * padded + b];
      sums[a * size + b] += products[a * padded + b];
    }
  }
}

/** Each row's features times its stratum's slopes, which come stratum after stratum. */
export function sumLines(design: Design, dense: readonly Float64Array[], slopes: Float64Array): Float64Array {
  const { count, strata, strataCount } = design.sample;
  const { starts, indices, values } = design.sparse;
  const size = slopes.length / strataCount;
  const firstDense = 1 + design.inputs.length;
  const sums = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    const first = strata[row] * size;
    let value = slopes[first];
    for (let at = starts[row]; at < starts[row + 1]; at++) value += slopes[first + 1 + indices[at]] * values[at];
    for (let k = 0; k < dense.length; k++) value += slopes[first + firstDense + k] * dense[k][row];
    sums[row] = value;
  }
  return sums;
}
