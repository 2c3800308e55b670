import { FairError } from "@fair/core";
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

function cellOf(
  stored: string,
  { t = "n", s }: Attributes,
  strings: readonly string[],
  formats: readonly NumberText[],
): string {
  if (stored === "") return "";
  if (t === "b") return stored === "1" ? "TRUE" : "FALSE";
  if (t !== "s" && t !== "n") return stored;
  const number = Number(stored);
  if (t === "s" ? strings[number] === undefined : Number.isNaN(number)) throw new Error("a cell has no valid value");
  if (t === "s") return strings[number];
  // Other programs write more digits of an ID than a double holds.
  return /^\d{16,}$/.test(stored) ? stored : (formats[Number(s ?? 0)] ?? String)(number);
}

/** The rows that hold anything, all of one width, with their numbers as lines. */
export function readSheet(
  archive: Archive,
  path: string,
  strings: readonly string[],
  formats: readonly NumberText[],
): CsvRecord[] {
  const rows: { line: number; cells: string[] }[] = [];
  const text = new CellText();
  let [line, column, width, isFormula] = [0, -1, 0, false];
  let cell: Attributes = {};
  const open: Visitor["open"] = (name, attributes) => {
    if (name === "row") [line, column] = [Number(attributes().r ?? line + 1), -1];
    else if (name === "f") isFormula = true;
    else if (name === "c") {
      [cell, isFormula] = [attributes(), false];
      column = cell.r ? columnOf(cell.r) : column + 1;
    }
  };
  const close: Visitor["close"] = (name) => {
    if (name !== "c") return;
    const value = cellOf(text.take(), cell, strings, formats);
    if (value === "" && isFormula && cell.t !== "str") {
      const message = `The formula in row ${line}, column ${column + 1} was saved without its result. Open the workbook in a spreadsheet program, and save it again.`;
      throw new FairError("invalid-cell", message);
    }
    if (value === "") return;
    if (rows.at(-1)?.line !== line) rows.push({ line, cells: [] });
    width = Math.max(width, column + 1);
    checkColumnCount(width);
    checkSheetCells(rows.length * width);
    rows[rows.length - 1].cells[column] = value;
  };
  archive.visit(path, text.visitor({ open, close }));
  // A table need not start in column A.
  const start = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), width);
  return rows.map(({ line, cells: sparse }) => {
    const cells = Array.from({ length: width - start }, (_, i) => sparse[start + i] ?? "");
    return { line, cells, text: cells.join("\t").trimEnd() };
  });
}
