// The preprocessing of Portnoy and Koenker (1997). Rows far above the fitted plane matter only through their sum, and
// so do rows far below it. Merging them can only lower the loss, and leaves it unchanged if none changes side, so a
// solution of the small problem that passes that check is a solution of the whole.
import { keyedUniform } from "@fair/core";
import { weightedQuantile } from "@fair/core/internal";
import { type SparseRows, SparseRowsBuilder, transposeTimes } from "../sparse-rows.js";
import { takeValues } from "../take.js";
import { frischNewton, type Regression, residuals, type Solution } from "./frisch-newton.js";

const KEPT = 0;
const ABOVE = 1;
const BELOW = -1;
/** Past this share of kept rows, solving the whole problem is as quick. */
const MOST_KEPT_SHARE = 0.5;
/** Cut-offs need not be exact, so they are read from about this many rows. */
const CUTOFF_SAMPLE = 4000;
const ON_THE_PLANE = 1e-10;

/** The kept rows, followed by one mean row for each of the given sides. */
function merge({ x, y, weights }: Regression, sides: Int8Array, mergedSides: readonly number[]): Regression {
  const kept: number[] = [];
  for (let i = 0; i < sides.length; i++) if (sides[i] === KEPT) kept.push(i);
  const merged = mergedSides.filter((side) => sides.includes(side));
  const cellCount = kept.reduce((sum, i) => sum + x.starts[i + 1] - x.starts[i], merged.length * x.columnCount);
  const rows = new SparseRowsBuilder(kept.length + merged.length, x.columnCount, cellCount);
  const newY = kept.map((i) => y[i]);
  const newWeights = kept.map((i) => weights[i]);
  for (const i of kept) {
    for (let cell = x.starts[i]; cell < x.starts[i + 1]; cell++) rows.add(x.columns[cell], x.values[cell]);
    rows.endRow();
  }
  for (const side of merged) {
    const share = new Float64Array(y.length);
    let sumOfY = 0;
    for (let i = 0; i < y.length; i++) {
      if (sides[i] === side) share[i] = weights[i];
      sumOfY += share[i] * y[i];
    }
    const sums = transposeTimes(x, share);
    const total = sums[0]; // The intercept's column.
    for (let j = 0; j < sums.length; j++) rows.add(j, sums[j] / total);
    rows.endRow();
    newY.push(sumOfY / total);
    newWeights.push(total);
  }
  return { x: rows.matrix, y: Float64Array.from(newY), weights: Float64Array.from(newWeights) };
}

/** The value with about the given share of the rows, or of their weight, below it. */
function roughQuantile(values: Float64Array, share: number, weights?: Float64Array): number {
  const size = Math.min(values.length, CUTOFF_SAMPLE);
  const sample = Array.from({ length: size }, (_, k) => Math.floor(((k + keyedUniform(0, k)) * values.length) / size));
  sample.sort((i, j) => values[i] - values[j]);
  const sampleWeights = Float64Array.from(sample, (i) => weights?.[i] ?? 1);
  return weightedQuantile(takeValues(values, sample), sampleWeights, share);
}

/** Moves the plane up or down until the level's share of the weight is below it. */
function shiftToLevel(problem: Regression, coefficients: Float64Array, level: number): Float64Array {
  const shifted = coefficients.slice();
  shifted[0] += roughQuantile(residuals(problem, coefficients), level, problem.weights);
  return shifted;
}

/** The relative standard error of each row's fitted value, if the columns were uncorrelated. */
function roughStandardErrors({ rowCount, columnCount, starts, columns, values }: SparseRows): Float64Array {
  const squares = new Float64Array(columnCount);
  for (let cell = 0; cell < starts[rowCount]; cell++) squares[columns[cell]] += values[cell] * values[cell];
  const errors = new Float64Array(rowCount);
  for (let i = 0; i < rowCount; i++) {
    let variance = 0;
    for (let cell = starts[i]; cell < starts[i + 1]; cell++)
      variance += (values[cell] * values[cell]) / squares[columns[cell]];
    errors[i] = Math.sqrt(variance);
  }
  return errors;
}

/** Keeps the rows nearest the plane, measured in standard errors, so that rows of rare categories stay. */
function chooseSides(residual: Float64Array, errors: Float64Array, keptShare: number): Int8Array {
  const distances = residual.map((value, i) => Math.abs(value) / errors[i]);
  const cutoff = roughQuantile(distances, keptShare);
  const sides = new Int8Array(residual.length);
  for (let i = 0; i < sides.length; i++) if (distances[i] > cutoff) sides[i] = residual[i] > 0 ? ABOVE : BELOW;
  return sides;
}

/** Keeps the merged rows that turned out to be on the other side, and counts them. */
function keepStrays(sides: Int8Array, residual: Float64Array): number {
  let strays = 0;
  for (let i = 0; i < sides.length; i++) {
    if (sides[i] * residual[i] >= -ON_THE_PLANE) continue;
    sides[i] = KEPT;
    strays++;
  }
  return strays;
}

function solveScreened(
  problem: Regression,
  level: number,
  guess: Float64Array,
  errors: Float64Array,
  firstShare: number,
): Solution {
  const residual = residuals(problem, guess);
  for (let share = firstShare; share < MOST_KEPT_SHARE; share *= 2) {
    const sides = chooseSides(residual, errors, share);
    for (let repair = 0; repair < 4; repair++) {
      const solution = frischNewton(merge(problem, sides, [ABOVE, BELOW]), level, guess);
      const strays = keepStrays(sides, residuals(problem, solution.coefficients));
      if (strays === 0 && solution.converged) return solution;
      if (strays === 0 || strays > 0.25 * share * sides.length) break;
    }
  }
  return frischNewton(problem, level, guess);
}

/** Returns the function that solves the problem at a level, sooner if it is given the solution at a nearby one. */
export function levelSolver(problem: Regression): (level: number, nearby?: Float64Array) => Solution {
  const { rowCount, columnCount } = problem.x;
  const origin = new Float64Array(columnCount);
  const keptShare = 4 * Math.sqrt(columnCount / rowCount);
  if (keptShare >= MOST_KEPT_SHARE / 2) {
    return (level, nearby = origin) => frischNewton(problem, level, shiftToLevel(problem, nearby, level));
  }
  const errors = roughStandardErrors(problem.x);
  const pilot = (level: number): Float64Array => {
    const sides = new Int8Array(rowCount).map((_, i) => (keyedUniform(1, i) < keptShare ? KEPT : ABOVE));
    return frischNewton(merge(problem, sides, []), level, shiftToLevel(problem, origin, level)).coefficients;
  };
  return (level, nearby) =>
    nearby
      ? solveScreened(problem, level, shiftToLevel(problem, nearby, level), errors, keptShare)
      : solveScreened(problem, level, pilot(level), errors, 3 * keptShare);
}
