// Whether enough rows stand behind a stratum's own effect. Evidence alone would believe one far-out row of a rare level.
import type { Sample } from "../sample.js";

/** On each side: in the stratum, and among the others. */
export const FEWEST_ROWS = 10;

/** The rows of each stratum in which a feature is not zero. */
export function countValues({ strata, strataCount }: Sample, values: Float64Array): Int32Array {
  const counts = new Int32Array(strataCount);
  for (let row = 0; row < values.length; row++) counts[strata[row]] += Number(values[row] !== 0);
  return counts;
}

export function canDiffer(counts: Int32Array, stratum: number): boolean {
  const others = counts.reduce((all, count) => all + count, -counts[stratum]);
  return Math.min(counts[stratum], others) >= FEWEST_ROWS;
}
