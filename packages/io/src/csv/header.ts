import { FairError, type Warning } from "@fair/core";
import { cellNumber, plural, quote } from "@fair/core/internal";
import { checkColumnCount } from "../limits.js";
import { usualWidth } from "./dialect.js";
import { type CsvRecord, isEmptyCell } from "./records.js";

const MOST_TITLE_ROWS = 30;

export interface Header {
  readonly record: CsvRecord;
  readonly names: readonly string[];
  readonly warnings: readonly Warning[];
}

const isNumber = (cell: string): boolean => !Number.isNaN(cellNumber(cell.replace(",", ".")));
const filledCount = ({ cells }: CsvRecord): number => cells.filter((cell) => !isEmptyCell(cell)).length;
const usedWidth = ({ cells }: CsvRecord): number => cells.findLastIndex((cell) => !isEmptyCell(cell)) + 1;
const widest = (records: readonly CsvRecord[]): number => Math.max(0, ...records.map(usedWidth));

/** Whether a row is all words where the rows below it hold numbers. */
function headsNumbers(record: CsvRecord, below: readonly CsvRecord[]): boolean {
  const isNumeric = (column: number): boolean => below.every(({ cells }) => isNumber(cells[column] ?? ""));
  const isWord = (cell: string): boolean => /\p{L}/u.test(cell) && !isNumber(cell) && !/^(na|nan|null)$/i.test(cell);
  const overNumbers = record.cells.filter((cell, column) => !isEmptyCell(cell) && isNumeric(column));
  return below.length > 0 && overNumbers.filter(isWord).length > overNumbers.length / 2;
}

/** R's write.table gives its row names no header cell. Row names are distinct, and are quoted, words or rising. */
function omitsIndexName(header: CsvRecord, below: readonly CsvRecord[]): boolean {
  const width = header.cells.length + 1;
  const rows = below.filter(({ cells }) => cells.length === width);
  if (rows.length <= below.length / 2 || widest(rows) < width || filledCount(header) < width - 1) return false;
  const index = rows.map(({ cells }) => cells[0]);
  if (new Set(index).size < index.length || headsNumbers(rows[0], rows.slice(1, 6))) return false;
  if ([header, ...rows].every(({ text }) => text.startsWith('"')) && (width > 2 || isNumber(index[0]))) return true;
  return width > 2 && rows.length > 1 && index.every((cell, row) => cell === String(row + 1));
}

/** Titles fill few cells, however many delimiters a spreadsheet pads them with. */
function findHeaderIndex(records: readonly CsvRecord[]): number {
  const usual = usualWidth(records);
  const width = widest(records.filter(({ cells }) => cells.length === usual));
  for (const [index, record] of records.slice(0, MOST_TITLE_ROWS).entries()) {
    const below = records.slice(index + 1);
    const filled = filledCount(record) + Number(isEmptyCell(record.cells[0]) && usedWidth(record) === width);
    if (filled >= width || omitsIndexName(record, below)) return index === 0 || isPlausible(record, below) ? index : 0;
    const isTitle = filled <= width / 2 || (below.length > 0 && headsNumbers(below[0], below.slice(1, 6)));
    if (!isTitle) return index === 0 || isPlausible(record, below) ? index : 0;
  }
  return 0;
}

/** Rows are skipped as titles only for a row that reads as a header, or else a row of data would be lost. */
function isPlausible(record: CsvRecord, below: readonly CsvRecord[]): boolean {
  return !record.cells.some(isNumber) || headsNumbers(record, below.slice(0, 5));
}

/** Names lose their surrounding spaces, unless only those tell two columns apart. */
function nameColumns(cells: readonly string[], line: number, warnings: Warning[]): string[] {
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell.trim(), (counts.get(cell.trim()) ?? 0) + 1);
  const firstUnnamed = cells.findIndex(isEmptyCell);
  const names = cells.map((cell, column) => {
    if (isEmptyCell(cell)) return column === firstUnnamed ? "" : `column ${column + 1}`;
    return counts.get(cell.trim()) === 1 ? cell.trim() : cell;
  });
  const seen = new Set<string>();
  const alike = new Map<string, string>();
  for (const name of names) {
    if (seen.has(name)) {
      const message = `The header on line ${line} names two columns ${quote(name)}. Rename one, or set headerLine (--header-line) if the header is on another line.`;
      throw new FairError("duplicate-column", message, { column: name });
    }
    const folded = name.trim().normalize().toLowerCase();
    if (alike.has(folded)) {
      const message = `The headers ${quote(alike.get(folded))} and ${quote(name)} differ only in case or spaces. They were read as two columns.`;
      warnings.push({ code: "similar-headers", message, column: name });
    }
    seen.add(name);
    alike.set(folded, name);
  }
  return names;
}

export function findHeader(records: readonly CsvRecord[], isFirstLine: boolean): Header {
  if (records.length === 0) throw new FairError("empty-data", "The data is empty: it has no header row.");
  const index = isFirstLine ? 0 : findHeaderIndex(records);
  const record = records[index];
  const below = records.slice(index + 1);
  const warnings: Warning[] = [];
  const titles = records.slice(0, index).filter(({ text }) => !/^"?sep=/.test(text));
  if (titles.length > 0) {
    const message = `Skipped ${plural(titles.length, "line")} above the header on line ${record.line}, starting with ${quote(titles[0].text)}. Set headerLine (--header-line) if the header is elsewhere.`;
    warnings.push({ code: "skipped-title", message });
  }
  let cells = record.cells;
  if (omitsIndexName(record, below)) {
    cells = ["", ...cells];
    const message = `The header on line ${record.line} is one cell short, so the first column was read as an unnamed index.`;
    warnings.push({ code: "unnamed-index", message });
  } else {
    // Spreadsheets leave columns on the right that have neither a name nor a value.
    cells = cells.slice(0, Math.max(1, usedWidth(record), widest(below)));
  }
  checkColumnCount(cells.length);
  return { record, names: nameColumns(cells, record.line, warnings), warnings };
}
