// A reader leaves cells as they are written, and notes how its file spells numbers. Only a column that gets a role is
// read by that note, so an ID such as "1,10" or "10.001" is never touched.
import { FairError } from "../errors.js";
import { quote } from "../wording.js";
import { isMissing } from "./cells.js";
import {
  describeDoubt,
  findMarks,
  isAmount,
  type Marks,
  markOf,
  mayBeChoices,
  POINT,
  shownMark,
} from "./notation/decimal-mark.js";
import type { Spelling } from "./notation/find-notation.js";
import { type Amount, type DecimalMark, splitAmount, unitOf } from "./notation/numbers.js";
import type { ColumnSchema } from "./schema.js";
import { type FileSpelling, findColumn, getColumn, nameRows, type Table, type TableColumn } from "./table.js";

const SIMPLE_COMMA = /^-?\d+,\d+$/;
const EXPONENT = /e[+-]?\d+$/i;

const isBare = ({ frame }: Amount): boolean => /^[+-]?#$/.test(frame);
const amountIn = (cell: string): Amount | undefined => splitAmount(cell.trim().replace(EXPONENT, ""));
const hasComma = ({ digits }: Amount): boolean => digits.includes(",");

/** The amounts of a column in which they outnumber other texts. Blanks and a spreadsheet's errors are neither. */
function amountsOf(cells: readonly string[]): Amount[] | undefined {
  const present = [...new Set(cells)].filter((cell) => !isMissing(cell) && !cell.startsWith("#"));
  const amounts = present.map(amountIn).filter(isAmount);
  return present.length === 0 || 2 * amounts.length > present.length ? amounts : undefined;
}

/** Whether two cells are one number, as the IDs "1.1" and "1.10" are. */
function hasAliases(amounts: readonly Amount[]): boolean {
  const pointed = [...new Set(amounts.map(({ digits }) => digits))].filter((digits) => /^\d+\.\d+$/.test(digits));
  return new Set(pointed.map(Number)).size < pointed.length;
}

/** A file has semicolons because its commas are taken, and commas because they are not. */
function marksBetween(delimiter: string): Marks {
  return delimiter === "," ? POINT : delimiter === ";" ? {} : { decimal: "." };
}

export interface ColumnFindings {
  readonly spelling?: FileSpelling;
  /** Whether it has commas that count as decimal marks. */
  readonly hasCommas?: boolean;
  /** Whether it has commas that are taken to group thousands, though no cell shows it. */
  readonly isGuessed?: boolean;
}

/** What the first rows of a delimited file show of each column. */
export function findSpellings(
  columns: readonly (readonly string[])[],
  delimiter: string,
  stated: DecimalMark | undefined,
): ColumnFindings[] {
  const numeric = columns.map(amountsOf);
  const mayBeLists = (amounts: readonly Amount[]): boolean =>
    delimiter !== ";" && amounts.some(hasComma) && amounts.every(mayBeChoices);
  // Dotted IDs and addresses say nothing of other columns.
  const tells = (amounts: readonly Amount[]): boolean =>
    !mayBeLists(amounts) && (amounts.some(hasComma) || shownMark(amounts) === ".");
  const shown = new Set(numeric.flatMap((amounts) => (amounts && tells(amounts) && shownMark(amounts)) || []));
  const [sole] = shown.size === 1 ? shown : [];
  const usual = sole ? (sole === "." ? POINT : { decimal: sole }) : marksBetween(delimiter);
  return numeric.map((amounts) => {
    if (!amounts) return {};
    if (!amounts.every(isBare)) return { spelling: { usual } };
    const marks = findMarks(amounts, stated, usual);
    const keepsCommas = marks.group === "," || (sole !== "," && (delimiter === "," || mayBeLists(amounts)));
    const isRespelled = stated ? marks.decimal === stated : !keepsCommas;
    const hasPoints = amounts.some(({ digits }) => digits.includes("."));
    const mayBeCodes = hasAliases(amounts) || (isRespelled && marks.decimal !== "." && hasPoints);
    const hasCommas = amounts.some(hasComma);
    return {
      spelling: { ...(isRespelled && { marks }), ...(mayBeCodes && { mayBeCodes }) },
      hasCommas: hasCommas && isRespelled && marks.decimal === ",",
      isGuessed: hasCommas && !isRespelled && !shownMark(amounts) && !amounts.every(mayBeChoices),
    };
  });
}

