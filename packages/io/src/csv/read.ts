import { FairError, type Warning } from "@fair/core";
import { plural, quoteList } from "@fair/core/internal";
import { countOf, peek } from "../bytes.js";
import { UNTYPED } from "../columns.js";
import { checkRowLength, LONGEST_ROW, SAMPLE_LINES } from "../limits.js";
import type { Piece, ReadOptions, RejectedLine } from "../options.js";
import { type NumberCleaner, numberCleaners } from "./decimal-mark.js";
import { findDialect, type Sample, sampleRecords } from "./dialect.js";
import { findHeader, type Header } from "./header.js";
import { type CsvRecord, isBlank, isEmptyCell, RecordSplitter } from "./records.js";

function offsetAfterLines(text: string, newline: string, count: number): number {
  let offset = 0;
  for (let line = 0; line < count; line++) {
    offset = text.indexOf(newline, offset) + 1;
    if (offset === 0) return text.length;
  }
  return offset;
}

/** The same lines however the text arrives, so that every way of reading a file decides alike. */
async function takeSample(
  blocks: AsyncIterable<string>,
  firstLine: number,
): Promise<{ sample: Sample; skipped: number; all: AsyncIterable<string> }> {
  let [feeds, returns, length] = [0, 0, 0];
  const { head, all } = await peek(blocks, (block) => {
    feeds += countOf("\n", block);
    returns += countOf("\r", block);
    length += block.length;
    return (feeds || returns - 1) > SAMPLE_LINES + firstLine || length > LONGEST_ROW;
  });
  const start = head.join("").slice(0, LONGEST_ROW + 1);
  const newline = /\r*\n|\r/.exec(start.replace(/"[^"]*"/g, ""))?.[0] === "\r" ? "\r" : "\n";
  const skipped = offsetAfterLines(start, newline, firstLine - 1);
  const end = offsetAfterLines(start, newline, firstLine - 1 + SAMPLE_LINES);
  const text = start.slice(skipped, end);
  if (!text.includes(newline)) checkRowLength(text.length, firstLine);
  if (text.split(newline, 1)[0].includes("\0")) {
    const message =
      'The data holds NUL characters, so it is not CSV in this encoding. Set encoding (--encoding), perhaps to "utf-16le".';
    throw new FairError("invalid-encoding", message);
  }
  return { sample: { text, firstLine, newline, isAll: end === length }, skipped, all };
}

function problemOf({ cells, text, hasBadQuote }: CsvRecord, { names, record }: Header): string | undefined {
  if (hasBadQuote) return 'It has a quote that is not closed properly. Within a quoted cell, write a quote as "".';
  if (text === record.text && names.length > 1) return "It repeats the header. Remove it.";
  if (cells.length === names.length) return undefined;
  if (cells.length > names.length && cells.slice(names.length).every(isEmptyCell)) return undefined;
  return `It has ${plural(cells.length, "cell")}, but the header on line ${record.line} has ${names.length}. Complete the row, or put quotes around a cell that holds the delimiter.`;
}

function columnCells(rows: readonly CsvRecord[], column: number): string[] {
  const cells = new Array<string>(rows.length);
  for (let row = 0; row < cells.length; row++) cells[row] = rows[row].cells[column];
  return cells;
}

/** `cleaned` gathers the names of the columns in which a number was rewritten. */
function toPiece(
  records: readonly CsvRecord[],
  header: Header,
  cleaners: readonly (NumberCleaner | undefined)[],
  cleaned: Set<string>,
): Piece {
  const rows: CsvRecord[] = [];
  const rejected: RejectedLine[] = [];
  for (const record of records) {
    if (record.line <= header.record.line || isBlank(record)) continue;
    const message = problemOf(record, header);
    if (message) rejected.push({ line: record.line, text: record.text, message });
    else rows.push(record);
  }
  const lines = rows.map(({ line }) => line);
  const columns = header.names.map((name, column) => {
    const written = columnCells(rows, column);
    const clean = cleaners[column];
    const cells = clean ? written.map((cell, row) => clean(cell, lines[row])) : written;
    if (clean && cells.some((cell, row) => cell !== written[row])) cleaned.add(name);
    return { name, cells, storage: UNTYPED };
  });
  return { table: { columns, rowCount: rows.length, lines }, rejected };
}

function decimalWarnings(columns: readonly string[]): Warning[] {
  if (columns.length === 0) return [];
  const message = `Read the commas in ${quoteList(columns)} as decimal marks. Set decimal (--decimal) to "." if they are not.`;
  return [{ code: "decimal-comma", message }];
}

function totalWarnings(last: CsvRecord | undefined, header: Header): Warning[] {
  const label = last?.cells.find((cell) => !isEmptyCell(cell)) ?? "";
  if (!last || last.line === header.record.line || !/^\s*((grand )?totals?|sum):?\s*$/i.test(label)) return [];
  const message = `The last row, on line ${last.line}, looks like a row of totals, and was read as data. Remove it if it is one.`;
  return [{ code: "total-row", message }];
}

export async function* readCsv(
  blocks: AsyncIterable<string>,
  format: "csv" | "tsv",
  options: ReadOptions,
): AsyncGenerator<Piece> {
  const { sample, skipped, all } = await takeSample(blocks, options.headerLine ?? 1);
  const dialect = findDialect(sample, options.delimiter, format === "csv" ? "," : "\t");
  const records = sampleRecords(sample, dialect);
  const header = findHeader(records, options.headerLine !== undefined);
  const rows = records.filter((record) => record.line > header.record.line && !problemOf(record, header));
  const { cleaners, warnings } = numberCleaners(header.names, rows, dialect.delimiter, options.decimal);
  const cleaned = new Set<string>();
  yield { ...toPiece([], header, cleaners, cleaned), warnings: [...header.warnings, ...warnings] };
  const splitter = new RecordSplitter(dialect, sample.firstLine);
  let toSkip = skipped;
  let lastRecord: CsvRecord | undefined;
  const read = (text: string, isLast: boolean): Piece => {
    const split = splitter.push(text, isLast);
    lastRecord = split.findLast((record) => !isBlank(record)) ?? lastRecord;
    return toPiece(split, header, cleaners, cleaned);
  };
  for await (const block of all) {
    yield read(block.slice(toSkip), false);
    toSkip = Math.max(0, toSkip - block.length);
  }
  const last = read("", true);
  const marks = options.decimal ? [] : decimalWarnings(header.names.filter((name) => cleaned.has(name)));
  yield { ...last, warnings: [...marks, ...totalWarnings(lastRecord, header)] };
}
