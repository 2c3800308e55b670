import { firstWhere } from "@fair/core/internal";
import type { CsvRecord } from "../csv/records.js";
import { checkColumnCount, checkSheetCells } from "../limits.js";
import type { Archive, Attributes, Visitor } from "./archive.js";
import type { NumberText } from "./number-formats.js";

/** Gathers the text of values and of runs of rich text, without the phonetic guides of Japanese. */
class CellText {
  #text: string | undefined;
  #isTaking = false;
  #isGuide = false;

  open(name: string): void {
    this.#isGuide ||= name === "rPh";
    this.#isTaking = (name === "t" || name === "v") && !this.#isGuide;
  }

  add(text: string): void {
    if (this.#isTaking) this.#text = (this.#text ?? "") + text;
  }

  close(name: string): void {
    this.#isTaking = false;
    if (name === "rPh") this.#isGuide = false;
  }

  take(): string {
    const text = this.#text ?? "";
    this.#text = undefined;
    return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  }

  visitor({ open, close }: Visitor): Visitor {
    return {
      open: (name, attributes) => {
        this.open(name);
        open?.(name, attributes);
      },
      text: (text) => this.add(text),
      close: (name) => {
        this.close(name);
        close?.(name);
      },
    };
  }
}

export function readSharedStrings(archive: Archive, path: string): string[] {
  const [strings, text] = [[] as string[], new CellText()];
  archive.visit(path, text.visitor({ close: (name) => name === "si" && strings.push(text.take()) }));
  return strings;
}

function columnOf(reference: string): number {
  const letters = /^[A-Z]+/.exec(reference)?.[0];
  if (!letters) throw new Error("a cell has no valid address");
  return [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - "@".charCodeAt(0), 0) - 1;
}

function cellOf(stored: string, { t = "n", s }: Attributes, { strings, formats }: Book): string {
  if (stored === "") return "";
  if (t === "b") return stored === "1" ? "TRUE" : "FALSE";
  if (t !== "s" && t !== "n") return stored;
  const number = Number(stored);
  if (t === "s" ? strings[number] === undefined : Number.isNaN(number)) throw new Error("a cell has no valid value");
  if (t === "s") return strings[number];
  // Other programs write more digits of an ID than a double holds.
  return /^\d{16,}$/.test(stored) ? stored : (formats[Number(s ?? 0)] ?? String)(number);
}

/** A block of cells: its lines, and its columns among those that are read. */
interface Block {
  readonly lines: readonly [number, number];
  readonly columns: readonly [number, number];
}

export interface Sheet {
  /** The rows that hold anything, all of one width, with their numbers as lines. */
  readonly records: CsvRecord[];
  readonly merged: readonly Block[];
  /** The address of a formula without a result, for each line that has one. */
  readonly uncalculated: ReadonlyMap<number, string>;
}

/** What a sheet's cells refer to. */
export interface Book {
  readonly strings: readonly string[];
  readonly formats: readonly NumberText[];
  /** Whether its writer asks for all formulas to be calculated on opening. */
  readonly asksToCalculate: boolean;
}

/** A writer that cannot calculate saves no result or, if it asks to have that done, a zero for every formula. */
class Formulas {
  readonly #empty = new Map<number, string>();
  /** For each column, its formulas' lines and addresses, for as long as all their results are zero. */
  readonly #zeros = new Map<number, Map<number, string> | undefined>();

  add(line: number, column: number, address: string, result: string | undefined): void {
    if (result === undefined) this.#empty.set(line, this.#empty.get(line) ?? address);
    else if (result !== "0") this.#zeros.set(column, undefined);
    else if (this.#zeros.has(column)) this.#zeros.get(column)?.set(line, address);
    else this.#zeros.set(column, new Map([[line, address]]));
  }

  uncalculated({ asksToCalculate }: Book): Map<number, string> {
    const zeros = asksToCalculate ? [...this.#zeros.values()] : [];
    return new Map([...zeros.flatMap((lines) => [...(lines ?? [])]), ...this.#empty]);
  }
}

function blockOf(range: string, firstColumn: number): Block {
  const [from, to = from] = range.split(":");
  const lineOf = (address: string): number => Number(address.replace(/^[A-Z]+/, ""));
  return { lines: [lineOf(from), lineOf(to)], columns: [columnOf(from) - firstColumn, columnOf(to) - firstColumn] };
}

export function readSheet(archive: Archive, path: string, book: Book): Sheet {
  const rows: { line: number; cells: string[] }[] = [];
  const [text, formulas, ranges] = [new CellText(), new Formulas(), [] as string[]];
  let [line, column, width, isFormula, hasValue] = [0, -1, 0, false, false];
  let cell: Attributes = {};
  const open: Visitor["open"] = (name, attributes) => {
    if (name === "c") {
      [cell, isFormula, hasValue] = [attributes(), false, false];
      column = cell.r ? columnOf(cell.r) : column + 1;
    } else if (name === "v" || name === "is") hasValue = true;
    else if (name === "f") isFormula = true;
    else if (name === "row") [line, column] = [Number(attributes().r ?? line + 1), -1];
    else if (name === "mergeCell") ranges.push(attributes().ref ?? "");
  };
  const close: Visitor["close"] = (name) => {
    if (name !== "c") return;
    const stored = text.take();
    const value = cellOf(stored, cell, book);
    // Only text can be an empty result.
    const hasResult = stored !== "" || (hasValue && cell.t !== undefined && cell.t !== "n");
    if (isFormula) formulas.add(line, column, cell.r ?? `row ${line}`, hasResult ? stored : undefined);
    if (value === "" && (hasResult || !isFormula)) return;
    if (rows.at(-1)?.line !== line) rows.push({ line, cells: [] });
    width = Math.max(width, column + 1);
    checkColumnCount(width);
    checkSheetCells(rows.length * width);
    // A row of such formulas must not pass for an empty one.
    rows[rows.length - 1].cells[column] = value || "0";
  };
  archive.visit(path, text.visitor({ open, close }));
  // A table need not start in column A.
  const start = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), width);
  const records = rows.map(({ line, cells: sparse }) => {
    const cells = Array.from({ length: width - start }, (_, i) => sparse[start + i] ?? "");
    return { line, cells, text: cells.join("\t").trimEnd() };
  });
  return { records, merged: ranges.map((range) => blockOf(range, start)), uncalculated: formulas.uncalculated(book) };
}

/** Gives each merged cell below the header the value that it shows. A merged title would otherwise pass for a header. */
export function fillMerged({ records, merged }: Sheet, headerLine: number): void {
  let filled = 0;
  for (const { lines, columns } of merged.filter(({ lines }) => lines[0] > headerLine)) {
    const first = firstWhere(0, records.length, (row) => records[row].line >= lines[0]);
    const value = records[first]?.line === lines[0] && records[first].cells[columns[0]];
    for (let row = first; value && records[row]?.line <= lines[1]; row++) {
      records[row].cells.fill(value, columns[0], columns[1] + 1);
      filled += Math.min(columns[1] + 1, records[row].cells.length) - columns[0];
      checkSheetCells(filled);
    }
  }
}
