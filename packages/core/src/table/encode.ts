import { FairError } from "../errors.js";
import { plural, quote, quoteList, suggest } from "../wording.js";
import { cellNumber, cellText, isMissing, levelLike, looseLabel } from "./cells.js";
import { toFloat32Form } from "./float32.js";
import { inferAmounts } from "./infer.js";
import { splitDate } from "./notation/date-text.js";
import { describeNotation, quantityLike, quantityReader } from "./notation/notation.js";
import { fingerprinter, isRareLevel } from "./rare-levels.js";
import type { Column, ColumnSchema } from "./schema.js";
import { type Data, toTable } from "./shapes.js";
import { getValues, schemaIn } from "./spelling.js";
import { stateFinder } from "./states.js";
import { getColumn, nameRows, ROWS_NAMED, type Table } from "./table.js";

/** A column as numbers, with the rows that gave none. Both kinds of row are NaN. */
export interface ReadColumn extends Column {
  /** Rows that are blank, or hold one of the column's states. */
  readonly missing: readonly number[];
  /** Rows that hold an unknown level, or something other than a number. */
  readonly invalid: readonly number[];
}

const levelFinders = new WeakMap<readonly string[], (cell: unknown) => number>();

/** Finds a cell's level: by its exact text, or else by a spelling that only one level has. NaN when neither. */
export function levelFinder(levels: readonly string[]): (cell: unknown) => number {
  const cached = levelFinders.get(levels);
  if (cached) return cached;
  const exact = new Map(levels.map((level, code) => [level, code]));
  const loose = new Map<string, number>();
  for (const [code, level] of levels.entries()) {
    loose.set(looseLabel(level), loose.has(looseLabel(level)) ? Number.NaN : code);
  }
  const fingerprintOf = fingerprinter(levels);
  const singles = Float32Array.from(levels, cellNumber);
  const asFloat32 = (text: string): number | undefined => {
    const single = /\.\d*[1-9]/.test(text) ? Math.fround(cellNumber(text)) : Number.NaN;
    const code = singles.indexOf(single);
    return code >= 0 && code === singles.lastIndexOf(single) && !Number.isInteger(single) ? code : undefined;
  };
  const find = (cell: unknown): number => {
    const code = exact.get(cell as string);
    if (code !== undefined) return code;
    const text = cellText(cell);
    // A model that was fitted before readers undid the escape of formulas has the apostrophe in its levels.
    const known = exact.get(text) ?? loose.get(looseLabel(text)) ?? exact.get(`'${text}`) ?? asFloat32(text);
    return known ?? (isMissing(cell) ? undefined : exact.get(fingerprintOf(text) as string)) ?? Number.NaN;
  };
  levelFinders.set(levels, find);
  return find;
}

function readCells(cells: ArrayLike<unknown>, read: (cell: unknown) => number): Float64Array {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < values.length; row++) values[row] = read(cells[row]);
  return values;
}

function sortGaps(
  cells: ArrayLike<unknown>,
  values: Float64Array,
  findState: ((cell: unknown) => number) | undefined,
): Pick<ReadColumn, "missing" | "invalid"> {
  const [missing, invalid]: number[][] = [[], []];
  for (let row = 0; row < values.length; row++) {
    const isState = findState !== undefined && findState(cells[row]) >= 0;
    if (isState) values[row] = Number.NaN;
    if (Number.isNaN(values[row])) (isState || isMissing(cells[row]) ? missing : invalid).push(row);
  }
  return { missing, invalid };
}

/** Reads a column by its schema, and lists the cells that do not fit instead of throwing. */
export function readColumn(table: Table, schema: ColumnSchema): ReadColumn {
  const { cells, spelling } = getValues(table, schema.name);
  const { name, kind, levels, notation, float32, states } = schemaIn(table, schema);
  const values = readCells(cells, levels ? levelFinder(levels) : quantityReader(notation));
  toFloat32Form(values, float32);
  const tokens = spelling?.na ? [...(states ?? []), ...spelling.na] : states;
  const { missing, invalid } = sortGaps(cells, values, tokens && stateFinder(tokens, notation));
  return { name, kind, levels, notation, values, missing, invalid };
}

export function missingCellsError(table: Table, name: string, rows: readonly number[], remedy: string): FairError {
  const message = `The column ${quote(name)} has ${plural(rows.length, "missing or non-finite value")}, at ${nameRows(table, rows)}. ${remedy}`;
  return new FairError("missing-values", message, { column: name, rows: rows.slice(0, ROWS_NAMED) });
}

