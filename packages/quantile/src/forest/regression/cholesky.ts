// Small symmetric positive definite systems, row after row in one array. A fit solves thousands of them, and
// workers would otherwise spend longer importing a matrix library than using it.
import { log } from "../../portable-math.js";

/** The lower triangular factor. Rounding can make a pivot negative, so pivots have a floor. */
export function cholesky(matrix: Float64Array, size: number): Float64Array {
  const factor = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j];
      for (let k = 0; k < j; k++) rest -= factor[i * size + k] * factor[j * size + k];
      factor[i * size + j] =
        j < i ? rest / factor[j * size + j] : Math.sqrt(Math.max(rest, 1e-12 * matrix[i * size + i], 1e-100));
    }
  }
  return factor;
}

/** Solves L x = b. */
export function forwardSolve(factor: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  const x = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    let rest = b[i];
    for (let k = 0; k < i; k++) rest -= factor[i * size + k] * x[k];
    x[i] = rest / factor[i * size + i];
  }
  return x;
}

/** Solves L Lᵀ x = b. */
export function solve(factor: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  const x = forwardSolve(factor, b);
  for (let i = size - 1; i >= 0; i--) {
    x[i] /= factor[i * size + i];
    for (let k = 0; k < i; k++) x[k] -= factor[i * size + k] * x[i];
  }
  return x;
}

/** Half the logarithm of the determinant of L Lᵀ. */
export function halfLogDeterminant(factor: Float64Array, size: number): number {
  let total = 0;
  for (let i = 0; i < size; i++) total += log(factor[i * size + i]);
  return total;
}

export function unitVector(size: number, index: number): Float64Array {
  const vector = new Float64Array(size);
  vector[index] = 1;
  return vector;
}

export function dot(a: Float64Array, b: Float64Array, from = 0, to: number = a.length): number {
  // Separate sums let the processor overlap the additions.
  let even = 0;
  let odd = 0;
  const end = to | 0;
  let i = from | 0;
  for (; i + 3 < end; i += 4) {
    even += a[i] * b[i] + a[i + 2] * b[i + 2];
    odd += a[i + 1] * b[i + 1] + a[i + 3] * b[i + 3];
  }
  for (; i < end; i++) even += a[i] * b[i];
  return even + odd;
}

export function multiply(
  a: Float64Array,
  b: Float64Array,
  product: Float64Array = new Float64Array(a.length),
): Float64Array {
  for (let i = 0; i < a.length; i++) product[i] = a[i] * b[i];
  return product;
}

/** Adds `amount` times `values` to `sums`. */
export function addScaled(sums: Float64Array, amount: number, values: Float64Array): void {
  for (let i = 0; i < sums.length; i++) sums[i] += amount * values[i];
}