function plainCells(table: Table, { name, cells }: TableColumn, marks: Marks): unknown[] {
  const signs = marks.group ? /[.,\s]/ : /[.,]/;
  const plain = (cell: unknown, row: number): unknown => {
    // Nearly every cell is such.
    if (marks.decimal === "," && typeof cell === "string" && SIMPLE_COMMA.test(cell)) return cell.replace(",", ".");
    const amount = typeof cell === "string" && signs.test(cell) ? amountIn(cell) : undefined;
    if (!isAmount(amount) || !isBare(amount)) return cell;
    const mark = markOf(amount, marks);
    if (!mark) {
      const message = `The column ${quote(name)} holds ${quote(cell)} at ${nameRows(table, [row])}, ${describeDoubt(amount)}`;
      throw new FairError("ambiguous-decimal", message, { column: name, rows: [row] });
    }
    const digits = amount.digits.replace(mark === "." ? /[^\d.]/g : /[^\d,]/g, "").replace(",", ".");
    return (cell as string).trim().replace(amount.digits, digits);
  };
  const respelled = new Array<unknown>(cells.length);
  for (let row = 0; row < cells.length; row++) respelled[row] = plain(cells[row], row);
  return respelled;
}

function plainColumn(table: Table, column: TableColumn): TableColumn {
  if (!column.spelling?.marks && !column.spelling?.mayBeCodes) return column;
  const { marks, mayBeCodes: _, ...spelling } = column.spelling;
  if (!marks) return { ...column, spelling };
  return { ...column, cells: plainCells(table, column, marks), spelling: { ...spelling, isPlain: true } };
}

/** A column whose values are needed: bare numbers in its file's own marks get decimal points. */
export function getValues(table: Table, name: string, role?: string): TableColumn {
  return plainColumn(table, getColumn(table, name, role));
}

/** The table with those of the named columns that it has, and their repeats, as `getValues` gives them. */
export function withPlainNumbers(table: Table, names: Iterable<string | undefined>): Table {
  if (!table.columns.some(({ spelling }) => spelling?.marks || spelling?.mayBeCodes)) return table;
  const headers = new Set(Array.from(names, (name) => name !== undefined && findColumn(table, name)?.name));
  const isNamed = ({ name, repeats = name }: TableColumn): boolean => headers.has(name) || headers.has(repeats);
  return { ...table, columns: table.columns.map((column) => (isNamed(column) ? plainColumn(table, column) : column)) };
}

/** What the caller said of a column's cells as they now are. */
export function statedSpelling({ spelling = {} }: TableColumn, hasUnit: boolean): Spelling {
  const hasPoints = !hasUnit && (spelling.isPlain || spelling.marks);
  return { decimal: hasPoints ? "." : spelling.decimal, dateOrder: spelling.dateOrder };
}

/** A model's schema for the rows of another file, which may state a date order or a decimal mark of its own. */
export function schemaIn(table: Table, schema: ColumnSchema): ColumnSchema {
  const { notation } = schema;
  const column = notation && findColumn(table, schema.name);
  if (!notation || !column?.spelling) return schema;
  const { decimal, dateOrder } = statedSpelling(column, notation.type === "number" && unitOf(notation.positive) !== "");
  if (notation.type !== "number")
    return dateOrder ? { ...schema, notation: { ...notation, order: dateOrder } } : schema;
  if (!decimal || decimal === notation.decimal) return schema;
  const group = notation.group === decimal ? notation.decimal : notation.group;
  return { ...schema, notation: { ...notation, decimal, group } };
}
