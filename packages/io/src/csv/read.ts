import { FairError, type Warning } from "@fair/core";
import { quote, quoteList } from "@fair/core/internal";
import { countOf, peek } from "../bytes.js";
import { checkRowLength, LONGEST_ROW, SAMPLE_LINES } from "../limits.js";
import type { Piece, ReadOptions } from "../options.js";
import { type NumberCleaner, numberCleaners } from "./decimal-mark.js";
import { findDialect, type Sample, sampleRecords } from "./dialect.js";
import { findHeader, type Header } from "./header.js";
import { RecordSplitter } from "./records.js";
import { problemOf, RowReader } from "./rows.js";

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

/** `cleaned` gathers the names of the columns in which a number was rewritten. */
function withCleanNumbers(piece: Piece, cleaners: readonly (NumberCleaner | undefined)[], cleaned: Set<string>): Piece {
  const { lines = [] } = piece.table;
  const columns = piece.table.columns.map((column, index) => {
    const clean = cleaners[index];
    if (!clean) return column;
    const written = column.cells as string[];
    const cells = written.map((cell, row) => clean(cell, lines[row]));
    if (cells.some((cell, row) => cell !== written[row])) cleaned.add(column.name);
    return { ...column, cells };
  });
  return { ...piece, table: { ...piece.table, columns } };
}

function decimalWarnings(columns: readonly string[]): Warning[] {
  if (columns.length === 0) return [];
  const message = `Read the commas in ${quoteList(columns)} as decimal marks. Set decimal (--decimal) to "." if they are not.`;
  return [{ code: "decimal-comma", message }];
}

function oneColumnWarnings({ names: [name, ...others] }: Header, { delimiter }: ReadOptions): Warning[] {
  if (others.length > 0 || delimiter !== undefined || name.split(/[\s:^~]+/).length < 3) return [];
  const message = `Read one column, ${quote(name)}. If there are several, set delimiter (--delimiter) to the character between them.`;
  return [{ code: "one-column", message }];
}

export async function* readCsv(
  blocks: AsyncIterable<string>,
  format: "csv" | "tsv",
  options: ReadOptions,
): AsyncGenerator<Piece> {
  const { sample, skipped, all } = await takeSample(blocks, options.headerLine ?? 1);
  const dialect = findDialect(sample, options, format === "csv" ? "," : "\t");
  const records = sampleRecords(sample, dialect);
  const header = findHeader(records, options);
  const sound = records.filter((record) => record.line > header.lastLine && !problemOf(record, header, dialect));
  const verbatim = (name: string): boolean => Boolean(options.verbatim?.(header.repeats.get(name) ?? name));
  const { cleaners, codes, warnings } = numberCleaners(header.names, sound, dialect.delimiter, {
    ...options,
    verbatim,
  });
  const rows = new RowReader(header, dialect, codes);
  yield { ...rows.read([]), warnings: [...header.warnings, ...oneColumnWarnings(header, options), ...warnings] };
  const splitter = new RecordSplitter(dialect, sample.firstLine);
  const cleaned = new Set<string>();
  const read = (text: string, isLast: boolean): Piece =>
    withCleanNumbers(rows.read(splitter.push(text, isLast)), cleaners, cleaned);
  let toSkip = skipped;
  for await (const block of all) {
    yield read(block.slice(toSkip), false);
    toSkip = Math.max(0, toSkip - block.length);
  }
  const last = read("", true);
  const marks = options.decimal ? [] : decimalWarnings(header.names.filter((name) => cleaned.has(name)));
  yield { ...last, warnings: [...marks, ...rows.warnings()] };
}
