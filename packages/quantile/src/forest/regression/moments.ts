// The two passes over the rows that lines need. Feature 0 is the intercept; the design's inputs follow, then dense ones.
import type { Design } from "./design.js";
import type { Moments } from "./selection.js";

/** The last of `dense` is the target. */
export function sumMoments(
  design: Design,
  dense: readonly Float64Array[],
  weights: Float64Array,
  rows: Int32Array,
): Moments {
  const { strata, strataCount } = design.sample;
  const { starts, indices, values } = design.sparse;
  const firstDense = 1 + design.inputs.length;
  const size = firstDense + dense.length;
  const block = size * size;
  const sums = new Float64Array((strataCount + 1) * block);
  const places = new Int32Array(size);
  const entries = new Float64Array(size).fill(1);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    let count = 1;
    for (let at = starts[row]; at < starts[row + 1]; at++, count++) {
      places[count] = indices[at] + 1;
      entries[count] = values[at];
    }
    for (let k = 0; k < dense.length; k++, count++) {
      places[count] = firstDense + k;
      entries[count] = dense[k][row];
    }
    const first = (strata[row] + 1) * block;
    for (let a = 0; a < count; a++) {
      const weighted = weights[row] * entries[a];
      const line = first + places[a] * size;
      for (let b = 0; b <= a; b++) sums[line + places[b]] += weighted * entries[b];
    }
  }
  for (let first = block; first < sums.length; first += block) {
    for (let at = 0; at < block; at++) sums[at] += sums[first + at];
  }
  return { size, sums };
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
