// Reads the caller's arrays, whose cells may be typed or text from a file.
import { type Column, FairError, inferSchema, isFairError, type Label, type Table } from "@fair/core";
import type { OptionRule, WithLevels } from "@fair/core/internal";
import {
  cellNumber,
  cellText,
  encodeColumn,
  findLabel,
  inferAmounts,
  isMissing,
  looseLabel,
  quote,
  quoteList,
} from "@fair/core/internal";

/** One value per row: numbers, booleans, or text as read from a file. */
export type Cells = ArrayLike<unknown>;

export const isCells: OptionRule = {
  expected: "an array with one value per row",
  accepts: (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value),
};

export function tableOf(name: string, cells: Cells): Table {
  return { columns: [{ name, cells }], rowCount: cells.length };
}

export function checkLength(name: string, cells: Cells, rowCount: number): void {
  if (cells.length === rowCount) return;
  const message = `${quote(name)} has ${cells.length} values, but there are ${rowCount} scores. Give one per row.`;
  throw new FairError("invalid-data", message, { column: name });
}

/** Booleans count as 1 and 0, however they are spelled. */
function numberIn(cell: unknown): number {
  const number = cellNumber(cell);
  return Number.isNaN(number) ? cellNumber(looseLabel(cellText(cell))) : number;
}

/** The numbers, with NaN for a missing cell; or nothing if some cell is neither. */
export function numbersIn(cells: Cells): Float64Array | undefined {
  const values = Float64Array.from(cells, numberIn);
  return values.every((value, row) => !Number.isNaN(value) || isMissing(cells[row])) ? values : undefined;
}

/** The numbers of a column of money, percentages or grouped thousands; or nothing if it is not one. */
export function amountsIn(name: string, cells: Cells): Float64Array | undefined {
  const table = tableOf(name, cells);
  const schema = inferAmounts(table, name);
  return schema.notation && encodeColumn(table, schema).values;
}

export function readNumbers(name: string, cells: Cells): Float64Array {
  const values = numbersIn(cells) ?? amountsIn(name, cells);
  if (values) return values;
  const readable = Array.from(cells, (cell) => (Number.isNaN(numberIn(cell)) ? cell : 0));
  return encodeColumn(tableOf(name, readable), { name, kind: "continuous" }).values;
}

export function readLabels(name: string, cells: Cells): WithLevels<Column> {
  const table = tableOf(name, cells);
  try {
    return encodeColumn(table, inferSchema(table, name, "nominal")) as WithLevels<Column>;
  } catch (error) {
    // Levels and kinds cannot be declared here, so that remedy is replaced.
    if (!isFairError(error) || error.code !== "ambiguous-labels") throw error;
    const message = error.message.replace(/Declare its levels[^"]*$/, "Use one spelling, or clearly different labels.");
    throw new FairError(error.code, message, error.details);
  }
}

/** The index of the level that the option `positive` names. */
export function findPositive(label: Label, levels: readonly string[]): number {
  const code = findLabel(levels, label, true);
  if (code >= 0) return code;
  const message = `The option "positive" is ${quote(label)}, which does not occur. The labels are ${quoteList(levels)}.`;
  throw new FairError("unknown-positive", message);
}
