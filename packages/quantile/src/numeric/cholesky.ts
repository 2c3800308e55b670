// Symmetric positive semi-definite systems. A matrix is a square, row after row in one array, of which only the lower
// triangle is read. Matrix libraries fail on a singular one without saying where, and cost a worker 60 ms to import.

/**
 * Replaces the lower triangle by the L for which LLᵀ is the matrix, and says which columns are independent. A column
 * is not, and is 0 in L, if the earlier ones leave at most the share `tolerance` of its diagonal entry.
 */
export function cholesky(matrix: Float64Array, size: number, tolerance: number): boolean[] {
  const independent: boolean[] = [];
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let explained = 0;
      for (let k = 0; k < j; k++) explained += matrix[i * size + k] * matrix[j * size + k];
      const rest = matrix[i * size + j] - explained;
      if (j === i) independent.push(rest > tolerance * Math.abs(matrix[i * size + i]));
      matrix[i * size + j] = !independent[j] ? 0 : j === i ? Math.sqrt(rest) : rest / matrix[j * size + j];
    }
  }
  return independent;
}

/** Replaces b by the x for which Lx = b, and returns it. A dependent column gets 0. */
export function solveLower(factor: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  for (let i = 0; i < size; i++) {
    let rest = b[i];
    for (let k = 0; k < i; k++) rest -= factor[i * size + k] * b[k];
    b[i] = factor[i * size + i] > 0 ? rest / factor[i * size + i] : 0;
  }
  return b;
}

/** The same for Lᵀx = b. After `solveLower`, it completes the solution of LLᵀx = b. */
export function solveUpper(factor: Float64Array, b: Float64Array): Float64Array {
  const size = b.length;
  for (let i = size - 1; i >= 0; i--) {
    let rest = b[i];
    for (let k = i + 1; k < size; k++) rest -= factor[k * size + i] * b[k];
    b[i] = factor[i * size + i] > 0 ? rest / factor[i * size + i] : 0;
  }
  return b;
}
