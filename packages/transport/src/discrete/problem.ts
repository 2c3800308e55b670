import { FairError, type RunOptions, type Warning } from "@fair/core";

/** A transport problem between distinct points of positive weight. */
export interface Problem {
  /** Source weights, on any scale. */
  readonly supply: Float64Array;
  /** Target weights, on any scale. */
  readonly demand: Float64Array;
  /** One row per source, less the offsets. Every row and column has 0 as its least entry. */
  readonly costs: Float64Array;
  readonly rowOffsets: Float64Array;
  readonly columnOffsets: Float64Array;
}

export type CostedWeights = Pick<Problem, "supply" | "demand" | "costs">;

/** Where one source point's mass goes. */
export interface PlanRow {
  /** Indices of the target points that receive some, in increasing order. */
  readonly targets: Int32Array;
  /** The mass that each receives. Over all rows of a plan, the masses sum to 1. */
  readonly masses: Float64Array;
}

/** A feasible plan, optimal if converged. */
export interface Solution {
  row(source: number): PlanRow;
  readonly converged: boolean;
  readonly iterations: number;
  readonly regularization: number;
  readonly warnings: readonly Warning[];
}

/** A method, with its options already bound. */
export interface Solver {
  readonly name: string;
  readonly mostPairs: number;
  solve(problem: Problem): Promise<Solution>;
}

export type Watchers = Pick<RunOptions, "onProgress" | "signal">;

const MOST_POINTS = 100_000;
const count = (value: number): string => value.toLocaleString("en-US");

export function checkProblemSize({ name, mostPairs }: Solver, sources: number, targets: number): void {
  if (sources * targets <= mostPairs && Math.max(sources, targets) <= MOST_POINTS) return;
  throw new FairError(
    "problem-too-large",
    `${name} takes up to ${count(mostPairs)} pairs of distinct points and ${count(MOST_POINTS)} points a side, ` +
      `but this problem has ${count(sources)} by ${count(targets)}. Use the sequential or Gaussian method, ` +
      "which never pair points, or take a sample, or round the values so that more points merge.",
  );
}

/**
 * Takes the least cost out of each row and then each column, in place. The best plan stays the same, and one far
 * point no longer swamps the digits that tell the others apart.
 */
export function createProblem(supply: Float64Array, demand: Float64Array, costs: Float64Array): Problem {
  const width = demand.length;
  const columnOffsets = new Float64Array(width).fill(Number.POSITIVE_INFINITY);
  const rowOffsets = supply.map((_, i) => lowerRow(costs.subarray(i * width, (i + 1) * width), columnOffsets));
  for (let start = 0; start < costs.length; start += width) subtract(costs.subarray(start), columnOffsets);
  return { supply, demand, costs, rowOffsets, columnOffsets };
}

function lowerRow(row: Float64Array, columnLeast: Float64Array): number {
  let least = row[0];
  for (let j = 1; j < row.length; j++) if (row[j] < least) least = row[j];
  for (let j = 0; j < row.length; j++) {
    row[j] -= least;
    if (row[j] < columnLeast[j]) columnLeast[j] = row[j];
  }
  return least;
}

function subtract(row: Float64Array, offsets: Float64Array): void {
  for (let j = 0; j < offsets.length; j++) row[j] -= offsets[j];
}

export function largestCost({ costs }: CostedWeights): number {
  let largest = 0;
  for (let k = 0; k < costs.length; k++) if (costs[k] > largest) largest = costs[k];
  return largest;
}

/** Each column's mean cost, given the share of each row. */
export function columnMeans({ costs, demand }: Problem, shares: Float64Array): Float64Array {
  const width = demand.length;
  const means = new Float64Array(width);
  for (let i = 0; i < shares.length; i++) addScaled(means, costs.subarray(i * width, (i + 1) * width), shares[i]);
  return means;
}

export function addScaled(sums: Float64Array, values: ArrayLike<number>, factor: number): void {
  for (let j = 0; j < sums.length; j++) sums[j] += factor * values[j];
}

export function planCost({ costs, rowOffsets, columnOffsets }: Problem, solution: Solution): number {
  const rowCosts = rowOffsets.map((offset, i) => {
    const { targets, masses } = solution.row(i);
    const start = i * columnOffsets.length;
    let sum = 0;
    for (let k = 0; k < targets.length; k++) {
      sum += masses[k] * (costs[start + targets[k]] + columnOffsets[targets[k]] + offset);
    }
    return sum;
  });
  return rowCosts.reduce((sum, cost) => sum + cost, 0);
}
