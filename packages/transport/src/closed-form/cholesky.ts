// ml-matrix's own Cholesky factor is for definite matrices only, and does not say which coordinate is at fault.
import { FairError } from "@fair/core";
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
  const rows = order.map(() => new Float64Array(order.length));
  for (const [a, row] of rows.entries()) {
    const variance = covariance[order[a]][order[a]];
    for (let b = 0; b <= a; b++) {
      let rest = covariance[order[a]][order[b]];
      for (let k = 0; k < b; k++) rest -= row[k] * rows[b][k];
      if (b === a && rest > LEAST_FREE_VARIANCE * Math.abs(variance)) row[a] = Math.sqrt(rest);
      else if (rows[b][b] > 0) row[b] = rest / rows[b][b];
      else if (!(Math.abs(rest) <= SLACK * Math.sqrt(variance) * Math.sqrt(covariance[order[b]][order[b]]))) {
        throw notPositive(side, order[a]);
      }
    }
  }
  return new Matrix(rows);
}

/** The X for which X·lower = product, where `lower` is triangular with no 0 on its diagonal. */
export function divideByLower(product: Matrix, lower: Matrix): number[][] {
  const columns = lower.transpose().to2DArray();
  return product.to2DArray().map((row) => {
    for (let b = row.length - 1; b >= 0; b--) {
      for (let k = b + 1; k < row.length; k++) row[b] -= row[k] * columns[b][k];
      row[b] /= columns[b][b];
    }
    return row;
  });
}
