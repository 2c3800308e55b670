// Weighted least squares on a basis. It is factored once, since every variable tested given the same set reuses it.
import type { Basis } from "./basis.js";

/** A function that keeps less of its square than this, once earlier ones are taken out, adds nothing to them. */
const REDUNDANT = 1e-8;

export interface Fit {
  readonly residuals: Float64Array;
  /** How many functions were fitted. */
  readonly rank: number;
}

export interface Adjustment {
  /** The number of independent functions in the basis. */
  readonly rank: number;
  /** Fits every function. */
  fitAll(target: Float64Array): Fit & { readonly slopes: Float64Array };
  /** Fits only the terms that explain more than chance would, since each function costs the test some power. */
  fit(target: Float64Array): Fit;
}

export function innerProduct(a: Float64Array, b: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += weights[i] * a[i] * b[i];
  return sum / a.length;
}

function crossProducts({ width, starts, indices, values }: Basis, weights: Float64Array): Float64Array[] {
  const lower = Array.from({ length: width }, (_, i) => new Float64Array(i + 1));
  for (let row = 0; row < weights.length; row++) {
    const start = starts[row];
    for (let a = start; a < starts[row + 1]; a++) {
      const line = lower[indices[a]];
      const weighted = weights[row] * values[a];
      for (let b = start; b <= a; b++) line[indices[b]] += weighted * values[b];
    }
  }
  return lower;
}

/** Solves the first `count` rows of L x = b in place. A redundant function, marked by a zero pivot, gets 0. */
function solveLower(lower: readonly Float64Array[], vector: Float64Array, count: number): void {
  for (let i = 0; i < count; i++) {
    const line = lower[i];
    let rest = vector[i];
    for (let k = 0; k < i; k++) rest -= line[k] * vector[k];
    vector[i] = line[i] > 0 ? rest / line[i] : 0;
  }
}

function solveUpper(lower: readonly Float64Array[], vector: Float64Array): void {
  for (let i = lower.length - 1; i >= 0; i--) {
    const line = lower[i];
    vector[i] = line[i] > 0 ? vector[i] / line[i] : 0;
    for (let k = 0; k < i; k++) vector[k] -= line[k] * vector[i];
  }
}

/** Cholesky's factorisation in place, which passes over redundant functions instead of failing. */
function factor(lower: readonly Float64Array[]): void {
  for (const [i, line] of lower.entries()) {
    solveLower(lower, line, i);
    const rest = line.subarray(0, i).reduce((sum, value) => sum - value * value, line[i]);
    line[i] = rest > REDUNDANT * line[i] ? Math.sqrt(rest) : 0;
  }
}

function multiplyTransposed(basis: Basis, target: Float64Array, weights: Float64Array): Float64Array {
  const { width, starts, indices, values } = basis;
  const sums = new Float64Array(width);
  for (let row = 0; row < target.length; row++) {
    const weighted = weights[row] * target[row];
    for (let k = starts[row], end = starts[row + 1]; k < end; k++) sums[indices[k]] += weighted * values[k];
  }
  return sums;
}

function subtractFitted({ starts, indices, values }: Basis, target: Float64Array, slopes: Float64Array): Float64Array {
  const residuals = new Float64Array(target.length);
  for (let row = 0; row < target.length; row++) {
    let rest = target[row];
    for (let k = starts[row], end = starts[row + 1]; k < end; k++) rest -= slopes[indices[k]] * values[k];
    residuals[row] = rest;
  }
  return residuals;
}

const sumOfSquares = (values: Float64Array): number => values.reduce((sum, value) => sum + value * value, 0);

export function fitAdjustment(basis: Basis, weights: Float64Array): Adjustment {
  const lower = crossProducts(basis, weights);
  factor(lower);
  const rankOf = (start: number, end: number): number => lower.slice(start, end).filter((line) => line.at(-1)).length;
  const rank = rankOf(0, basis.width);
  // Coordinates on the functions made orthonormal in turn. Their squares are what each adds to the fit.
  const coordinatesOf = (target: Float64Array): Float64Array => {
    const coordinates = multiplyTransposed(basis, target, weights);
    solveLower(lower, coordinates, basis.width);
    return coordinates;
  };
  return {
    rank,
    fitAll(target: Float64Array): ReturnType<Adjustment["fitAll"]> {
      const slopes = coordinatesOf(target);
      solveUpper(lower, slopes);
      return { residuals: subtractFitted(basis, target, slopes), rank, slopes };
    },
    fit(target: Float64Array): Fit {
      const slopes = coordinatesOf(target);
      const unexplained = target.length * innerProduct(target, target, weights) - sumOfSquares(slopes);
      const noise = unexplained / Math.max(1, target.length - rank);
      let kept = rank;
      for (const [term, end] of basis.termEnds.slice(1).entries()) {
        const start = basis.termEnds[term];
        const freedom = rankOf(start, end);
        // The mean of a chi-squared variable, and one standard deviation.
        if (sumOfSquares(slopes.subarray(start, end)) > noise * (freedom + Math.sqrt(2 * freedom))) continue;
        slopes.fill(0, start, end);
        kept -= freedom;
      }
      solveUpper(lower, slopes);
      return { residuals: subtractFitted(basis, target, slopes), rank: kept };
    },
  };
}
