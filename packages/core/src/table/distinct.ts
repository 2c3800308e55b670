import type { ErrorCode } from "../codes.js";
import { FairError } from "../errors.js";
import { quote } from "../wording.js";
import { cellNumber, cellText, isMissing } from "./cells.js";
import { nameRows, type Table, type TableColumn } from "./table.js";

/** One distinct cell of a column. */
export interface Distinct {
  readonly text: string;
  readonly number: number;
  readonly firstRow: number;
  count: number;
}

export function distinctCells({ name, cells }: TableColumn, table: Table): Distinct[] {
  const seen = new Map<unknown, Distinct>();
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const known = seen.get(cell);
    if (known) known.count++;
    else if (typeof cell === "object" && cell !== null && !(cell instanceof Date && cell.toJSON())) {
      const message = `The column ${quote(name)} holds an object or an invalid date at ${nameRows(table, [row])}. Turn it into a number or a label.`;
      throw new FairError("invalid-cell", message, { column: name, rows: [row] });
    } else {
      const number = cellNumber(cell);
      if (Number.isNaN(number) && isMissing(cell)) continue;
      seen.set(cell, { text: typeof cell === "number" ? "" : cellText(cell), number, firstRow: row, count: 1 });
    }
  }
  return [...seen.values()];
}

// Numbers get their text only when it is needed, which for a continuous column is never.
export const textOf = (cell: Distinct): string => cell.text || String(cell.number);
export const rowsIn = (cells: readonly Distinct[]): number => cells.reduce((sum, cell) => sum + cell.count, 0);

export function refuseCell(code: ErrorCode, table: Table, name: string, cell: Distinct, problem: string): never {
  const message = `The column ${quote(name)} holds ${quote(textOf(cell))} at ${nameRows(table, [cell.firstRow])}, ${problem}`;
  throw new FairError(code, message, { column: name, rows: [cell.firstRow] });
}
