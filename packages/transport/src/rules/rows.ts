// Rules and formulas on whole rows: whether a row obeys them, and what its derived columns hold.

import { FairError, type Table } from "@fair/core";
import { cellText, type Estimate, estimate, getColumn, known, nameRows, plural, quote } from "@fair/core/internal";
import { tally } from "@fair/quantile/internal";
import type { Rounding } from "../walk/records/layout.js";
import { findGrid, snap, stepNear, WHOLE_NUMBERS } from "../walk/values/grid.js";
import type { Formula, RuleBook, Statement } from "./rule-book.js";

/** A column of values for each slot of a book, unless the rows lack it. */
export type Columns = readonly (Float64Array | undefined)[];

/** Columns that went through 32-bit floats agree with a formula to about this share of their size. */
const STORAGE_ERROR = 1e-6;
const ROWS_NAMED = 5;

/** Undefined where a value is missing, since a rule says nothing about what is not known. */
export function evaluate({ expression, slots }: Statement, columns: Columns, row: number): Estimate | undefined {
  const values: Estimate[] = [];
  for (const slot of slots) {
    const value = columns[slot]?.[row] ?? Number.NaN;
    if (Number.isNaN(value)) return undefined;
    values[slot] = known(value);
  }
  return estimate(expression, values);
}

export function breaks(condition: Statement, columns: Columns, row: number): boolean {
  return evaluate(condition, columns, row)?.low === 0;
}

/** A rule does not bind the twin of a person who breaks it. */
export function isBrokenByTwin(
  condition: Statement,
  { own, twin }: Record<"own" | "twin", Columns>,
  row: number,
): boolean {
  return breaks(condition, twin, row) && !breaks(condition, own, row);
}

/** How a derived column is recorded: on which grid, and whether its formula must be rounded to land there. */
export function measureRounding(formula: Formula, columns: Columns, rows: Int32Array, isWhole: boolean): Rounding {
  const values = columns[formula.slot] as Float64Array;
  const present = rows.filter((row) => !Number.isNaN(values[row]));
  const grid =
    present.length > 0 ? findGrid(tally(Float64Array.from(present, (row) => values[row])).values) : undefined;
  const isRounded = present.some((row) => {
    const [due, held] = [evaluate(formula, columns, row), known(values[row])];
    return due && (held.high < due.low || held.low > due.high);
  });
  return isWhole && !isRounded ? { grid: WHOLE_NUMBERS, isRounded: true } : { ...(grid && { grid }), isRounded };
}

function disagrees(formula: Formula, columns: Columns, row: number): boolean {
  const [due, held] = [evaluate(formula, columns, row), columns[formula.slot]?.[row] ?? Number.NaN];
  if (!due || Number.isNaN(held)) return false;
  const slack = (formula.grid ? stepNear(formula.grid, held) / 2 : 0) + STORAGE_ERROR * Math.abs(held);
  return !(Number.isFinite(due.value) && held >= due.low - slack && held <= due.high + slack);
}

/** The rows that break one rule, and the error for any of them. */
export interface Breach {
  readonly text: string;
  readonly rows: readonly number[];
  error(rows: readonly number[]): FairError;
}

/** Which of the listed rows of a table break each rule, or disagree with each formula. */
export function findBreaches(book: RuleBook, table: Table, columns: Columns, among: Int32Array): Breach[] {
  const breach = (statement: Statement | Formula, isBroken: (row: number) => boolean): Breach => ({
    text: statement.text,
    rows: Array.from(among.filter(isBroken)),
    error(rows) {
      const isFormula = "slot" in statement;
      const names = [...(isFormula ? [statement.slot] : []), ...statement.slots].map((slot) => book.names[slot]);
      const cells = names.map((name) => `${quote(name)} is ${cellText(getColumn(table, name).cells[rows[0]])}`);
      const problem = isFormula
        ? `The formula ${quote(statement.text)} does not hold, within the column's rounding,`
        : `The rule ${quote(statement.text)} is broken`;
      const message = `${problem} in ${plural(rows.length, "row")}. For example, at ${nameRows(table, rows.slice(0, 1))}, ${cells.join(" and ")}. Correct the rows or the ${isFormula ? "formula" : "rule"}.`;
      return new FairError("broken-rule", message, { column: names[0], rows: rows.slice(0, ROWS_NAMED) });
    },
  });
  return [
    ...book.formulas.map((formula) => breach(formula, (row) => disagrees(formula, columns, row))),
    ...book.rules.map((rule) => breach(rule, (row) => breaks(rule, columns, row))),
  ].filter(({ rows }) => rows.length > 0);
}

/** A twin's value in a derived column. It stays as observed while the formula's inputs do, and is blank when they become so. */
export function derivedValue(formula: Formula, own: Columns, twin: Columns, row: number): number {
  const { slot, slots, grid, isRounded } = formula;
  const observed = own[slot]?.[row] ?? Number.NaN;
  if (slots.every((input) => Object.is(own[input]?.[row], twin[input]?.[row]))) return observed;
  const [due, hadInputs] = [
    evaluate(formula, twin, row),
    slots.every((input) => !Number.isNaN(own[input]?.[row] ?? Number.NaN)),
  ];
  if (!due) return hadInputs ? Number.NaN : observed;
  if ((hadInputs && Number.isNaN(observed)) || due.value === undefined || !Number.isFinite(due.value)) return observed;
  const rounded = grid ? snap(grid, due.value) : due.value;
  return isRounded || (rounded >= due.low && rounded <= due.high) ? rounded : due.value;
}
