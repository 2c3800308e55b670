import { FairError, type TableColumn, type Warning } from "@fair/core";
import { type ColumnFindings, findSpellings, quote, quoteList } from "@fair/core/internal";
import { countOf, peek } from "../bytes.js";
import { checkRowLength, LONGEST_ROW, SAMPLE_LINES } from "../limits.js";
import type { Piece, ReadOptions } from "../options.js";
import { findDialect, type Sample, sampleRecords } from "./dialect.js";
import { withoutEscape } from "./formulas.js";
import { findHeader, type Header } from "./header.js";
import { type CsvRecord, type Dialect, RecordSplitter } from "./records.js";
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

/** Each column's spelling, which the first rows settle so that every way of reading the file agrees. */
function spellColumns(
  { names, repeats }: Header,
  sample: readonly CsvRecord[],
  { delimiter }: Dialect,
  { decimal, verbatim }: ReadOptions,
): { spellings: TableColumn["spelling"][]; warnings: Warning[] } {
  const columns = names.map((_, column) => sample.map(({ cells }) => cells[column]));
  const found = findSpellings(columns, delimiter, decimal).map(
    (column, index): ColumnFindings =>
      verbatim?.(repeats.get(names[index]) ?? names[index])
        ? { spelling: { ...column.spelling, marks: undefined } }
        : column,
  );
  const named = (key: "hasCommas" | "isGuessed"): string =>
    decimal ? "" : quoteList(names.filter((_, index) => found[index][key]));
  const [commas, guessed] = [named("hasCommas"), named("isGuessed")];
  const warnings: Warning[] = [];
  if (commas) {
    const message = `Where numbers are needed, the commas in ${commas} are read as decimal marks. Set decimal (--decimal) to "." if they are not.`;
    warnings.push({ code: "decimal-comma", message });
  }
  if (guessed) {
    const message = `Where numbers are needed, a comma before three digits in ${guessed} groups thousands. Set decimal (--decimal) to "," if it is a decimal mark.`;
    warnings.push({ code: "commas-in-numbers", message });
  }
  return { spellings: found.map(({ spelling }) => spelling), warnings };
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
  const unescaped = records.map((record) => ({ ...record, cells: record.cells.map(withoutEscape) }));
  const header = findHeader(unescaped, options);
  const sound = records.filter((record) => record.line > header.lastLine && !problemOf(record, header, dialect));
  const { spellings, warnings } = spellColumns(header, sound, dialect, options);
  const rows = new RowReader(header, dialect, spellings);
  yield { ...rows.read([]), warnings: [...header.warnings, ...oneColumnWarnings(header, options), ...warnings] };
  const splitter = new RecordSplitter(dialect, sample.firstLine);
  let toSkip = skipped;
  for await (const block of all) {
    yield rows.read(splitter.push(block.slice(toSkip), false));
    toSkip = Math.max(0, toSkip - block.length);
  }
  yield { ...rows.read(splitter.push("", true)), warnings: rows.warnings() };
}
