import type { Rows } from "../sample.js";
import { countBelow, sortPresent } from "../search.js";

/** The most positions that a split can choose among, missing included. */
export const POSITIONS = 128;
/** Cut points need only a sample of a long column. */
const MOST_SORTED = 8192;

/** How one parent's values become small whole numbers. */
export interface Binning {
  /** The largest value of each bin but the last. Absent for a nominal parent, whose levels are its bins. */
  readonly cuts?: Float64Array;
  /** The number of bins. */
  readonly size: number;
  /** The bin of a missing value. */
  readonly missing: number;
}

function cutPoints(sorted: Float64Array): Float64Array {
  const distinct = sorted.filter((value, i) => value !== sorted[i + 1]);
  if (distinct.length < POSITIONS) return distinct.slice(0, -1);
  const steps = POSITIONS - 1;
  const spaced = Float64Array.from(
    { length: steps - 1 },
    (_, i) => sorted[Math.floor(((i + 1) * sorted.length) / steps)],
  );
  return spaced.filter((value, i) => value !== spaced[i + 1]);
}

export function chooseBinning({ kind, levels, values }: Rows["columns"][number]): Binning {
  if (kind === "nominal" && levels) return { size: levels.length + 1, missing: levels.length };
  const stride = Math.ceil(values.length / MOST_SORTED);
  const sorted = sortPresent(stride > 1 && !levels ? values.filter((_, i) => i % stride === 0) : values);
  const cuts = cutPoints(sorted);
  if (values.includes(Number.NaN)) return { cuts, size: cuts.length + 2, missing: cuts.length + 1 };
  return { cuts, size: cuts.length + 1, missing: countBelow(cuts, sorted[sorted.length >> 1]) };
}

/** Each row's bins, row after row. */
export function binRows(binnings: readonly Binning[], { columns, count }: Rows): Int32Array {
  const width = binnings.length;
  const bins = new Int32Array(count * width);
  for (const [j, { cuts, missing }] of binnings.entries()) {
    const { values } = columns[j];
    for (let i = 0; i < count; i++) {
      const value = values[i];
      if (cuts) bins[i * width + j] = Number.isNaN(value) ? missing : countBelow(cuts, value);
      else bins[i * width + j] = value >= 0 && value < missing ? value : missing;
    }
  }
  return bins;
}
