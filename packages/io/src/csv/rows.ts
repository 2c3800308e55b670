// From the records under a header to a table, for CSV and for workbooks.
import type { Warning } from "@fair/core";
import { cellNumber, isMissing, plural } from "@fair/core/internal";
import { UNTYPED } from "../columns.js";
import type { Piece, RejectedLine } from "../options.js";
import type { Header } from "./header.js";
import { type CsvRecord, type Dialect, isBlank, isEmptyCell } from "./records.js";

const LINES_NAMED = 5;

/**
 * Two lone quotes, such as ditto marks or inches, make a well-formed cell of all the rows between them. That shows in
 * lines that are each a whole row, with numbers in the same places.
 */
function swallowsRows({ text, cells }: CsvRecord, { delimiter, newline, quotes }: Dialect): boolean {
  if (quotes || cells.length < 2 || !text.includes(newline)) return false;
  const lines = text.split(newline).filter((line) => line.trim() !== "");
  const rows = lines.map((line) => line.replace(/"[^"]+"/g, "q").split(delimiter));
  if (rows.length < 2 || rows.some((row) => row.length !== cells.length)) return false;
  const isNumber = (cell: string): boolean => !Number.isNaN(cellNumber(cell.replace(",", ".")));
  const numeric = rows[0].flatMap((cell, column) => (isNumber(cell) ? [column] : []));
  if (numeric.length === 0) return rows.length > 2 || rows.every((row) => row.some((cell) => cell.trim() === '"'));
  const holds = (row: readonly string[], test: (cell: string) => boolean): boolean[] =>
    numeric.map((column) => test(row[column]));
  return rows.every(
    (row) =>
      holds(row, isNumber).includes(true) && !holds(row, (cell) => isNumber(cell) || isMissing(cell)).includes(false),
  );
}

function quoteProblem(text: string): string {
  const remedy = text.includes('\\"')
    ? 'If a quote within a cell is written \\", as Spark does, set quotes (--quotes) to "backslash".'
    : 'Within a quoted cell, write a quote as "", or set quotes (--quotes) to "none" if they are only text.';
  return `It has a quote that is not closed properly. ${remedy}`;
}

export function problemOf(row: CsvRecord, { names, record, isStated }: Header, dialect?: Dialect): string | undefined {
  const { cells, text, hasBadQuote } = row;
  if (hasBadQuote) return quoteProblem(text);
  if (text === record?.text && names.length > 1) return "It repeats the header. Remove it.";
  if (dialect && swallowsRows(row, dialect)) {
    const last = row.line + text.split(dialect.newline).length - 1;
    return `A quote opens a cell that runs to line ${last}, though each of these lines looks like a row. Set quotes (--quotes) to "none" if quotes are only text, or to "doubled" if it is one cell.`;
  }
  if (cells.length === names.length) return undefined;
  if (cells.length > names.length && cells.slice(names.length).every(isEmptyCell)) return undefined;
  const expected = isStated ? "names (--names)" : `the header on line ${record?.line}`;
  const remedy = /\r(?!\n)/.test(text.replace(/"[^"]*"/g, ""))
    ? "It holds a carriage return without a line feed, which does not end a row in this file. Replace it with a line break."
    : "Complete the row, or put quotes around a cell that holds the delimiter.";
  return `It has ${plural(cells.length, "cell")}, but ${expected} has ${names.length}. ${remedy}`;
}

function columnCells(rows: readonly CsvRecord[], column: number): string[] {
  const cells = new Array<string>(rows.length);
  for (let row = 0; row < cells.length; row++) cells[row] = rows[row].cells[column];
  return cells;
}

/** Takes a file's records in order, and remembers what has to be said of them at the end. */
export class RowReader {
  readonly #header: Header;
  readonly #dialect: Dialect | undefined;
  readonly #codes: ReadonlySet<string>;
  #last: CsvRecord | undefined;
  #emptyCount = 0;
  readonly #emptyLines: number[] = [];

  constructor(header: Header, dialect?: Dialect, codes: ReadonlySet<string> = new Set()) {
    this.#codes = codes;
    this.#header = header;
    this.#dialect = dialect;
  }

  read(records: readonly CsvRecord[]): Piece {
    const { names, repeats, lastLine } = this.#header;
    const rows: CsvRecord[] = [];
    const rejected: RejectedLine[] = [];
    for (const record of records) {
      if (record.line <= lastLine) continue;
      if (isBlank(record)) {
        // With all its delimiters, it is what pandas writes for a person of whom nothing is known.
        if (record.cells.length >= names.length && ++this.#emptyCount <= LINES_NAMED)
          this.#emptyLines.push(record.line);
        continue;
      }
      this.#last = record;
      const message = problemOf(record, this.#header, this.#dialect);
      if (message) rejected.push({ line: record.line, text: record.text, message });
      else rows.push(record);
    }
    const columns = names.map((name, column) => ({
      name,
      cells: columnCells(rows, column),
      ...(!this.#codes.has(name) && { storage: UNTYPED }),
      ...(repeats.has(name) && { repeats: repeats.get(name) }),
    }));
    return { table: { columns, rowCount: rows.length, lines: rows.map(({ line }) => line) }, rejected };
  }

  warnings(): Warning[] {
    const warnings: Warning[] = [];
    if (this.#emptyCount > 0) {
      const lines = `${this.#emptyCount > 1 ? "lines" : "line"} ${this.#emptyLines.join(", ")}${this.#emptyCount > LINES_NAMED ? ", …" : ""}`;
      const message = `Skipped ${plural(this.#emptyCount, "row")} in which every cell is empty, at ${lines}. To keep such a row, write NA in it.`;
      warnings.push({ code: "empty-rows", message });
    }
    if (/^\s*((grand )?totals?|sum):?\s*$/i.test(this.#last?.cells.find((cell) => !isEmptyCell(cell)) ?? "")) {
      const message = `The last row, on line ${this.#last?.line}, looks like a row of totals, and was read as data. Remove it if it is one.`;
      warnings.push({ code: "total-row", message });
    }
    return warnings;
  }
}
