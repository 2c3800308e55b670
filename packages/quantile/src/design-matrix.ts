import { type Column, FairError } from "@fair/core";
import { checkOptions, is } from "@fair/core/internal";
import type { Features } from "./learner.js";
import { checkShape } from "./learner-input.js";
import { matchSaved, type Signature, signatureOf } from "./signature.js";
import type { SparseRows } from "./sparse-rows.js";

/** How one input becomes columns of a design matrix. A column index of -1 means that there is no such column. */
export interface InputEncoding {
  /** The input's name. */
  readonly name: string;
  /** The column that holds its standardised value; -1 for a nominal input. */
  readonly valueColumn: number;
  /** The mean of its training values. */
  readonly center: number;
  /** Their standard deviation. When this is 0, the standardised value is always 0. */
  readonly scale: number;
  /** For a nominal input, the 0/1 column of each level. */
  readonly levelColumns: readonly number[];
  /** The 0/1 column that marks a missing value, if any training value was missing. */
  readonly missingColumn: number;
}

/** How features become a matrix, learned from the training rows. It is plain data, so it can go into a saved model. */
export interface Encoding {
  /** The matrix's column names: "age", "region=West", "age is missing". */
  readonly names: readonly string[];
  /** One entry for each column of the features. */
  readonly inputs: readonly InputEncoding[];
  /** The columns' names and levels, by which new rows are matched. An encoding from a model of format 1 has none. */
  readonly signature?: Signature;
}

/** Options of `fitEncoding`. */
export interface EncodingOptions {
  /** Each row's weight in the means and standard deviations. Default: equal weights. */
  readonly weights?: Float64Array;
  /** Gives each nominal input's most common level no column, as a model with an intercept needs. Default: false. */
  readonly dropReference?: boolean;
}

/** Features as one block of numbers, without an intercept. */
export interface DesignMatrix {
  /** The number of rows. */
  readonly rowCount: number;
  /** The number of columns. */
  readonly columnCount: number;
  /** The name of each column. */
  readonly names: readonly string[];
  /** Row i, column j is at `i * columnCount + j`. */
  readonly values: Float64Array;
}

/** 2 GB of numbers. */
const MOST_CELLS = 2 ** 28;
/** Standardised values stop here, so that no model's arithmetic overflows on a wild input. */
const FARTHEST = 1e30;

/** The least and greatest of the values that are not missing; low is above high if there are none. */
export function extent(values: Float64Array): { low: number; high: number } {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return { low, high };
}

/** The weighted mean and mean square of `(value - origin) / unit`, over the values that are not missing. */
function moments(
  values: Float64Array,
  weights: Float64Array | undefined,
  origin: number,
  unit: number,
): [number, number] {
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const value = (values[i] - origin) / unit;
    if (Number.isNaN(value)) continue;
    const weight = weights ? weights[i] : 1;
    total += weight;
    sum += weight * value;
    squares += weight * value * value;
  }
  return [sum / total, squares / total];
}

/** The weighted mean and standard deviation of the values that are not missing; a scale of 0 if they are all equal. */
export function centerAndScale(values: Float64Array, weights?: Float64Array): { center: number; scale: number } {
  const { low, high } = extent(values);
  if (!(high > low)) return { center: high === low ? low : 0, scale: 0 };
  // In units of the range, squares neither overflow nor vanish, and a large offset costs no digits.
  const range = high - low;
  const center = low + range * moments(values, weights, low, range)[0];
  return { center, scale: range * Math.sqrt(moments(values, weights, center, range)[1]) };
}

function mostCommonLevel({ values, levels = [] }: Column, weights?: Float64Array): number {
  const totals = new Float64Array(levels.length);
  for (let i = 0; i < values.length; i++) if (values[i] >= 0) totals[values[i]] += weights ? weights[i] : 1;
  return totals.reduce((best, total, level) => (total > totals[best] ? level : best), 0);
}

/**
 * Learns how to turn features into a matrix. A nominal input gets a 0/1 column per level. Any other input is
 * standardised, binary and ordinal ones by their codes. An input with missing values also gets a column that marks them.
 */
