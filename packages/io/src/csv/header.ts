import { FairError, type Warning } from "@fair/core";
import { cellNumber, foldName, isMissing, plural, quote, quoteList } from "@fair/core/internal";
import { checkColumnCount } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { usualWidth } from "./dialect.js";
import { type CsvRecord, isEmptyCell } from "./records.js";

const MOST_TITLE_ROWS = 30;

export interface Header {
  /** The header's row, if the file has one. */
  readonly record?: CsvRecord;
  /** The rows start after this line. */
  readonly lastLine: number;
  readonly names: readonly string[];
  /** Whether the caller gave the names. */
  readonly isStated?: boolean;
  /** For each name that had to be numbered, the header that it repeats. */
  readonly repeats: ReadonlyMap<string, string>;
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

const isYear = (cell: string): boolean => /^\s*(19|20)\d\d\s*$/.test(cell);

/** Whether a row's numbers name columns: years over what are not years, or a count such as pandas gives, 0, 1, 2. */
function hasNumbersAsNames({ cells }: CsvRecord, below: readonly CsvRecord[]): boolean {
  const columns = cells.flatMap((cell, column) => (isNumber(cell) ? [column] : []));
  const isCount = columns.length > 1 && columns.every((column, i) => +cells[column] === +cells[columns[0]] + i);
  const headsOthers = (column: number): boolean =>
    isYear(cells[column]) && !below.some((row) => isYear(row.cells[column] ?? ""));
  return (isCount && Number(cells[columns[0]]) === 0) || columns.every(headsOthers);
}

/** Rows are skipped as titles only for a row that reads as a header, or else a row of data would be lost. */
function isPlausible(record: CsvRecord, below: readonly CsvRecord[]): boolean {
  return hasNumbersAsNames(record, below) || headsNumbers(record, below.slice(0, 5));
}

/** Whether a row is one like those below it: numbers over all their numbers, and a label that they have too, if any. */
function isData(record: CsvRecord, below: readonly CsvRecord[]): boolean {
  if (below.length === 0 || hasNumbersAsNames(record, below)) return false;
  const holds = (column: number, test: (cell: string) => boolean): boolean =>
    below.some(({ cells }) => test(cells[column] ?? ""));
  const words = record.cells.flatMap((cell, column) =>
    /\p{L}/u.test(cell) && !isNumber(cell) && !isMissing(cell) ? [column] : [],
  );
  if (words.some((column) => !holds(column, (cell) => !isNumber(cell) && !isMissing(cell)))) return false;
  const recurs = words.some((column) => holds(column, (cell) => cell === record.cells[column]));
  return recurs || (words.length === 0 && filledCount(record) === record.cells.length);
}

/** Names lose their surrounding spaces, unless only those tell two columns apart. A repeat is numbered. */
function nameColumns(cells: readonly string[], warnings: Warning[]): Pick<Header, "names" | "repeats"> {
  const spellings = new Map<string, Set<string>>();
  for (const cell of cells) spellings.set(cell.trim(), (spellings.get(cell.trim()) ?? new Set<string>()).add(cell));
  const firstUnnamed = cells.findIndex(isEmptyCell);
  const headers = cells.map((cell, column) => {
    if (isEmptyCell(cell)) return column === firstUnnamed ? "" : `column ${column + 1}`;
    return spellings.get(cell.trim())?.size === 1 ? cell.trim() : cell;
  });
  const taken = new Set(headers);
  const counts = new Map<string, number>();
  const alike = new Map<string, string>();
  const repeats = new Map<string, string>();
  const names = headers.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} (${count})`)) count++;
    counts.set(name, count);
    if (count > 1) {
      repeats.set(`${name} (${count})`, name);
      return `${name} (${count})`;
    }
    const folded = foldName(name.trim());
    if (alike.has(folded)) {
      const message = `The headers ${quote(alike.get(folded))} and ${quote(name)} differ only in case or spaces. They were read as two columns.`;
      warnings.push({ code: "similar-headers", message, column: name });
    }
    alike.set(folded, name);
    return name;
  });
  if (repeats.size > 0) {
    const message = `The header repeats ${quoteList([...new Set(repeats.values())])}. The later columns go by ${quoteList([...repeats.keys()])}, and keep their header in CSV.`;
    warnings.push({ code: "repeated-header", message });
  }
  return { names, repeats };
}

function titleWarnings(above: readonly CsvRecord[], what: string): Warning[] {
  const titles = above.filter(({ text }) => !/^"?sep=/.test(text));
  if (titles.length === 0) return [];
  const message = `Skipped ${plural(titles.length, "line")} above ${what}, starting with ${quote(titles[0].text)}. Set headerLine (--header-line) if the header is elsewhere.`;
  return [{ code: "skipped-title", message }];
}

/** Under stated names, only lines of one cell and a row that is plainly a header are not data. */
function statedHeader(records: readonly CsvRecord[], names: readonly string[], isFirstLine: boolean): Header {
  checkColumnCount(names.length);
  const isRow = (record: CsvRecord): boolean => usedWidth(record) > 1 || names.length === 1;
  const index = isFirstLine ? 0 : Math.max(0, records.slice(0, MOST_TITLE_ROWS).findIndex(isRow));
  const [first, ...below] = records.slice(index);
  const warnings = titleWarnings(records.slice(0, index), `line ${first.line}`);
  const header = { names, repeats: new Map(), isStated: true, warnings };
  const isSame = names.every((name, column) => foldName(name) === foldName(first.cells[column]?.trim() ?? ""));
  if (!isFirstLine && !isSame && !headsNumbers(first, below))
    return { ...header, lastLine: records[index - 1]?.line ?? 0 };
  if (!isFirstLine && !isSame) {
    const message = `Line ${first.line}, ${quote(first.text)}, was taken for a header, which names (--names) replaces.`;
    warnings.push({ code: "replaced-header", message });
  }
  return { ...header, record: first, lastLine: first.line };
}

/** Refuses a first row of data, and warns of a header that may be a title. */
function checkDoubts(record: CsvRecord, below: readonly CsvRecord[], warnings: Warning[]): void {
  const isSparse =
    below.length > 0 && filledCount(record) <= usedWidth(below[0]) / 2 && usedWidth(record) < usedWidth(below[0]);
  const first = isSparse ? below[0] : record;
  if (isData(first, isSparse ? below.slice(1) : below) && !(isSparse && record.cells.length > 1)) {
    const message = `The data seems to have no header: line ${first.line}, ${quote(first.text)}, looks like the rows below it. Set names (--names) to name the columns, or headerLine (--header-line) to ${first.line} if that line does.`;
    throw new FairError("no-header", message);
  }
  if (!isSparse) return;
  const message = `Line ${record.line}, ${quote(record.text)}, was read as the header, but names few columns and may be a title. Set headerLine (--header-line) to say which line is the header.`;
  warnings.push({ code: "doubtful-header", message });
}

export function findHeader(records: readonly CsvRecord[], { headerLine, names }: ReadOptions): Header {
  if (records.length === 0) throw new FairError("empty-data", "The data is empty: it has no header row.");
  const isFirstLine = headerLine !== undefined;
  if (names) return statedHeader(records, names, isFirstLine);
  const index = isFirstLine ? 0 : findHeaderIndex(records);
  const record = records[index];
  const below = records.slice(index + 1);
  const warnings = titleWarnings(records.slice(0, index), `the header on line ${record.line}`);
  let cells = record.cells;
  if (omitsIndexName(record, below)) {
    cells = ["", ...cells];
    const message = `The header on line ${record.line} is one cell short, so the first column was read as an unnamed index.`;
    warnings.push({ code: "unnamed-index", message });
  } else {
    if (!isFirstLine) checkDoubts(record, below, warnings);
    // Spreadsheets leave columns on the right that have neither a name nor a value.
    cells = cells.slice(0, Math.max(1, usedWidth(record), widest(below)));
  }
  checkColumnCount(cells.length);
  return { record, lastLine: record.line, ...nameColumns(cells, warnings), warnings };
}
