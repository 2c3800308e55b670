// Lists of rows. These are plain loops, since V8 compiles a callback anew after each collection, and runs it slowly until then.
import { takeValues } from "@fair/quantile/internal";

/** Every `stride`-th of the indices below `count`. */
export function everyRow(count: number, stride: number = 1): Int32Array {
  const rows = new Int32Array(Math.ceil(count / stride) || 0);
  for (let i = 0; i < rows.length; i++) rows[i] = i * stride;
  return rows;
}

/** At most `most` of the rows, evenly spaced. */
export function spreadOver(rows: Int32Array, most: number): Int32Array {
  return takeValues(rows, everyRow(rows.length, Math.ceil(rows.length / most)));
}

/** The rows, but for those whose value is missing or is `unwanted`. */
export function rowsWithValue(values: Float64Array, rows: Int32Array, unwanted: number = Number.NaN): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (!Number.isNaN(values[rows[i]]) && values[rows[i]] !== unwanted) kept[count++] = rows[i];
  }
  return count === rows.length ? kept : kept.slice(0, count);
}

/** Rows without the copies that follow them. */
export function withoutRepeats(rows: Int32Array): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (i === 0 || rows[i] !== rows[i - 1]) kept[count++] = rows[i];
  return kept.slice(0, count);
}

/** Writes `width` numbers for each of `rows` into their places in the whole. */
export function scatterRows<Values extends Float64Array | Uint8Array>(
  part: Values,
  width: number,
  rows: ArrayLike<number>,
  whole: Values,
): void {
  for (let i = 0; i < rows.length; i++) {
    for (let k = 0; k < width; k++) whole[rows[i] * width + k] = part[i * width + k];
  }
}