const NO_VALUE = " If it stands for no value, declare that with --na.";

/** For a column of groups no nearest level is suggested, since the nearest to "male" is "female". */
export function invalidCellsError(
  table: Table,
  { name, levels, notation }: ColumnSchema,
  rows: readonly number[],
  holdsGroups: boolean = false,
): FairError {
  const text = cellText(getColumn(table, name).cells[rows[0]]);
  const others =
    rows.length > 1 ? ` There ${rows.length > 2 ? "are" : "is"} ${plural(rows.length - 1, "more such cell")}.` : "";
  const found = `The column ${quote(name)} holds ${quote(text)} at ${nameRows(table, rows.slice(0, 1))}`;
  const details = { column: name, rows: rows.slice(0, ROWS_NAMED) };
  if (!levels) {
    const isReordered = notation?.type === "date" && splitDate(text)?.first !== undefined;
    const remedy = isReordered ? " Set dateOrder (--date-order) if this file has another order." : NO_VALUE;
    const message = `${found}, which is not ${describeNotation(notation)}.${others}${remedy}`;
    return new FairError("invalid-cell", message, details);
  }
  const named = levels.filter((level) => !isRareLevel(level));
  const known = `${quoteList(named)}${named.length < levels.length ? `${named.length > 0 ? " and " : ""}some rare ones` : ""}`;
  const message = `${found}, which is not among its known levels: ${known}.${holdsGroups ? "" : suggest(text, named)}${others}`;
  return new FairError("unseen-level", message, details);
}

/** Reads a column by its schema. Missing cells become NaN; any other cell that does not fit is an error. */
export function encodeColumn(table: Table, schema: ColumnSchema): Column {
  const column = readColumn(table, schema);
  if (column.invalid.length > 0) throw invalidCellsError(table, column, column.invalid);
  return { ...schemaIn(table, schema), values: column.values };
}

/** A column as a model reads it: amounts, dates and times as numbers, labels as their place in the levels, and NaN if missing. */
export function toNumbers(data: Data, schema: ColumnSchema): Float64Array {
  return encodeColumn(toTable(data), schema).values;
}

const HAS_SPELLINGS = /^(-?\d|true$|false$)/i;

/** What replaces a cell whose level changes: the new level in that cell's type and style, if it still reads as that level. */
export function levelCell(cell: unknown, levels: readonly string[], from: number, to: number): unknown {
  // A cell that is its level's own text has no style to copy, unless it is a number or a truth value.
  if (cell === levels[from] && !HAS_SPELLINGS.test(levels[from])) return levels[to];
  const written = levelLike(cell, levels[to], levels[from] ?? "");
  return levelFinder(levels)(written) === to ? written : levels[to];
}

/** Writes `after` over the cells where it differs from `before`. Every other cell stays exactly as it came. */
export function decodeChanges(cells: ArrayLike<unknown>, before: Column, after: Float64Array): unknown[] {
  const { levels, values, notation, float32 } = before;
  // A twin with fewer digits than everyone else would show who was moved.
  const written = float32 && float32 !== "rounded" ? after.slice() : after;
  if (written !== after) toFloat32Form(written, float32);
  const decoded = new Array<unknown>(after.length);
  for (let row = 0; row < after.length; row++) {
    const value = written[row];
    const cell = cells[row];
    if (value === values[row] || Number.isNaN(value)) decoded[row] = cell;
    else decoded[row] = levels ? levelCell(cell, levels, values[row], value) : quantityLike(cell, value, notation);
  }
  return decoded;
}

/** Reads a column of weights, which must be finite and not negative. A row that does not count has weight 0. */
export function readWeights(table: Table, name: string, counts: (row: number) => boolean = () => true): Float64Array {
  const { cells } = getValues(table, name, "the weights");
  const read = quantityReader(inferAmounts(table, name).notation);
  const weights = Float64Array.from(cells, (cell, row) => (counts(row) ? read(cell) : 0));
  const row = weights.findIndex((weight) => !(weight >= 0));
  if (row < 0) return weights;
  const message = `The weights in ${quote(name)} must be numbers of at least 0, but ${nameRows(table, [row])} holds ${quote(cells[row])}.`;
  throw new FairError("invalid-weights", message, { column: name, rows: [row] });
}
