// From the records under a header to a table, for CSV and for workbooks.
import type { TableColumn, Warning } from "@fair/core";
import { cellNumber, isMissing, plural, quote } from "@fair/core/internal";
import { UNTYPED } from "../columns.js";
import type { Piece, RejectedLine } from "../options.js";
import { withoutEscape } from "./formulas.js";
import type { Header } from "./header.js";
import { type CsvRecord, type Dialect, isBlank, isEmptyCell } from "./records.js";
import { totalsLabel } from "./totals.js";

const LINES_NAMED = 5;
/** Rows of sums, means and the like under one table. */
const MOST_TOTALS = 10;
/** A column that repeats no cell in so many rows holds measurements or IDs, and looking for repeats would be in vain. */
const ROWS_TO_REPEAT = 64;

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

/** Equal cells are one string. Most columns repeat a few values, and the collector visits every string that is kept. */
function columnCells(rows: readonly CsvRecord[], column: number): string[] {
  const [cells, known] = [new Array<string>(rows.length), new Map<string, string>()];
  for (let row = 0, repeats = true; row < cells.length; row++) {
    if (row === ROWS_TO_REPEAT) repeats = known.size < row;
    const cell = rows[row].cells[column];
    const earlier = repeats ? known.get(cell) : cell;
    if (earlier === undefined) known.set(cell, cell);
    cells[row] = earlier ?? cell;
  }
  return cells;
}

function nameLines(lines: readonly number[], count: number = lines.length): string {
  return `${count > 1 ? "lines" : "line"} ${lines.slice(0, LINES_NAMED).join(", ")}${count > LINES_NAMED ? ", …" : ""}`;
}

/** Takes a file's records in order, and remembers what has to be said of them at the end. */
export class RowReader {
  readonly #header: Header;
  readonly #dialect: Dialect | undefined;
  readonly #spellings: readonly TableColumn["spelling"][];
  /** Rows that look like totals. They wait, as only at the end of a table is that sure. */
  #totals: CsvRecord[] = [];
  /** The first such row that other rows followed. */
  #subtotal: CsvRecord | undefined;
  #emptyCount = 0;
  readonly #emptyLines: number[] = [];

  /** A sheet has no dialect. */
  constructor(header: Header, dialect?: Dialect, spellings: readonly TableColumn["spelling"][] = []) {
    this.#header = header;
    this.#dialect = dialect;
    this.#spellings = spellings;
  }

  read(records: readonly CsvRecord[]): Piece {
    const { names, repeats, lastLine } = this.#header;
    const rows: CsvRecord[] = [];
    const rejected: RejectedLine[] = [];
    const add = (record: CsvRecord): void => {
      const message = problemOf(record, this.#header, this.#dialect);
      if (message) rejected.push({ line: record.line, text: record.text, message });
      else if (this.#dialect && record.text.includes("'"))
        rows.push({ ...record, cells: record.cells.map(withoutEscape) });
      else rows.push(record);
    };
    for (const record of records) {
      if (record.line <= lastLine) continue;
      if (isBlank(record)) {
        // With all its delimiters, it is what pandas writes for a person of whom nothing is known.
        if (record.cells.length >= names.length && ++this.#emptyCount <= LINES_NAMED)
          this.#emptyLines.push(record.line);
      } else if (this.#mayBeTotals(record)) this.#totals.push(record);
      else {
        if (this.#totals.length > 0) {
          this.#subtotal ??= this.#totals[0];
          for (const waiting of this.#totals.splice(0)) add(waiting);
        }
        add(record);
      }
    }
    const columns = names.map((name, column) => ({
      name,
      cells: columnCells(rows, column),
      storage: UNTYPED,
      ...(this.#spellings[column] && { spelling: this.#spellings[column] }),
      ...(repeats.has(name) && { repeats: repeats.get(name) }),
    }));
    return { table: { columns, rowCount: rows.length, lines: rows.map(({ line }) => line) }, rejected };
  }

  /** A label that earlier rows have too is a value of its column, such as the name of an employer. */
  #mayBeTotals(record: CsvRecord): boolean {
    const label = totalsLabel(record, this.#header.names.length);
    const isRepeated = (other: CsvRecord | undefined): boolean => other?.cells.includes(label as string) ?? false;
    return (
      label !== undefined &&
      !isRepeated(this.#subtotal) &&
      !this.#totals.some(isRepeated) &&
      this.#totals.length < MOST_TOTALS
    );
  }

  warnings(): Warning[] {
    const warnings: Warning[] = [];
    if (this.#emptyCount > 0) {
      const message = `Skipped ${plural(this.#emptyCount, "row")} in which every cell is empty, at ${nameLines(this.#emptyLines, this.#emptyCount)}. To keep such a row, write NA in it.`;
      warnings.push({ code: "empty-rows", message });
    }
    if (this.#subtotal) {
      const message = `Line ${this.#subtotal.line}, ${quote(this.#subtotal.text)}, looks like a row of totals, but other rows follow, so it was read as data. If it is one, remove it and its like, or set where (--where).`;
      warnings.push({ code: "total-row", message });
    }
    if (this.#totals.length > 0) {
      const message = `Left out ${plural(this.#totals.length, "row")} of totals at the end, on ${nameLines(this.#totals.map(({ line }) => line))}: ${quote(this.#totals[0].text)}. To keep such a row, change its label.`;
      warnings.push({ code: "total-row", message });
    }
    return warnings;
  }
}
