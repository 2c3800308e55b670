// Small cells of similar rows, from a k-d tree. Comparing rows only within a cell removes most of what a smooth
// adjustment missed, and all of it where the given variables are discrete.

const LARGEST_CELL = 5;
const SAME = 1e-9;

/** Rows in an order that keeps each cell together, and where each cell ends. */
export interface Cells {
  readonly order: Int32Array;
  readonly ends: readonly number[];
}

function widestAxis(axes: readonly Float64Array[], rows: Int32Array): { axis: Float64Array; mean: number } | undefined {
  let widest: { axis: Float64Array; mean: number } | undefined;
  let most = SAME;
  for (const axis of axes) {
    const origin = axis[rows[0]];
    let sum = 0;
    let squares = 0;
    for (let i = 0; i < rows.length; i++) {
      const offset = axis[rows[i]] - origin;
      sum += offset;
      squares += offset * offset;
    }
    const spread = squares - (sum * sum) / rows.length;
    // Ties go to the earlier axis whatever the rounding, so that the order of the rows does not matter.
    if (spread <= most * (1 + SAME)) continue;
    most = spread;
    widest = { axis, mean: origin + sum / rows.length };
  }
  return widest;
}

/** Moves the rows below the cut to the front, and counts them. */
function partition(rows: Int32Array, axis: Float64Array, cut: number): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (axis[row] >= cut) continue;
    rows[i] = rows[count];
    rows[count++] = row;
  }
  return count;
}

/** Splits at the mean of the widest axis until a cell is small, or its rows are alike. */
export function formCells(axes: readonly Float64Array[], rowCount: number): Cells {
  const { order } = oneCell(rowCount);
  const ends: number[] = [];
  const pending = [rowCount];
  while (pending.length > 0) {
    const start = ends.at(-1) ?? 0;
    const rows = order.subarray(start, pending.at(-1));
    const split = rows.length > LARGEST_CELL ? widestAxis(axes, rows) : undefined;
    const below = split ? partition(rows, split.axis, split.mean - SAME) : 0;
    if (below > 0 && below < rows.length) pending.push(start + below);
    else ends.push(pending.pop() as number);
  }
  return { order, ends };
}

/** Each row's difference from its cell's weighted mean, in the cells' order. */
export function centerInCells({ order, ends }: Cells, values: Float64Array, weights: Float64Array): Float64Array {
  const centered = new Float64Array(order.length);
  let start = 0;
  for (const end of ends) {
    let total = 0;
    let sum = 0;
    for (let i = start; i < end; i++) {
      total += weights[order[i]];
      sum += weights[order[i]] * values[order[i]];
    }
    for (let i = start; i < end; i++) centered[i] = values[order[i]] - sum / total;
    start = end;
  }
  return centered;
}

export function oneCell(rowCount: number): Cells {
  return { order: new Int32Array(rowCount).map((_, row) => row), ends: [rowCount] };
}

/** Whether residuals in one cell are alike, by more than two standard errors. */
export function differBetweenCells({ order, ends }: Cells, residuals: Float64Array, weights: Float64Array): boolean {
  let [likeness, variance, start] = [0, 0, 0];
  for (const end of ends) {
    let [sum, squares, fourths] = [0, 0, 0];
    for (let i = start; i < end; i++) {
      const value = weights[order[i]] * residuals[order[i]];
      sum += value;
      squares += value * value;
      fourths += value * value * value * value;
    }
    likeness += sum * sum - squares;
    variance += 2 * (squares * squares - fourths);
    start = end;
  }
  return likeness > 2 * Math.sqrt(variance);
}
