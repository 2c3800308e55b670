import Papa from "papaparse";
import { countOf } from "../bytes.js";
import { checkRowLength, LONGEST_ROW } from "../limits.js";
import type { ReadOptions } from "../options.js";

/** How a file separates cells and rows. */
export interface Dialect {
  readonly delimiter: string;
  /** "\n" also covers "\r\n". */
  readonly newline: "\n" | "\r";
  /** Whether spaces around cells are only layout. */
  readonly isPadded: boolean;
  /** Set only when the caller stated it. */
  readonly quotes?: ReadOptions["quotes"];
}

/** One row as the file has it, before anything is known of the header. */
export interface CsvRecord {
  readonly cells: string[];
  readonly line: number;
  readonly text: string;
  readonly hasBadQuote?: boolean;
}

/** The parser takes a quote after a space for text, so such spaces go first. Line breaks all stay. */
function spaceRemover({ delimiter, newline, isPadded }: Dialect): (text: string) => string {
  if (delimiter === " ") return (text) => text;
  const edge = `[\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}${newline}]`;
  const quoted = `(?<=${edge}) *("[^"]*(?:""[^"]*)*(?:"(?= *(?:${edge}|\r|$))|$))`;
  const pattern = new RegExp(isPadded ? `${quoted}|(?<=${edge}) +|(?<! ) +(?=${edge}|\r|$)` : quoted, "g");
  return (text) => (isPadded || text.includes(' "') ? text.replace(pattern, "$1") : text);
}

/** Papa Parse's own escapeChar does not know "\\\\", and so misreads a cell that ends in a backslash. */
function withDoubledQuotes(text: string): string {
  const unescaped = (cell: string): string =>
    cell.replace(/\\(["\\])/g, (_, character) => (character === '"' ? '""' : character));
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*(?:"|$)/gs, unescaped);
}

function withoutReturn(text: string): string {
  return text.endsWith("\r") ? text.slice(0, -1) : text;
}

/** On short lines, `split` takes about 1.6 times as long. */
function splitCells(text: string, delimiter: string): string[] {
  const cells: string[] = [];
  let start = 0;
  for (let end = text.indexOf(delimiter); end >= 0; end = text.indexOf(delimiter, start)) {
    cells.push(text.slice(start, end));
    start = end + delimiter.length;
  }
  cells.push(text.slice(start));
  return cells;
}

/** Splits text into records as it arrives. Where the blocks end makes no difference. */
export class RecordSplitter {
  readonly #dialect: Dialect;
  readonly #removeSpaces: (text: string) => string;
  #pending = "";
  #line: number;
  #retryAt = 0;

  constructor(dialect: Dialect, firstLine: number = 1) {
    this.#dialect = dialect;
    this.#removeSpaces = spaceRemover(dialect);
    this.#line = firstLine;
  }

  push(text: string, isLast: boolean): CsvRecord[] {
    this.#pending += text;
    // A long row is tried again only when it has doubled, which keeps the time linear.
    if (!isLast && this.#pending.length < this.#retryAt) return [];
    const { newline } = this.#dialect;
    const end = isLast ? this.#pending.length : this.#pending.lastIndexOf(newline) + 1;
    const lines = this.#pending.slice(0, end).split(newline);
    if (lines.at(-1) === "") lines.pop();
    const records: CsvRecord[] = [];
    const isPlain = this.#dialect.quotes === "none" || (!this.#dialect.isPadded && !this.#pending.includes('"'));
    const used = isPlain ? this.#splitPlain(lines, records) : this.#split(lines, records, isLast);
    this.#pending = [...lines.slice(used), this.#pending.slice(end)].join(newline);
    this.#line += used;
    this.#retryAt = Math.min(2 * this.#pending.length, LONGEST_ROW + 1);
    checkRowLength(this.#pending.length, this.#line);
    return records;
  }

  /** Without quotes there is nothing to parse: a line is a row. */
  #splitPlain(lines: readonly string[], records: CsvRecord[]): number {
    for (let index = 0; index < lines.length; index++) {
      checkRowLength(lines[index].length, this.#line + index);
      const text = withoutReturn(lines[index]);
      const cells = splitCells(text, this.#dialect.delimiter);
      records.push({
        cells: this.#dialect.isPadded ? cells.map((cell) => cell.trim()) : cells,
        line: this.#line + index,
        text,
      });
    }
    return lines.length;
  }

  /** Gives the number of lines used. A bad quote spoils its own line only, and the next line starts afresh. */
  #split(lines: readonly string[], records: CsvRecord[], isLast: boolean): number {
    let used = 0;
    let window = lines.length;
    while (used < lines.length) {
      const end = Math.min(lines.length, used + window);
      const { next, fault } = this.#parse(lines, used, end, records);
      used = next;
      window *= 2;
      if (!fault || (fault === "MissingQuotes" && end < lines.length)) continue;
      // An open quote waits for more text, until no row could be that long.
      if (fault === "MissingQuotes" && !isLast && lines.slice(used).join("\n").length < LONGEST_ROW) break;
      records.push({ cells: [], line: this.#line + used, text: withoutReturn(lines[used++]), hasBadQuote: true });
      // Starting small again keeps the time linear when many lines are bad.
      window = 1;
    }
    return used;
  }

  #parse(lines: readonly string[], start: number, end: number, records: CsvRecord[]): { next: number; fault?: string } {
    const { delimiter, newline, quotes } = this.#dialect;
    // The opening line break stops the parser from dropping a leading U+FEFF, which would shift its cursor.
    const joined = newline + lines.slice(start, end).join(newline) + newline;
    const text = this.#removeSpaces(quotes === "backslash" ? withDoubledQuotes(joined) : joined);
    let next = start - 1;
    let cursor = 0;
    let fault: string | undefined;
    const step = ({ data: cells, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      fault = errors[0]?.code;
      if (fault || next >= end) {
        parser.abort();
        return;
      }
      const span = countOf(newline, text, cursor, meta.cursor);
      if (next >= start) {
        const raw = span === 1 ? lines[next] : lines.slice(next, next + span).join(newline);
        checkRowLength(raw.length, this.#line + next);
        if (raw.endsWith("\r") && !raw.endsWith('\r"\r')) cells.push(withoutReturn(cells.pop() ?? ""));
        records.push({ cells, line: this.#line + next, text: withoutReturn(raw) });
      }
      cursor = meta.cursor;
      next += span;
    };
    Papa.parse<string[]>(text, { delimiter, newline, step });
    return { next, fault };
  }
}

export function isEmptyCell(cell: string): boolean {
  return cell.trim() === "";
}

/** A row with nothing in it. One whose first cell is `""` is a row of missing values instead. */
export function isBlank({ cells, text, hasBadQuote }: CsvRecord): boolean {
  return !hasBadQuote && cells.every(isEmptyCell) && !(text.startsWith('"') && countOf('"', text) === 2);
}
