// Conformalized quantile regression (Romano, Patterson and Candès 2019), with one split.
import { deriveSeed, FairError, keyedUniform } from "@fair/core";
import type { Features, QuantileModel, TrainingData } from "../learner.js";

/** A range of the target, with both ends included. */
export interface QuantileInterval {
  /** The lower end. */
  readonly low: number;
  /** The upper end. */
  readonly high: number;
}

/** Keeps a product such as 100 × 0.55 from rounding up to the next rank. */
const ROUNDING = 1e-9;

const rankFor = (count: number, level: number): number => Math.max(1, Math.ceil((count + 1) * level - ROUNDING));

/** The rows to fit on and those to hold out, drawn without a look at their values. */
export function holdOut(rowCount: number, level: number, share: number, seed: number): [Int32Array, Int32Array] {
  const count = Math.min(Math.round(share * rowCount), rowCount - 1);
  if (rankFor(count, level) > count) {
    const needed = Math.max(1, Math.ceil(level / (1 - level) - ROUNDING));
    const message = `To guarantee a coverage of ${level}, at least ${needed} rows must be held out, but a share of ${share} of these ${rowCount} is ${count}. Give more rows, a larger share or a lower level.`;
    throw new FairError("too-few-rows", message);
  }
  const stream = deriveSeed(seed, "conformal");
  const keys = new Float64Array(rowCount).map((_, row) => keyedUniform(stream, row));
  const shuffled = Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  return [shuffled.slice(count).sort(), shuffled.slice(0, count).sort()];
}

function centralQuantiles(model: QuantileModel, x: Features, level: number): Float64Array[] {
  return [(1 - level) / 2, (1 + level) / 2].map((u) => model.quantile(x, new Float64Array(x.rowCount).fill(u)));
}

/** How far each end must move outwards for the interval to cover enough held-out rows. It may be negative. */
export function findMargin(model: QuantileModel, { x, y }: TrainingData, level: number): number {
  const [lows, highs] = centralQuantiles(model, x, level);
  const misses = y.map((value, row) => Math.max(lows[row] - value, value - highs[row]));
  return misses.sort()[rankFor(y.length, level) - 1];
}

export function intervalsOf(model: QuantileModel, x: Features, level: number, margin: number): QuantileInterval[] {
  const [lows, highs] = centralQuantiles(model, x, level);
  // Tied values sit exactly on an end, and must not fall outside by the rounding of this sum.
  const reach = (end: number): number => margin && margin + 2 * Number.EPSILON * (Math.abs(end) + Math.abs(margin));
  return Array.from(lows, (from, row) => {
    const [low, high] = [from - reach(from), highs[row] + reach(highs[row])];
    return low <= high ? { low, high } : { low: (low + high) / 2, high: (low + high) / 2 };
  });
}
