import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { SparseRows } from "../sparse-rows.js";

/** The lower triangle of Xᵀ·diag(weights)·X, in a row-major square. */
export function gramMatrix(
  { rowCount, columnCount, starts, columns, values }: SparseRows,
  weights: Float64Array,
): Float64Array {
  const gram = new Float64Array(columnCount * columnCount);
  for (let i = 0; i < rowCount; i++) {
    const start = starts[i];
    const end = starts[i + 1];
    for (let cell = start; cell < end; cell++) {
      const factor = weights[i] * values[cell];
      const offset = columns[cell] * columnCount;
      for (let other = start; other <= cell; other++) gram[offset + columns[other]] += factor * values[other];
    }
  }
  return gram;
}

/** Factorises Xᵀ·diag(weights)·X. Near an optimum it is all but singular, so its diagonal is raised as little as works. */
export function factorize(x: SparseRows, weights: Float64Array): CholeskyDecomposition {
  const size = x.columnCount;
  const gram = gramMatrix(x, weights);
  const matrix = new Matrix(size, size);
  for (let j = 0; j < size; j++) {
    for (let k = 0; k < j; k++) matrix.set(j, k, gram[j * size + k]).set(k, j, gram[j * size + k]);
  }
  for (let ridge = 1e-14; ; ridge *= 100) {
    for (let j = 0; j < size; j++) matrix.set(j, j, gram[j * size + j] * (1 + ridge) || 1);
    const factors = new CholeskyDecomposition(matrix);
    if (factors.isPositiveDefinite() || ridge > 1) return factors;
  }
}

export function solve(factors: CholeskyDecomposition, rightSide: Float64Array): Float64Array {
  return Float64Array.from(factors.solve(Matrix.columnVector(rightSide)).getColumn(0));
}

/** Each row's xᵀ(XᵀWX)⁻¹x, which is in proportion to the variance of its fitted value. */
export function leverages(x: SparseRows, weights: Float64Array): Float64Array {
  const { starts, columns, values, columnCount } = x;
  const inverse = Float64Array.from(factorize(x, weights).solve(Matrix.eye(columnCount)).to1DArray());
  return weights.map((_, i) => {
    let sum = 0;
    for (let cell = starts[i]; cell < starts[i + 1]; cell++) {
      const offset = columns[cell] * columnCount;
      for (let other = starts[i]; other < starts[i + 1]; other++)
        sum += values[cell] * values[other] * inverse[offset + columns[other]];
    }
    return sum;
  });
}
