// A fitted function of the parents and the stratum. Each part answers for a training row without that row's fold.
import { FOLDS, type Rows } from "../sample.js";
import { addGrove, type Grove } from "./grove.js";
import { type Input, readInputs } from "./inputs.js";
import { addTable, type Table } from "./table.js";

export const ALL_STRATA = -1;

export interface Lines {
  readonly inputs: readonly Input[];
  /** Each is a product of up to two inputs, in one stratum or in all. */
  readonly terms: readonly { readonly factors: readonly number[]; readonly stratum: number }[];
  /** Those of the terms without each fold in turn, and then with all rows. */
  readonly coefficients: Float64Array;
}

export interface Predictor {
  readonly lines: Lines;
  readonly tables: readonly Table[];
  readonly groves: readonly Grove[];
}

/** Adds one term, which is the product of two inputs. */
function addTerm(
  { count, folds, strata }: Rows,
  stratum: number,
  first: Float64Array,
  second: Float64Array,
  coefficients: Float64Array,
  term: number,
  sums: Float64Array,
): void {
  const stride = (coefficients.length / (FOLDS + 1)) | 0;
  const isShared = stratum === ALL_STRATA;
  for (let row = 0; row < count; row++) {
    if (isShared || stratum === strata[row])
      sums[row] += coefficients[folds[row] * stride + term] * first[row] * second[row];
  }
}

function addLines({ inputs, terms, coefficients }: Lines, rows: Rows, columns: Columns, sums: Float64Array): void {
  const values = inputs.map((input) => readInputs(input, columns[input.column]));
  const ones = new Float64Array(sums.length).fill(1);
  for (let term = 0; term < terms.length; term++) {
    const { factors, stratum } = terms[term];
    const first = factors.length > 0 ? values[factors[0]] : ones;
    addTerm(rows, stratum, first, factors.length > 1 ? values[factors[1]] : ones, coefficients, term, sums);
  }
}

type Columns = readonly Float64Array[];

export function predict({ lines, tables, groves }: Predictor, rows: Rows, columns: Columns): Float64Array {
  const sums = new Float64Array(rows.count);
  addLines(lines, rows, columns, sums);
  for (const table of tables) addTable(table, rows, columns[table.axis.column], sums);
  for (const grove of groves) addGrove(grove, rows, columns, sums);
  return sums;
}

/** Whether strata differ in more than their intercepts. */
export function hasContrasts({ lines, tables, groves }: Predictor): boolean {
  return (
    lines.terms.some(({ factors, stratum }) => factors.length > 0 && stratum !== ALL_STRATA) ||
    [...tables, ...groves].some(({ contrast }) => contrast)
  );
}
