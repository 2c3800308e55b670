// Symmetric positive semi-definite systems. A matrix is a square, row after row in one array, of which only the lower
// triangle is read. Matrix libraries fail on a singular one without saying where, and cost a worker 60 ms to import.

/** Takes the earlier columns out of column `j`, two rows at a time, so that neither sum waits on its own additions. */
function subtractExplained(matrix: Float64Array, size: number, j: number): void {
  for (let i = j; i < size; i += 2) {
    const [own, first, second] = [j * size, i * size, Math.min(i + 1, size - 1) * size];
    let firstSum = 0;
    let secondSum = 0;
    for (let k = 0; k < j; k++) {
      const factor = matrix[own + k];
      firstSum += matrix[first + k] * factor;
      secondSum += matrix[second + k] * factor;
    }
    matrix[first + j] -= firstSum;
    if (second > first) matrix[second + j] -= secondSum;
  }
}

/**
 * Replaces the lower triangle by the L for which LLᵀ is the matrix, and says which columns are independent. A column
 * is not, and is 0 in L, if the earlier ones leave at most the share `tolerance` of its diagonal entry.
 */
export function cholesky(matrix: Float64Array, size: number, tolerance: number): boolean[] {
  const independent: boolean[] = [];
  for (let j = 0; j < size; j++) {
    const diagonal = matrix[j * size + j];
    subtractExplained(matrix, size, j);
    independent.push(matrix[j * size + j] > tolerance * Math.abs(diagonal));
    const pivot = independent[j] ? Math.sqrt(matrix[j * size + j]) : 0;
    for (let i = j + 1; i < size; i++) matrix[i * size + j] = independent[j] ? matrix[i * size + j] / pivot : 0;
    matrix[j * size + j] = pivot;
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
