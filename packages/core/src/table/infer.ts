import { FairError } from "../errors.js";
import { checkOptions, is } from "../options.js";
import { quote } from "../wording.js";
import type { StoredField } from "./arrow-types.js";
import { cellNumber, cellText, isBooleanText, isMissing, looseLabel } from "./cells.js";
import { type Distinct, distinctCells, refuseCell, rowsIn, textOf } from "./distinct.js";
import { findFloat32Form } from "./float32.js";
import { checkLevelCount, observedLevels } from "./levels.js";
import { DATE_ORDERS } from "./notation/date-text.js";
import { readDate } from "./notation/dates.js";
import { findNotation, type Spelling } from "./notation/find-notation.js";
import { describeNotation, type Notation, quantityReader } from "./notation/notation.js";
import { splitAmount } from "./notation/numbers.js";
import { orderRanges, parseRange } from "./ranges.js";
import { FEWEST_PEOPLE } from "./rare-levels.js";
import { COLUMN_KINDS, type ColumnKind, type ColumnSchema, type KindDeclaration, type Label } from "./schema.js";
import { type Data, toTable } from "./shapes.js";
import { getValues, statedSpelling } from "./spelling.js";
import { findCodes, mayHaveCodes, stateFinder } from "./states.js";
import { getColumn, type Table, type TableColumn } from "./table.js";

