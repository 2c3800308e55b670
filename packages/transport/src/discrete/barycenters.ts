import type { Column } from "@fair/core";
import { firstWhere } from "@fair/core/internal";
import { type Metric, rowFiller } from "./costs.js";
import { comparePoints } from "./distinct-points.js";
import type { PlanRow } from "./problem.js";

/** The mean of a coordinate over the targets of a plan's row, leaving out those whose value is to be skipped. */
export function meanOver({ targets, masses }: PlanRow, values: Float64Array, skipped: readonly number[] = []): number {
  let mean = Number.NaN;
  let total = 0;
  for (let k = 0; k < targets.length; k++) {
    const value = values[targets[k]];
    if (masses[k] === 0 || (skipped.length > 0 && skipped.includes(value))) continue;
    // A running mean is exact where all the targets agree.
    mean = total === 0 ? value : mean + (value - mean) * (masses[k] / (total + masses[k]));
    total += masses[k];
  }
  return mean;
}

/** The value of a coordinate that receives most of a row's mass. */
export function modeOver({ targets, masses }: PlanRow, values: Float64Array): number {
  const totals = new Map<number, number>();
  for (const [k, target] of targets.entries())
    totals.set(values[target], (totals.get(values[target]) ?? 0) + masses[k]);
  return [...totals].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

function findEqual(sorted: readonly Column[], points: readonly Column[], row: number): number {
  const count = sorted[0].values.length;
  const place = firstWhere(0, count, (i) => comparePoints(points, row, sorted, i) <= 0);
  return place < count && comparePoints(points, row, sorted, place) === 0 ? place : -1;
}

function placeOfLeast(values: Float64Array): number {
  let best = 0;
  for (let j = 1; j < values.length; j++) if (values[j] < values[best]) best = j;
  return best;
}

/** For each point, the nearest of some sorted, distinct points; the first where several are as near. */
export function findNearest(sorted: readonly Column[], metric: Metric, points: readonly Column[]): Int32Array {
  const fill = rowFiller(metric, points, sorted);
  let distances: Float64Array | undefined;
  return Int32Array.from(points[0].values, (_, row) => {
    const equal = findEqual(sorted, points, row);
    if (equal >= 0) return equal;
    distances ??= new Float64Array(sorted[0].values.length);
    fill(row, distances);
    return placeOfLeast(distances);
  });
}
