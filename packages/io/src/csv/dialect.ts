import { FairError } from "@fair/core";
import { cellNumber, quote } from "@fair/core/internal";
import type { ReadOptions } from "../options.js";
import { type CsvRecord, type Dialect, isBlank, isEmptyCell, RecordSplitter } from "./records.js";

const DELIMITERS = [",", ";", "\t", "|"];
const ANY_DELIMITER = /[,;\t|]/;
const NUMBER_WITH_COMMAS = /^\s*[+-]?[\d.,]+(e[+-]?\d+)?\s*$/i;
const RECORDS_COMPARED = 100;

/** The first lines of a file. */
export interface Sample {
  readonly text: string;
  readonly firstLine: number;
  readonly newline: Dialect["newline"];
  /** Whether the file ends where the sample does. */
  readonly isAll: boolean;
}

export function sampleRecords(sample: Sample, dialect: Dialect): CsvRecord[] {
  const records = new RecordSplitter(dialect, sample.firstLine).push(sample.text, sample.isAll);
  return records.filter((record) => !record.hasBadQuote && !isBlank(record));
}

/** The number of cells that most rows have. A tie goes to the earlier row, unless that is a lone title. */
export function usualWidth(records: readonly CsvRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const byCount = [...counts].sort(([a, countA], [b, countB]) => countB - countA || Number(a === 1) - Number(b === 1));
  return byCount[0]?.[0] ?? 0;
}

/** The right delimiter leaves cells that hold no other; the wrong one leaves cells such as "5;male;3". */
function delimiterScore(records: readonly CsvRecord[]): number {
  const split = records.filter(({ cells }) => cells.length > 1);
  if (split.length * 2 < records.length && records[0].cells.length === 1 && usualWidth(records.slice(-3)) < 2) return 0;
  const isClean = (cell: string): boolean => !ANY_DELIMITER.test(cell) || NUMBER_WITH_COMMAS.test(cell);
  return split.reduce((sum, { cells }) => sum + 1 + cells.filter(isClean).length, 0);
}

/** One column of names or addresses has spaces too, but not the same number in each row, around a number. */
function isSpaced(records: readonly CsvRecord[]): boolean {
  const rows = records.slice(1);
  const width = records[0]?.cells.length ?? 0;
  const isNumeric = (_: string, column: number): boolean =>
    rows.every(({ cells }) => !Number.isNaN(cellNumber(cells[column])));
  return (
    width > 2 && rows.length > 1 && rows.every(({ cells }) => cells.length === width) && rows[0].cells.some(isNumeric)
  );
}

function findDelimiter(sample: Sample, quotes: Dialect["quotes"], usual: string): string {
  const stated = /^"?sep=(.)"?[,;\t]*\r?$/m.exec(sample.text.slice(0, 200));
  if (stated?.index === 0) return stated[1];
  const { newline } = sample;
  const lines = sample.text.split(newline, RECORDS_COMPARED + 1);
  const start = lines.length > RECORDS_COMPARED ? { ...sample, text: lines.join(newline), isAll: false } : sample;
  // R's write.table separates quoted names by spaces.
  const candidates = /^"[^"\n]*" "/.test(sample.text) ? [...DELIMITERS, " "] : DELIMITERS;
  const splitBy = (delimiter: string): CsvRecord[] =>
    sampleRecords(start, { delimiter, newline, isPadded: false, quotes });
  const [best, second] = candidates
    .filter((delimiter) => sample.text.includes(delimiter))
    .map((delimiter) => ({
      delimiter,
      score: delimiterScore(splitBy(delimiter)),
    }))
    .sort((a, b) => b.score - a.score);
  if (!best?.score) return isSpaced(splitBy(" ")) ? " " : usual;
  if (best.score !== second?.score) return best.delimiter;
  if (usual === "\t" && [best, second].some(({ delimiter }) => delimiter === usual)) return usual;
  const message = `The cells could be separated by ${quote(best.delimiter)} or by ${quote(second.delimiter)}. Set delimiter (--delimiter) to say which.`;
  throw new FairError("ambiguous-delimiter", message);
}

/** Whether every cell that follows a delimiter starts with a space, in most rows. */
function hasPadding(records: readonly CsvRecord[], delimiter: string): boolean {
  const isPadded = ({ cells, text }: CsvRecord): boolean =>
    countPadded(text, delimiter) >= Math.max(1, cells.slice(1).filter((cell) => !isEmptyCell(cell)).length);
  return delimiter !== " " && records.filter(isPadded).length > records.length / 2;
}

function countPadded(text: string, delimiter: string): number {
  const unquoted = text.replace(/"[^"]*"/g, "q");
  return unquoted.split(delimiter).filter((cell, i) => i > 0 && cell.startsWith(" ")).length;
}

export function findDialect(sample: Sample, { delimiter: stated, quotes }: ReadOptions, usual: string): Dialect {
  const delimiter = stated ?? findDelimiter(sample, quotes, usual);
  const plain = { delimiter, newline: sample.newline, isPadded: false, quotes };
  if (!sample.text.includes(`${delimiter} `)) return plain;
  return { ...plain, isPadded: hasPadding(sampleRecords(sample, plain), delimiter) };
}
