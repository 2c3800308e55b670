import { cholesky } from "../numeric/cholesky.js";
import type { SparseRows } from "../sparse-rows.js";

/** Whether the four rows from this one on have their cells in the same columns. */
function startsFourAlike({ rowCount, starts, columns }: SparseRows, row: number): boolean {
  if (row + 4 > rowCount) return false;
  const width = starts[row + 1] - starts[row];
  for (let next = row + 1; next < row + 4; next++) if (starts[next + 1] - starts[next] !== width) return false;
  for (let cell = starts[row + 1], end = starts[row + 4]; cell < end; cell++)
    if (columns[cell] !== columns[cell - width]) return false;
  return true;
}

/** Adds four rows that are alike, with a quarter of the writes. */
function addFourRows(
  { columnCount, starts, columns, values }: SparseRows,
  row: number,
  weights: Float64Array,
  gram: Float64Array,
): void {
  const start = starts[row];
  const width = starts[row + 1] - start;
  for (let cell = start; cell < start + width; cell++) {
    const first = weights[row] * values[cell];
    const second = weights[row + 1] * values[cell + width];
    const third = weights[row + 2] * values[cell + 2 * width];
    const fourth = weights[row + 3] * values[cell + 3 * width];
    const offset = columns[cell] * columnCount;
    for (let k = start; k <= cell; k++) {
      gram[offset + columns[k]] +=
        first * values[k] + second * values[k + width] + third * values[k + 2 * width] + fourth * values[k + 3 * width];
    }
  }
}

function addRow(
  { columnCount, starts, columns, values }: SparseRows,
  row: number,
  weight: number,
  gram: Float64Array,
): void {
  const start = starts[row];
  for (let cell = start, end = starts[row + 1]; cell < end; cell++) {
    const factor = weight * values[cell];
    const offset = columns[cell] * columnCount;
    for (let k = start; k <= cell; k++) gram[offset + columns[k]] += factor * values[k];
  }
}

/** The lower triangle of Xᵀ·diag(weights)·X, in a row-major square. */
export function gramMatrix(x: SparseRows, weights: Float64Array): Float64Array {
  const gram = new Float64Array(x.columnCount * x.columnCount);
  for (let row = 0; row < x.rowCount; ) {
    const alike = startsFourAlike(x, row);
    if (alike) addFourRows(x, row, weights, gram);
    else addRow(x, row, weights[row], gram);
    row += alike ? 4 : 1;
  }
  return gram;
}

/** Factorises Xᵀ·diag(weights)·X. Near an optimum it is all but singular, so its diagonal is raised as little as works. */
export function factorize(x: SparseRows, weights: Float64Array): Float64Array {
  const size = x.columnCount;
  const gram = gramMatrix(x, weights);
  for (let ridge = 1e-14; ; ridge *= 100) {
    const factor = gram.slice();
    for (let j = 0; j < size; j++) factor[j * size + j] = gram[j * size + j] * (1 + ridge) || 1;
    if (cholesky(factor, size, 0).every(Boolean) || ridge > 1) return factor;
  }
}
