import { FairError } from "../errors.js";
import { checkOptions, is } from "../options.js";
import { quote, quoteList } from "../wording.js";
import type { StoredField } from "./arrow-types.js";
import { cellNumber, cellText, isBooleanText, isMissing, looseLabel } from "./cells.js";
import { findFloat32Form } from "./float32.js";
import { DATE_ORDERS } from "./notation/date-text.js";
import { readDate } from "./notation/dates.js";
import { findNotation, type Spelling } from "./notation/find-notation.js";
import { describeNotation, type Notation, quantityReader } from "./notation/notation.js";
import { splitAmount } from "./notation/numbers.js";
import { COLUMN_KINDS, type ColumnKind, type ColumnSchema, type KindDeclaration, type Label } from "./schema.js";
import { type Data, toTable } from "./shapes.js";
import { getValues, statedSpelling } from "./spelling.js";
import { nameRows, type Table, type TableColumn } from "./table.js";

const MOST_LEVELS = 10_000;
const NOT_WHOLE = 'but is declared "integer". Declare it "continuous".';
const FORMATTED_NUMBER = /^[(+\-−]?[$€£¥]?\s?-?\d[\d.,'’\s]*[%€$£]?\)?$/;
/** Such as #REF!, #NAME? and #DIV/0!, in any language. */
const SPREADSHEET_ERROR = /^#[¡¿]?\p{Lu}[\p{Lu}/0_]+[!?]$/u;
const ZERO_PADDED = /^0\d+$/;
/** So many numbers of eight digits are not all dates, as 20240131 is, by chance. */
const FEWEST_COMPACT_DATES = 10;

/** One distinct cell of a column. */
interface Distinct {
  readonly text: string;
  readonly number: number;
  readonly firstRow: number;
  count: number;
}

function distinctCells({ name, cells }: TableColumn, table: Table): Distinct[] {
  const seen = new Map<unknown, Distinct>();
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const known = seen.get(cell);
    if (known) known.count++;
    else if (typeof cell === "object" && cell !== null && !(cell instanceof Date && cell.toJSON())) {
      const message = `The column ${quote(name)} holds an object or an invalid date at ${nameRows(table, [row])}. Turn it into a number or a label.`;
      throw new FairError("invalid-cell", message, { column: name, rows: [row] });
    } else if (!isMissing(cell)) {
      const text = typeof cell === "number" ? "" : cellText(cell);
      seen.set(cell, { text, number: cellNumber(cell), firstRow: row, count: 1 });
    }
  }
  return [...seen.values()];
}

// Numbers get their text only when it is needed, which for a continuous column is never.
const textOf = (cell: Distinct): string => cell.text || String(cell.number);
const rowsIn = (cells: readonly Distinct[]): number => cells.reduce((sum, cell) => sum + cell.count, 0);

function refuseCell(code: string, table: Table, name: string, cell: Distinct, problem: string): never {
  const message = `The column ${quote(name)} holds ${quote(textOf(cell))} at ${nameRows(table, [cell.firstRow])}, ${problem}`;
  throw new FairError(code, message, { column: name, rows: [cell.firstRow] });
}

function numericKind(table: Table, name: string, cells: readonly Distinct[]): ColumnKind {
  const padded = cells.find((cell) => ZERO_PADDED.test(cell.text));
  if (padded) {
    const problem = 'which may be a code or a number. Declare its kind as "nominal" or "integer".';
    refuseCell("ambiguous-kind", table, name, padded, problem);
  }
  if (!cells.every((cell) => Number.isInteger(cell.number))) return "continuous";
  const values = new Set(cells.map((cell) => cell.number));
  return values.size === 2 && values.has(0) && values.has(1) ? "binary" : "integer";
}

function guessKind(table: Table, name: string, cells: readonly Distinct[]): ColumnKind {
  const words = cells.filter((cell) => Number.isNaN(cell.number));
  if (words.length === 0) return numericKind(table, name, cells);
  if (rowsIn(words.filter((cell) => FORMATTED_NUMBER.test(cell.text))) > 0.8 * rowsIn(words)) {
    const problem =
      'which is no number or date in a known format. Write numbers as in 1234.5 and dates as in 2024-01-31. If the cells are labels, declare its kind as "nominal".';
    refuseCell("invalid-cell", table, name, words[0], problem);
  }
  // Codes such as "6231" and "928P" mix freely; a few words among numbers are far more often slips.
  const rows = rowsIn(cells);
  if (rowsIn(words) <= 0.2 * rows || (words.length <= 3 && cells.length >= 3 * words.length)) {
    if (words.length < cells.length) {
      const problem =
        'among numbers. Correct the cell, leave it empty if it is missing, or declare the kind as "nominal".';
      refuseCell("invalid-cell", table, name, words[0], problem);
    }
  }
  if (rows >= 20 && cells.length > 0.9 * rows) {
    const message = `The column ${quote(name)} has ${cells.length} different values in ${rows} rows, so it looks like an ID. Leave it out of the graph.`;
    throw new FairError("id-like-column", message, { column: name });
  }
  return new Set(cells.map((cell) => looseLabel(textOf(cell)))).size === 2 ? "binary" : "nominal";
}

/** Equal for labels that look alike: also across a final full stop, inner spacing and character width. */
function lookOf(loose: string): string {
  return looseLabel(loose.normalize("NFKC").replace(/\s+/g, " ").replace(/\.$/, ""));
}

function observedLevels(table: Table, name: string, cells: readonly Distinct[]): string[] {
  const byLook = new Map<string, string>();
  for (const cell of cells) {
    const text = textOf(cell);
    const loose = looseLabel(text);
    const level = isBooleanText(text)
      ? text.toLowerCase()
      : Number.isNaN(cell.number) || /e/i.test(text)
        ? text
        : loose;
    const look = lookOf(loose);
    const other = byLook.get(look) ?? level;
    if (other !== level) {
      // Other look-alikes cannot be merged: a moved row would lose its spelling, and that would show its group.
      const remedy =
        looseLabel(other) === loose
          ? "Declare its levels: list one spelling to merge them, or both to keep them apart."
          : "Declare its levels with both to keep them apart, or use one spelling.";
      refuseCell("ambiguous-labels", table, name, cell, `and also ${quote(other)}. ${remedy}`);
    }
    byLook.set(look, level);
  }
  const levels = [...byLook.values()].sort();
  return cells.every((cell) => !Number.isNaN(cell.number)) ? levels.sort((a, b) => Number(a) - Number(b)) : levels;
}

function readDeclaration(
  name: string,
  declaration?: KindDeclaration,
): Spelling & { kind?: ColumnKind; levels?: string[] } {
  if (declaration === undefined) return {};
  const stated: Spelling & { kind?: ColumnKind; levels?: readonly Label[] } =
    typeof declaration === "string" ? { kind: declaration } : declaration;
  checkOptions(`The declaration of ${quote(name)}`, stated, {
    kind: is.oneOf(...COLUMN_KINDS),
    levels: is.list,
    decimal: is.oneOf(".", ","),
    dateOrder: is.oneOf(...DATE_ORDERS),
  });
  if (!stated.levels) return { ...stated, levels: undefined };
  const { kind = "ordinal" } = stated;
  const levels = stated.levels.map(cellText);
  if (kind === "continuous" || kind === "integer" || levels.length === 0 || new Set(levels).size < levels.length) {
    const message = `The levels of ${quote(name)} must be distinct labels of a binary, ordinal or nominal column.`;
    throw new FairError("invalid-option", message, { column: name });
  }
  return { kind, levels };
}

function checkLevelCount(name: string, kind: ColumnKind, levels: readonly string[]): void {
  const most = kind === "binary" ? 2 : MOST_LEVELS;
  if (levels.length <= most) return;
  const message = `The ${kind} column ${quote(name)} has ${levels.length} levels (${quoteList(levels, 4)}), and may have ${most}. Merge levels or declare another kind.`;
  throw new FairError("too-many-levels", message, { column: name });
}

/** The caller's word on a spelling goes before the source's, which holds even where the caller declares a kind. */
function notationOf(
  table: Table,
  column: TableColumn,
  cells: readonly Distinct[],
  stated: Spelling = {},
): Notation | undefined {
  const source = typeof column.declared === "object" ? column.declared : {};
  const file = statedSpelling(
    column,
    cells.some(({ text }) => splitAmount(text)?.unit),
  );
  const decimal = stated.decimal ?? source.decimal ?? file.decimal;
  const dateOrder = stated.dateOrder ?? source.dateOrder ?? file.dateOrder;
  const written = (cell: Distinct): unknown => column.cells[cell.firstRow];
  const texts = cells.map((cell) => ({
    text: typeof written(cell) === "string" ? (written(cell) as string).normalize() : textOf(cell),
    count: cell.count,
  }));
  const zone = (column.storage as Partial<StoredField> | undefined)?.type?.timezone ?? undefined;
  return findNotation(texts, { decimal, dateOrder, zone, usual: column.spelling?.usual }, (code, text, problem) =>
    refuseCell(code, table, column.name, cells.find((cell) => textOf(cell) === text.trim()) ?? cells[0], problem),
  );
}

function mayHaveNotation(cells: readonly Distinct[], kind: ColumnKind | undefined): boolean {
  const hasWords = cells.some((cell) => Number.isNaN(cell.number));
  if (kind) return hasWords && (kind === "continuous" || kind === "integer");
  // Two values move alike as labels, whatever they spell.
  if (hasWords) return cells.length > 2 || cells.every((cell) => FORMATTED_NUMBER.test(cell.text));
  const isDate = (cell: Distinct): boolean => !Number.isNaN(readDate(textOf(cell), { type: "date" }));
  return cells.length >= FEWEST_COMPACT_DATES && cells.every(isDate);
}

function notatedSchema(
  table: Table,
  name: string,
  cells: readonly Distinct[],
  notation: Notation,
  declared?: ColumnKind,
): ColumnSchema {
  const read = quantityReader(notation);
  const values = cells.map((cell) => read(textOf(cell)));
  const slip = cells[values.findIndex(Number.isNaN)];
  if (slip) {
    const problem = `which is not ${describeNotation(notation)}. Correct the cell, or leave it empty if it is missing.`;
    refuseCell("invalid-cell", table, name, slip, problem);
  }
  const fraction = cells[values.findIndex((value) => !Number.isInteger(value))];
  if (fraction && declared === "integer") refuseCell("invalid-cell", table, name, fraction, NOT_WHOLE);
  return { name, kind: declared ?? (fraction ? "continuous" : "integer"), notation };
}

/** The schema of a column that has to hold numbers, plain or formatted, such as weights. */
export function inferAmounts(table: Table, name: string): ColumnSchema {
  const column = getValues(table, name);
  const isWord = (cell: unknown): boolean =>
    typeof cell === "string" && Number.isNaN(cellNumber(cell)) && !isMissing(cell);
  const notation = Array.from(column.cells).some(isWord)
    ? notationOf(table, column, distinctCells(column, table))
    : undefined;
  return { name, kind: "continuous", ...(notation?.type === "number" && { notation }) };
}

/** The kind and levels of one column, as declared or else as its values suggest. Refuses what is ambiguous. */
export function inferSchema(data: Data, name: string, declaration?: KindDeclaration): ColumnSchema {
  const table = toTable(data);
  const column = getValues(table, name);
  const declared = readDeclaration(name, declaration ?? column.declared);
  const cells = declared.levels ? [] : distinctCells(column, table);
  const error = cells.find(({ text }) => SPREADSHEET_ERROR.test(text));
  if (error) {
    const problem = "which is a spreadsheet's error. Mend the formula, or leave the cell empty if it is missing.";
    refuseCell("invalid-cell", table, name, error, problem);
  }
  const notation = mayHaveNotation(cells, declared.kind) && notationOf(table, column, cells, declared);
  if (notation) return notatedSchema(table, name, cells, notation, declared.kind);
  const kind = declared.kind ?? guessKind(table, name, cells);
  if (kind === "continuous" || kind === "integer") {
    const fraction = kind === "integer" && cells.find((cell) => cell.number % 1);
    if (fraction) refuseCell("invalid-cell", table, name, fraction, NOT_WHOLE);
    const float32 =
      kind === "continuous" && findFloat32Form(cells.flatMap(({ number }) => (Number.isNaN(number) ? [] : number)));
    return { name, kind, ...(float32 && { float32 }) };
  }
  const word = kind === "ordinal" && cells.find((cell) => Number.isNaN(cell.number));
  if (word)
    refuseCell("ambiguous-kind", table, name, word, "and words have no order. Declare its levels, lowest first.");
  const levels = declared.levels ?? observedLevels(table, name, cells);
  checkLevelCount(name, kind, levels);
  return { name, kind, levels };
}
