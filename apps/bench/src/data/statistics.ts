// Worked out here from the rows, so that the benchmark does not rest on the summaries of what it measures.
import type { Table } from "@fair/core";
import type { Features, QuantileModel } from "@fair/quantile";
import { cellsOf, type DataSet } from "./data-sets.js";

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A column of `twins` for the people whom `original` has in the baseline, and then for the others. */
export function byGroup(data: DataSet, original: Table, twins: Table, name: string): string[][] {
  const groups = cellsOf(original, data.protectedAttribute);
  const cells = cellsOf(twins, name);
  return [true, false].map((inBaseline) => cells.filter((_, i) => (groups[i] === data.baseline) === inBaseline));
}

export interface Gap {
  readonly gap: number;
  readonly standardError: number;
}

/** The baseline's mean outcome minus the others'. */
export function gapOf(data: DataSet, original: Table, twins: Table): Gap {
  const [baseline, others] = byGroup(data, original, twins, data.outcome).map((cells) => {
    const values = cells.map(Number);
    const center = mean(values);
    return { center, variance: mean(values.map((value) => (value - center) ** 2)) / (values.length - 1) };
  });
  return { gap: baseline.center - others.center, standardError: Math.sqrt(baseline.variance + others.variance) };
}

/** Half the sum of the absolute differences between two samples' shares of each value. */
export function shareDistance([first, second]: readonly string[][]): number {
  const differences = new Map<string, number>();
  for (const cell of first) differences.set(cell, (differences.get(cell) ?? 0) + 1 / first.length);
  for (const cell of second) differences.set(cell, (differences.get(cell) ?? 0) - 1 / second.length);
  return [...differences.values()].reduce((sum, difference) => sum + Math.abs(difference), 0) / 2;
}

export function predictLevels(model: QuantileModel, x: Features, levels: readonly number[]): Float64Array[] {
  return levels.map((level) => model.quantile(x, new Float64Array(x.rowCount).fill(level)));
}

export function pinballLoss(y: Float64Array, quantiles: readonly Float64Array[], levels: readonly number[]): number {
  const lossAt = (level: number, k: number): number =>
    mean(Array.from(y, (value, i) => (value - quantiles[k][i]) * (level - Number(value < quantiles[k][i]))));
  return mean(levels.map(lossAt));
}
