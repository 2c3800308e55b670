// Whether enough rows stand behind a stratum's own effect. Evidence alone would believe one far-out row of a rare level.
import type { Design } from "./design.js";

/** On each side: in the stratum, and among the others. */
export const FEWEST_ROWS = 10;

/** For each of the design's inputs, the rows of each stratum in which it is not zero. */
export function countInputs({ sample, inputs, sparse }: Design): Int32Array[] {
  const counts = inputs.map(() => new Int32Array(sample.strataCount));
  for (let row = 0; row < sample.count; row++) {
    for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++)
      counts[sparse.indices[at]][sample.strata[row]]++;
  }
  return counts;
}

/** The same for one feature's values. */
export function countValues({ sample }: Design, values: Float64Array): Int32Array {
  const counts = new Int32Array(sample.strataCount);
  for (let row = 0; row < values.length; row++) counts[sample.strata[row]] += Number(values[row] !== 0);
  return counts;
}

export function canDiffer(counts: Int32Array, stratum: number): boolean {
  const others = counts.reduce((all, count) => all + count, -counts[stratum]);
  return Math.min(counts[stratum], others) >= FEWEST_ROWS;
}
