// Weighted least squares on a basis. It is factored once, since every variable tested given the same set reuses it.
import { cholesky, solveLower, solveUpper } from "@fair/quantile/internal";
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

function crossProducts({ width, starts, indices, values }: Basis, weights: Float64Array): Float64Array {
  const lower = new Float64Array(width * width);
  for (let row = 0; row < weights.length; row++) {
    const [start, weight] = [starts[row], weights[row]];
    let a = starts[row + 1] - 1;
    // Four lines at a time share the reading of the row, which is most of the cost. What falls above the diagonal is never read.
    for (; a >= start + 3; a -= 4) {
      const [l0, l1, l2, l3] = [
        indices[a] * width,
        indices[a - 1] * width,
        indices[a - 2] * width,
        indices[a - 3] * width,
      ];
      const [w0, w1, w2, w3] = [
        weight * values[a],
        weight * values[a - 1],
        weight * values[a - 2],
        weight * values[a - 3],
      ];
      for (let b = start; b <= a; b++) {
        const index = indices[b];
        const value = values[b];
        lower[l0 + index] += w0 * value;
        lower[l1 + index] += w1 * value;
        lower[l2 + index] += w2 * value;
        lower[l3 + index] += w3 * value;
      }
    }
    for (; a >= start; a--) {
      for (let b = start; b <= a; b++) lower[indices[a] * width + indices[b]] += weight * values[a] * values[b];
    }
  }
  return lower;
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
  const independent = cholesky(lower, basis.width, REDUNDANT);
  const rankOf = (start: number, end: number): number => independent.slice(start, end).filter(Boolean).length;
  const rank = rankOf(0, basis.width);
  // Coordinates on the functions made orthonormal in turn. Their squares are what each adds to the fit.
  const coordinatesOf = (target: Float64Array): Float64Array =>
    solveLower(lower, multiplyTransposed(basis, target, weights));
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
