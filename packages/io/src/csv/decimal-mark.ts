import { FairError } from "@fair/core";
import { isMissing, quote } from "@fair/core/internal";
import type { CsvRecord } from "./records.js";

type Mark = "." | ",";

const WITH_MARK: Record<Mark, RegExp> = {
  ".": /^[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i,
  ",": /^[+-]?((\d+|[1-9]\d{0,2}([. \u00a0\u202f]\d{3})+)(,\d+)?|,\d+)(e[+-]?\d+)?$/i,
};

/** Under which decimal marks a cell is a number. "whole" is the same number under both; "either" is not. */
type Reading = Mark | "whole" | "either" | "text";

function readingOf(cell: string): Reading {
  const [point, comma] = [WITH_MARK["."].test(cell), WITH_MARK[","].test(cell)];
  if (point && comma) return /[.,]/.test(cell) ? "either" : "whole";
  if (point || comma) return point ? "." : ",";
  return isMissing(cell) ? "whole" : "text";
}

function plainNumber(cell: string, mark: Mark): string {
  return mark === "." ? cell.replaceAll(",", "") : cell.replace(/[.\s]/g, "").replace(",", ".");
}

/** The one mark that the readings allow, if they show exactly one. */
function soleMark(readings: ReadonlySet<Reading | undefined>): Mark | undefined {
  if (readings.has(".") === readings.has(",")) return undefined;
  return readings.has(",") ? "," : ".";
}

/** Gives a cell's clean form. */
export type NumberCleaner = (cell: string, line: number) => string;

interface Evidence {
  readonly name: string;
  readonly delimiter: string;
  readonly columnMark?: Mark;
  readonly fileMark?: Mark;
}

function ambiguityError(name: string, cell: string, line: number): FairError {
  const message = `The column ${quote(name)} holds ${quote(cell)} at line ${line}, which is ${plainNumber(cell, ".")} with a decimal point and ${plainNumber(cell, ",")} with a decimal comma. Set decimal (--decimal) to "." or ",".`;
  return new FairError("ambiguous-decimal", message, { column: name });
}

function inferredCleaner({ name, delimiter, columnMark, fileMark }: Evidence): NumberCleaner | undefined {
  const mark = columnMark ?? fileMark;
  // Any comma that remains is refused where a model needs the number, so leaving it is safe.
  if (mark === "." || (!mark && delimiter === ",")) return undefined;
  return (cell, line) => {
    const text = cell.trim();
    const reading = readingOf(text);
    if (reading === ",") return plainNumber(text, ",");
    if (reading !== "either") return cell;
    const hasComma = text.includes(",");
    if (mark === "," && hasComma) return plainNumber(text, ",");
    if (!mark && !hasComma && delimiter !== ";") return cell;
    throw ambiguityError(name, text, line);
  };
}

/** For each column, what rewrites its numbers with a decimal point; nothing for a column that is left as it is. */
export function numberCleaners(
  names: readonly string[],
  sample: readonly CsvRecord[],
  delimiter: string,
  stated: Mark | undefined,
): (NumberCleaner | undefined)[] {
  const readings = names.map((_, column) => new Set(sample.map(({ cells }) => readingOf(cells[column].trim()))));
  const marks = readings.map((column) => (column.has("text") ? undefined : soleMark(column)));
  const fileMark = soleMark(new Set(marks));
  // Beside decimal points in a file of commas, "1,2" is more likely a list than a number.
  if (!stated && delimiter === "," && fileMark !== ",") return [];
  return names.map((name, column): NumberCleaner | undefined => {
    const isMixed = readings[column].has(".") && readings[column].has(",");
    if (readings[column].has("text") || isMixed) return undefined;
    if (!stated) return inferredCleaner({ name, delimiter, columnMark: marks[column], fileMark });
    if (marks[column] && marks[column] !== stated) return undefined;
    return (cell) => (WITH_MARK[stated].test(cell.trim()) ? plainNumber(cell.trim(), stated) : cell);
  });
}
