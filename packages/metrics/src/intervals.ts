import type { Warning } from "@fair/core";
import { plural, sortedQuantile } from "@fair/core/internal";

/** The central interval that holds the share `level` of the values: from 2.5% to 97.5% at 0.95. */
export function percentileInterval(values: ArrayLike<number>, level: number): [number, number] {
  const sorted = Float64Array.from(values).sort();
  return [sortedQuantile(sorted, (1 - level) / 2), sortedQuantile(sorted, (1 + level) / 2)];
}

/**
 * A percentile interval from bootstrap replicates. The k-th of n replicates stands for the level k / (n + 1); reading
 * them as `percentileInterval` does would make a 95% interval from 50 replicates cover 91% of the time.
 */
export function confidenceInterval(replicates: ArrayLike<number>, level: number): [number, number] {
  const count = replicates.length;
  return percentileInterval(replicates, Math.min(1, (level * (count + 1)) / (count - 1)));
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** The sample standard deviation, or 0 for one value. */
export function standardDeviation(values: ArrayLike<number>): number {
  const center = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - center) ** 2;
  return Math.sqrt(squares / Math.max(1, values.length - 1));
}

/** The weighted mean of some rows' values. */
export function meanOver(rows: Int32Array, weights: Float64Array, values: Float64Array): number {
  let [sum, total] = [0, 0];
  for (const row of rows) {
    sum += weights[row] * values[row];
    total += weights[row];
  }
  return sum / total;
}

/** An interval needs at least one replicate beyond each of its ends. */
export function fewestReplicates(level: number): number {
  return Math.round(2 / (1 - level));
}

export function fewReplicatesWarnings(replicates: number, level: number): Warning[] {
  if (replicates === 0 || replicates >= fewestReplicates(level)) return [];
  const message = `With ${plural(replicates, "replicate")}, intervals at level ${level} are too narrow. Use at least ${fewestReplicates(level)}.`;
  return [{ code: "few-replicates", message }];
}