const NOT_WHOLE = 'but is declared "integer". Declare it "continuous".';
const FORMATTED_NUMBER = /^[(+\-−]?[$€£¥]?\s?-?\d[\d.,'’\s]*[%€$£]?\)?$/;
/** Such as #REF!, #NAME? and #DIV/0!, in any language. */
const SPREADSHEET_ERROR = /^#[¡¿]?\p{Lu}[\p{Lu}/0_]+[!?]$/u;
const ZERO_PADDED = /^0\d+$/;
/** So many numbers of eight digits are not all dates, as 20240131 is, by chance. */
const FEWEST_COMPACT_DATES = 10;
/** With more different words among its numbers, a column is no longer one of numbers. */
const MOST_WORDS = 8;
const NEVER = /\b(9999|0001)\b/;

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

/** Codes such as "6231" and "928P" mix freely. A few words among numbers are states or slips. */
function areFewAmong(words: readonly Distinct[], cells: readonly Distinct[]): boolean {
  const areFew = rowsIn(words) <= 0.2 * rowsIn(cells) || (words.length <= 3 && cells.length >= 3 * words.length);
  return areFew && words.length < cells.length;
}

function guessKind(table: Table, name: string, cells: readonly Distinct[]): ColumnKind {
  const words = cells.filter((cell) => Number.isNaN(cell.number));
  if (words.length === 0) return numericKind(table, name, cells);
  if (rowsIn(words.filter((cell) => FORMATTED_NUMBER.test(cell.text))) > 0.8 * rowsIn(words)) {
    const problem =
      'which is no number or date in a known format. Write numbers as in 1234.5 and dates as in 2024-01-31. If the cells are labels, declare its kind as "nominal".';
    refuseCell("invalid-cell", table, name, words[0], problem);
  }
  const rows = rowsIn(cells);
  if (areFewAmong(words, cells)) {
    const problem =
      'among numbers. Correct the cell, declare with --na that it stands for no value, or declare the kind as "nominal".';
    refuseCell("invalid-cell", table, name, words.find(({ count }) => count < FEWEST_PEOPLE) ?? words[0], problem);
  }
  if (rows >= 20 && cells.length > 0.9 * rows) {
    const message = `The column ${quote(name)} has ${cells.length} different values in ${rows} rows, so it looks like an ID. Leave it out of the graph.`;
    throw new FairError("id-like-column", message, { column: name });
  }
  return new Set(cells.map((cell) => looseLabel(textOf(cell)))).size === 2 ? "binary" : "nominal";
}

type Declared = Spelling & { kind?: ColumnKind; levels?: string[]; na?: readonly Label[] };

function readDeclaration(name: string, declaration?: KindDeclaration): Declared {
  if (declaration === undefined) return {};
  const stated: Exclude<KindDeclaration, string> =
    typeof declaration === "string" ? { kind: declaration } : declaration;
  checkOptions(`The declaration of ${quote(name)}`, stated, {
    kind: is.oneOf(...COLUMN_KINDS),
    levels: is.list,
    na: is.list,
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
  return { kind, levels, na: stated.na };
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
    const problem = `which is not ${describeNotation(notation)}. Correct the cell, or declare with --na that it stands for no value.`;
    refuseCell("invalid-cell", table, name, slip, problem);
  }
  const fraction = cells[values.findIndex((value) => !Number.isInteger(value))];
  if (fraction && declared === "integer") refuseCell("invalid-cell", table, name, fraction, NOT_WHOLE);
  return { name, kind: declared ?? (fraction ? "continuous" : "integer"), notation };
}

/** The schema of a column that has to hold numbers, plain or formatted, such as weights. */
export function inferAmounts(table: Table, name: string): ColumnSchema {
  const column = getValues(table, name);
  const isText = (cell: unknown): boolean =>
    typeof cell === "string" && Number.isNaN(cellNumber(cell)) && !isMissing(cell);
  const notation = Array.from(column.cells).some(isText)
    ? notationOf(table, column, distinctCells(column, table))
    : undefined;
  return { name, kind: "continuous", ...(notation?.type === "number" && { notation }) };
}

function plainSchema(table: Table, name: string, cells: readonly Distinct[], declared: Declared): ColumnSchema {
  const kind = declared.kind ?? guessKind(table, name, cells);
  if (kind === "continuous" || kind === "integer") {
    const fraction = kind === "integer" && cells.find((cell) => cell.number % 1);
    if (fraction) refuseCell("invalid-cell", table, name, fraction, NOT_WHOLE);
    const float32 = kind === "continuous" && findFloat32Form(cells.map(({ number }) => number).filter(Number.isFinite));
    return { name, kind, ...(float32 && { float32 }) };
  }
  const word = kind === "ordinal" && cells.find((cell) => Number.isNaN(cell.number));
  if (word)
    refuseCell("ambiguous-kind", table, name, word, "and words have no order. Declare its levels, lowest first.");
  const levels = declared.levels ?? observedLevels(table, name, cells);
  checkLevelCount(name, kind, levels);
  return { name, kind, levels };
}

const isWord = ({ number }: Distinct): boolean => Number.isNaN(number);
const hasDigit = (cell: Distinct): boolean => !isWord(cell) || /\d/.test(cell.text);
const withStates = (schema: ColumnSchema, states: readonly string[]): ColumnSchema =>
  states.length > 0
    ? { ...schema, states: [...new Map(states.map((text) => [looseLabel(text), text])).values()] }
    : schema;

/** Ranges in their order. Words among them, such as "Exempt", have no place in it. */
function rangeSchema(table: Table, name: string, cells: readonly Distinct[]): ColumnSchema | undefined {
  if (!cells.some(isWord)) return undefined;
  const [ranges, words] = [cells.filter(hasDigit), cells.filter((cell) => !hasDigit(cell))];
  if (words.length >= Math.min(MOST_WORDS, ranges.length) || !orderRanges([...new Set(ranges.map(textOf))]))
    return undefined;
  const levels = orderRanges(observedLevels(table, name, ranges));
  return levels && withStates({ name, kind: "ordinal", levels }, words.map(textOf).sort());
}

/** The words among numbers that are too common to be slips. */
function commonWords(cells: readonly Distinct[]): Distinct[] {
  const isLimit = (cell: Distinct): boolean => /^\s*[<>≤≥]/.test(cell.text) && parseRange(cell.text) !== undefined;
  const words = cells.filter(
    (cell) =>
      cell.count >= FEWEST_PEOPLE && isWord(cell) && !isBooleanText(cell.text) && (!hasDigit(cell) || isLimit(cell)),
  );
  return words.length <= MOST_WORDS && areFewAmong(words, cells) ? words : [];
}

/** The cells that are evidently codes: "never" among dates, and "no answer" among numbers. */
function codeCells(cells: readonly Distinct[], notation: Notation | undefined): Distinct[] {
  if (notation && notation.type !== "number") return cells.filter((cell) => NEVER.test(textOf(cell)));
  const read = quantityReader(notation);
  const values = cells.map((cell) => (notation ? read(textOf(cell)) : cell.number));
  if (!mayHaveCodes(values)) return [];
  const counts = new Map<number, number>();
  for (const [i, value] of values.entries()) counts.set(value, (counts.get(value) ?? 0) + cells[i].count);
  const codes = findCodes(Array.from(counts, ([value, count]) => ({ value, count })));
  return cells.filter((_, i) => codes.includes(values[i]));
}

/** Numbers or dates, with the words and codes among them. A declared kind says that all its numbers are amounts. */
function quantitySchema(
  table: Table,
  column: TableColumn,
  name: string,
  cells: readonly Distinct[],
  declared: Declared,
): ColumnSchema | undefined {
  const words = commonWords(cells);
  const rest = cells.filter((cell) => !words.includes(cell));
  const notation = (mayHaveNotation(rest, declared.kind) && notationOf(table, column, rest, declared)) || undefined;
  if (!notation && rest.some(isWord)) return undefined;
  const codes = declared.kind ? [] : codeCells(rest, notation);
  const amounts = codes.length > 0 ? rest.filter((cell) => !codes.includes(cell)) : rest;
  const schema = notation
    ? notatedSchema(table, name, amounts, notation, declared.kind)
    : plainSchema(table, name, amounts, declared);
  const tokenOf = (cell: Distinct): string => (notation || isWord(cell) ? textOf(cell) : String(cell.number));
  return withStates(schema, [...words, ...codes].map(tokenOf).sort());
}

/** The words and codes that the caller has said stand for no value in a column. */
export function declaredStates(table: Table, name: string, declaration?: KindDeclaration): string[] {
  const { na = [] } = readDeclaration(name, declaration);
  return [...na.map(cellText), ...(getColumn(table, name).spelling?.na ?? [])].filter((text) => !isMissing(text));
}

/** The kind, levels and states of one column, as declared or else as its values suggest. Refuses what is ambiguous. */
export function inferSchema(data: Data, name: string, declaration?: KindDeclaration): ColumnSchema {
  const table = toTable(data);
  const column = getValues(table, name);
  const isOnlyStates = typeof declaration === "object" && Object.keys(declaration ?? {}).join() === "na";
  const declared = readDeclaration(name, (isOnlyStates ? undefined : declaration) ?? column.declared);
  const states = declaredStates(table, name, declaration);
  const findState = stateFinder(states);
  const isValue = (text: string): boolean => states.length === 0 || findState(text) < 0;
  const all = declared.levels ? [] : distinctCells(column, table);
  const cells = states.length > 0 ? all.filter((cell) => isValue(textOf(cell))) : all;
  const error = cells.find(({ text }) => SPREADSHEET_ERROR.test(text));
  if (error) {
    const problem = "which is a spreadsheet's error. Mend the formula, or leave the cell empty if it is missing.";
    refuseCell("invalid-cell", table, name, error, problem);
  }
  const mayBe = (...kinds: ColumnKind[]): boolean => kinds.includes(declared.kind ?? kinds[0]);
  const schema =
    (mayBe("ordinal") && rangeSchema(table, name, cells)) ||
    (mayBe("continuous", "integer") && quantitySchema(table, column, name, cells, declared)) ||
    plainSchema(table, name, cells, { ...declared, levels: declared.levels?.filter(isValue) });
  return withStates(schema, [...(schema.states ?? []), ...states]);
}
