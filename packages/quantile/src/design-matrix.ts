import { type Column, FairError } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import type { Features } from "./learner.js";
import { type SparseRows, SparseRowsBuilder } from "./sparse-rows.js";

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

/** The weighted mean and standard deviation of the values that are not missing; a scale of 0 if they are all equal. */
export function centerAndScale(values: Float64Array, weights?: Float64Array): { center: number; scale: number } {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (!(high > low)) return { center: high === low ? low : 0, scale: 0 };
  // In units of the range, squares neither overflow nor vanish, and a large offset costs no digits.
  const range = high - low;
  const average = (term: (unit: number) => number): number => {
    let sum = 0;
    let total = 0;
    for (let i = 0; i < values.length; i++) {
      if (Number.isNaN(values[i])) continue;
      const weight = weights ? weights[i] : 1;
      sum += weight * term((values[i] - low) / range);
      total += weight;
    }
    return sum / total;
  };
  const mean = average((unit) => unit);
  return { center: low + mean * range, scale: Math.sqrt(average((unit) => (unit - mean) ** 2)) * range };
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
      missingColumn: values.some(Number.isNaN) ? addColumn(`${name} is missing`) : -1,
    };
  });
  return { names, inputs };
}

/** Refuses features whose columns are not those that a model was fitted to. */
export function checkSameInputs(x: Features, inputs: readonly { readonly name: string }[]): void {
  if (x.columns.length === inputs.length && inputs.every(({ name }, j) => name === x.columns[j].name)) return;
  const list = (columns: readonly { name: string }[]): string =>
    `[${columns.map(({ name }) => quote(name)).join(", ")}]`;
  const message = `The fit had the columns ${list(inputs)}, but these features have ${list(x.columns)}. Pass the same columns in the same order.`;
  throw new FairError("mismatched-features", message);
}

/** The design matrix after an intercept in column 0, in memory that does not grow with the number of levels. */
export function sparseDesign(x: Features, { names, inputs }: Encoding): SparseRows {
  checkSameInputs(x, inputs);
  const rows = new SparseRowsBuilder(x.rowCount, names.length + 1, x.rowCount * (inputs.length + 1));
  for (let i = 0; i < x.rowCount; i++) {
    rows.add(0, 1);
    for (let j = 0; j < inputs.length; j++) {
      const { valueColumn, center, scale, levelColumns, missingColumn } = inputs[j];
      const value = x.columns[j].values[i];
      if (Number.isNaN(value) || valueColumn < 0) {
        const indicator = Number.isNaN(value) ? missingColumn : (levelColumns[value] ?? -1);
        if (indicator >= 0) rows.add(indicator + 1, 1);
      } else if (scale > 0) {
        rows.add(valueColumn + 1, Math.max(-FARTHEST, Math.min(FARTHEST, (value - center) / scale)));
      }
    }
    rows.endRow();
  }
  return rows.matrix;
}

/**
 * The features as a standardised, one-hot matrix. Pass the encoding that `fitEncoding` learned from the training
 * rows, both when fitting and afterwards. A missing value is 0, the training mean, so no cell is ever NaN.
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
