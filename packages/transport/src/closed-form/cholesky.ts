// Triangular factors of covariances.
import { FairError } from "@fair/core";
import { cholesky, solveUpper } from "@fair/quantile/internal";
import { Matrix } from "ml-matrix";
import type { Gaussian } from "./gaussian.js";

/** A coordinate is a function of those before it if they leave less than this share of its variance. */
const LEAST_FREE_VARIANCE = 1e-12;
/** How far rounding may take a correlation from what a singular covariance implies. */
const SLACK = 1e-5;

function notPositive(side: string, coordinate: number): FairError {
  const message = `The ${side} covariance is not positive semi-definite: coordinate ${coordinate} has a negative variance, or correlations that cannot hold together.`;
  return new FairError("invalid-covariance", message);
}

/**
 * The lower-triangular L for which LLᵀ is the covariance, with coordinates in the given order. A coordinate that is
 * constant, or a linear function of earlier ones, has 0 on the diagonal.
 */
export function lowerFactor({ covariance }: Gaussian, order: readonly number[], side: string): Matrix {
  const size = order.length;
  const values = Float64Array.from(order.flatMap((i, a) => order.map((j, b) => (b <= a ? covariance[i][j] : 0))));
  const independent = cholesky(values, size, LEAST_FREE_VARIANCE);
  const factor = Matrix.from1DArray(size, size, values);
  if (independent.every(Boolean)) return factor;
  // The factor passes over a dependent coordinate, so it gives the covariance back only if that is a valid one.
  const product = factor.mmul(factor.transpose());
  for (const [a, i] of order.entries()) {
    const isMatched = (j: number, b: number): boolean =>
      b > a ||
      Math.abs(covariance[i][j] - product.get(a, b)) <=
        SLACK * Math.sqrt(covariance[i][i]) * Math.sqrt(covariance[j][j]);
    if (!order.every(isMatched)) throw notPositive(side, i);
  }
  return factor;
}

/** The X for which X·lower = product, where `lower` is triangular with no 0 on its diagonal. */
export function divideByLower(product: Matrix, lower: Matrix): number[][] {
  const factor = Float64Array.from(lower.to1DArray());
  return product.to2DArray().map((row) => [...solveUpper(factor, Float64Array.from(row))]);
}
