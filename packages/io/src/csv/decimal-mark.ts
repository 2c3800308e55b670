import { FairError, type Warning } from "@fair/core";
import { isMissing, quote, quoteList } from "@fair/core/internal";
import type { ReadOptions } from "../options.js";
import type { CsvRecord } from "./records.js";

type Mark = "." | ",";

const WITH_MARK: Record<Mark, RegExp> = {
  ".": /^[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ",": /^[+-]?((\d+|[1-9]\d{0,2}([. \u00a0\u202f]\d{3})+)(,\d+)?|,\d+)(e[+-]?\d+)?$/i,
};
const SPREADSHEET_ERROR = /^#\p{Lu}[\p{Lu}/0]*[!?]?$/u;
/** The share of a column's distinct cells that may be words. */
const SLIP_SHARE = 0.1;
const GROUPED_WITH_COMMA = /\d[.\s]\d{3},/;

/**
 * What a cell shows of the decimal mark. "whole" is the same number under both, and "either" a different one, as "1,234"
 * is. "doubtful" is a number only under a comma, and may be none: the choices "1,2", or the address "192.168.100.200".
 */
type Reading = Mark | "whole" | "either" | "doubtful" | "text";

function readingOf(cell: string, delimiter: string): Reading {
  if (/^\d*$/.test(cell)) return "whole";
  const [point, comma] = [WITH_MARK["."].test(cell), WITH_MARK[","].test(cell)];
  if (point && comma) return /[.,]/.test(cell) ? "either" : "whole";
  if (point) return ".";
  if (!comma) return isMissing(cell) ? "whole" : "text";
  const [, first, second] = /^(\d\d?),([1-9]\d?)$/.exec(cell) ?? [];
  const mayBeChoices = delimiter !== ";" && Number(first) < Number(second);
  return mayBeChoices || !cell.includes(",") ? "doubtful" : ",";
}

function plainNumber(cell: string, mark: Mark): string {
  return mark === "." ? cell.replaceAll(",", "") : cell.replace(/[.\s]/g, "").replace(",", ".");
}

/** The one mark among the readings, if there is exactly one. */
function soleMark(readings: ReadonlySet<Reading | undefined>): Mark | undefined {
  if (readings.has(".") === readings.has(",")) return undefined;
  return readings.has(",") ? "," : ".";
}

/** What the first rows show of a column that holds only numbers. */
interface NumericColumn {
  readonly name: string;
  readonly mark?: Mark;
  readonly hasCommas: boolean;
  /** Whether a cell such as "1.234,5" shows that points group thousands. */
  readonly hasGroups: boolean;
  readonly hasPoints: boolean;
  /** Whether two cells are one number, as the IDs "1.1" and "1.10" are. */
  readonly hasAliases: boolean;
}

function numericColumn(name: string, cells: readonly string[], delimiter: string): NumericColumn | undefined {
  const readings = new Set<Reading>();
  // One slip must not turn the good cells into text, or they would get the blame for it.
  let spare = Math.floor(SLIP_SHARE * cells.length);
  for (const cell of cells) {
    const reading = SPREADSHEET_ERROR.test(cell) ? "whole" : readingOf(cell, delimiter);
    if (reading === "text" && (/\d/.test(cell) || spare-- === 0)) return undefined;
    readings.add(reading);
  }
  if (readings.has(".") && readings.has(",")) return undefined;
  const hasCommas = cells.some((cell) => cell.includes(","));
  const pointed = cells.filter((cell) => /^\d+\.\d+$/.test(cell));
  const [hasPoints, hasAliases] = [pointed.length > 0, new Set(pointed.map(Number)).size < pointed.length];
  return {
    name,
    mark: soleMark(readings),
    hasPoints,
    hasAliases,
    hasCommas,
    hasGroups: cells.some((cell) => GROUPED_WITH_COMMA.test(cell)),
  };
}

/** Gives a cell's clean form. */
export type NumberCleaner = (cell: string, line: number) => string;

function ambiguityError(name: string, cell: string, line: number): FairError {
  const message = `The column ${quote(name)} holds ${quote(cell)} at line ${line}, which is ${plainNumber(cell, ".")} with a decimal point and ${plainNumber(cell, ",")} with a decimal comma. Set decimal (--decimal) to "." or ",".`;
  return new FairError("ambiguous-decimal", message, { column: name });
}

function inferredCleaner({ name, hasGroups }: NumericColumn, mark: Mark | undefined, delimiter: string): NumberCleaner {
  return (cell, line) => {
    const text = cell.trim();
    const reading = readingOf(text, delimiter);
    if (reading === ",") return plainNumber(text, ",");
    if (reading !== "either" && reading !== "doubtful") return cell;
    const hasComma = text.includes(",");
    if (mark === "," && (hasComma || hasGroups)) return plainNumber(text, ",");
    if (reading === "doubtful" || (!mark && !hasComma && delimiter !== ";")) return cell;
    throw ambiguityError(name, text, line);
  };
}

function statedCleaner(mark: Mark): NumberCleaner {
  return (cell) => (WITH_MARK[mark].test(cell.trim()) ? plainNumber(cell.trim(), mark) : cell);
}

/**
 * For each column, what rewrites its numbers with a decimal point; nothing for a column that is left as it is. `codes` are
 * the verbatim columns whose points may be no decimal marks, and which must stay text in a format with types.
 */
export function numberCleaners(
  names: readonly string[],
  sample: readonly CsvRecord[],
  delimiter: string,
  { decimal: stated, verbatim }: ReadOptions,
): { cleaners: (NumberCleaner | undefined)[]; codes: Set<string>; warnings: Warning[] } {
  const cellsOf = (index: number): string[] => [...new Set(sample.map(({ cells }) => cells[index].trim()))];
  const columns = names.map((name, index) => numericColumn(name, cellsOf(index), delimiter));
  const fileMark = soleMark(new Set(columns.map((column) => column?.mark)));
  const left: string[] = [];
  const codes = new Set<string>();
  const cleaners = columns.map((column) => {
    if (!column) return undefined;
    const mark = column.mark ?? stated ?? fileMark;
    const isCleaned = stated ? mark === stated : delimiter === "," ? fileMark === "," && mark === "," : mark !== ".";
    const mayBeCodes = column.hasAliases || (isCleaned && mark !== "." && column.hasPoints);
    if (mayBeCodes && verbatim?.(column.name)) codes.add(column.name);
    if (!(isCleaned || column.hasCommas) || verbatim?.(column.name)) return undefined;
    if (isCleaned) return stated ? statedCleaner(stated) : inferredCleaner(column, mark, delimiter);
    // A model reads a comma that stays by the notation of its whole column.
    if (!stated) left.push(column.name);
    return undefined;
  });
  const message = `The cells of ${quoteList(left)} hold digits and commas, and were left as they are. A model takes "1,234" for thousands unless other cells show a decimal comma. Set decimal (--decimal) to "." or "," to settle it.`;
  return { cleaners, codes, warnings: left.length > 0 ? [{ code: "commas-in-numbers", message }] : [] };
}
