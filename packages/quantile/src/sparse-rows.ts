/** A matrix by its non-zero cells. Row i's are from `starts[i]` up to `starts[i + 1]`, by increasing column. */
export interface SparseRows {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float64Array;
}

/** Fills a sparse matrix one row after another. */
export class SparseRowsBuilder {
  readonly matrix: SparseRows;
  #rows = 0;
  #cells = 0;

  constructor(rowCount: number, columnCount: number, mostCells: number) {
    const starts = new Int32Array(rowCount + 1);
    this.matrix = {
      rowCount,
      columnCount,
      starts,
      columns: new Int32Array(mostCells),
      values: new Float64Array(mostCells),
    };
  }

  add(column: number, value: number): void {
    this.matrix.columns[this.#cells] = column;
    this.matrix.values[this.#cells++] = value;
  }

  endRow(): void {
    this.matrix.starts[++this.#rows] = this.#cells;
  }
}

/** Sets `product` to one row times a row-major matrix that has as many columns as `product` has entries. */
export function rowTimes(x: SparseRows, row: number, matrix: Float64Array | Float32Array, product: Float64Array): void {
  const width = product.length;
  product.fill(0);
  for (let cell = x.starts[row]; cell < x.starts[row + 1]; cell++) {
    const value = x.values[cell];
    const offset = x.columns[cell] * width;
    for (let k = 0; k < width; k++) product[k] += value * matrix[offset + k];
  }
}

/** Adds the outer product of one row and `factors` to a row-major matrix. */
export function addOuterProduct(x: SparseRows, row: number, factors: Float64Array, matrix: Float64Array): void {
  const width = factors.length;
  for (let cell = x.starts[row]; cell < x.starts[row + 1]; cell++) {
    const value = x.values[cell];
    const offset = x.columns[cell] * width;
    for (let k = 0; k < width; k++) matrix[offset + k] += value * factors[k];
  }
}

/** Sets `product` to X·vector. */
export function times(
  { rowCount, starts, columns, values }: SparseRows,
  vector: Float64Array,
  product: Float64Array,
): void {
  for (let i = 0, cell = 0; i < rowCount; i++) {
    let sum = 0;
    for (const end = starts[i + 1]; cell < end; cell++) sum += values[cell] * vector[columns[cell]];
    product[i] = sum;
  }
}

/** Xᵀ·vector. */
export function transposeTimes(
  { rowCount, columnCount, starts, columns, values }: SparseRows,
  vector: Float64Array,
): Float64Array {
  const product = new Float64Array(columnCount);
  for (let i = 0, cell = 0; i < rowCount; i++) {
    const factor = vector[i];
    for (const end = starts[i + 1]; cell < end; cell++) product[columns[cell]] += values[cell] * factor;
  }
  return product;
}