export function fitEncoding(x: Features, options: EncodingOptions = {}): Encoding {
  checkOptions("fitEncoding", options, { weights: is.object, dropReference: is.boolean });
  checkShape(x);
  const names: string[] = [];
  const addColumn = (name: string): number => names.push(name) - 1;
  const inputs = x.columns.map((column): InputEncoding => {
    const { name, values } = column;
    const nominal = column.kind === "nominal";
    const reference = nominal && options.dropReference ? mostCommonLevel(column, options.weights) : -1;
    const levels = nominal ? (column.levels ?? []) : [];
    return {
      name,
      valueColumn: nominal ? -1 : addColumn(name),
      ...(nominal ? { center: 0, scale: 0 } : centerAndScale(values, options.weights)),
      levelColumns: levels.map((level, code) => (code === reference ? -1 : addColumn(`${name}=${level}`))),
      missingColumn: values.includes(Number.NaN) ? addColumn(`${name} is missing`) : -1,
    };
  });
  return { names, inputs, signature: signatureOf(x) };
}

/** Writes an input's cell of every row at the row's end, and moves that end along. */
function appendInput(input: InputEncoding, raw: Float64Array, ends: Int32Array, { columns, values }: SparseRows): void {
  const { valueColumn, center, scale } = input;
  for (let i = 0; i < ends.length; i++) {
    const column = columnFor(input, raw[i]);
    if (column < 0) continue;
    columns[ends[i]] = column + 1;
    values[ends[i]++] = column === valueColumn ? Math.max(-FARTHEST, Math.min(FARTHEST, (raw[i] - center) / scale)) : 1;
  }
}

/** The one column, if any, in which a value of an input is not 0. */
function columnFor(input: InputEncoding, value: number): number {
  if (Number.isNaN(value)) return input.missingColumn;
  if (input.valueColumn < 0) return input.levelColumns[value] ?? -1;
  return input.scale > 0 ? input.valueColumn : -1;
}

function countCells(input: InputEncoding, raw: Float64Array, starts: Int32Array): void {
  for (let i = 0; i < raw.length; i++) if (columnFor(input, raw[i]) >= 0) starts[i + 1]++;
}

/** The design matrix after an intercept in column 0, in memory that does not grow with the number of levels. */
export function sparseDesign(given: Features, { names, inputs, signature }: Encoding): SparseRows {
  const x = matchSaved(signature, inputs, given);
  const { rowCount } = x;
  const starts = new Int32Array(rowCount + 1).fill(1, 1);
  for (const [j, input] of inputs.entries()) countCells(input, x.columns[j].values, starts);
  for (let i = 0; i < rowCount; i++) starts[i + 1] += starts[i];
  const columns = new Int32Array(starts[rowCount]);
  const values = new Float64Array(starts[rowCount]).fill(1);
  const design = { rowCount, columnCount: names.length + 1, starts, columns, values };
  const ends = starts.subarray(0, rowCount).map((start) => start + 1);
  for (const [j, input] of inputs.entries()) appendInput(input, x.columns[j].values, ends, design);
  return design;
}

/**
 * The features as a standardised, one-hot matrix. Pass the encoding that `fitEncoding` learned from the training
 * rows, both when fitting and afterwards. A missing value is 0, the training mean, so no cell is ever NaN.
 * Columns are found by name and levels by label, in any order.
 */
export function designMatrix(x: Features, encoding: Encoding): DesignMatrix {
  const { rowCount } = x;
  const columnCount = encoding.names.length;
  if (rowCount * columnCount > MOST_CELLS) {
    const message = `A design matrix of ${rowCount} rows by ${columnCount} columns is over the limit of ${MOST_CELLS} cells. Use fewer rows at a time, or merge rare levels.`;
    throw new FairError("too-large", message);
  }
  const sparse = sparseDesign(x, encoding);
  const values = new Float64Array(rowCount * columnCount);
  for (let i = 0; i < rowCount; i++) {
    for (let cell = sparse.starts[i] + 1; cell < sparse.starts[i + 1]; cell++) {
      values[i * columnCount + sparse.columns[cell] - 1] = sparse.values[cell];
    }
  }
  return { rowCount, columnCount, names: encoding.names, values };
}
