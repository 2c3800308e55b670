import { FairError } from "../errors.js";
import { quote } from "../wording.js";
import { type ArrowTable, fromArrow, isArrowTable } from "./arrow.js";
import { isTypedArray } from "./cells.js";
import type { Table, TableColumn } from "./table.js";

/** Rows in any shape that Fair accepts: an array of objects, an object of columns, a `Table` or an Arrow table. */
export type Data = readonly object[] | Table | ArrowTable | object;

/** The shape in which rows come back: the one they came in, except that an Arrow table becomes a `Table`. */
export type SameShape<Input> = Input extends readonly (infer Row)[] ? Row[] : Input extends ArrowTable ? Table : Input;

function isTable(data: object): data is Table {
  return Array.isArray((data as Table).columns) && typeof (data as Table).rowCount === "number";
}

function refuse(problem: string): never {
  throw new FairError("invalid-data", `${problem} Pass an array of objects, an object of columns or a table.`);
}

function fromRows(rows: readonly unknown[]): Table {
  const columns = new Map<string, unknown[]>();
  for (const [index, row] of rows.entries()) {
    if (typeof row !== "object" || row === null || Array.isArray(row)) refuse(`Row index ${index} is not an object.`);
    for (const name of Object.keys(row)) {
      let cells = columns.get(name);
      if (!cells) {
        cells = new Array(rows.length);
        columns.set(name, cells);
      }
      cells[index] = (row as Record<string, unknown>)[name];
    }
  }
  return { columns: Array.from(columns, ([name, cells]) => ({ name, cells })), rowCount: rows.length };
}

function fromColumns(data: object): Table {
  if (data instanceof Promise) refuse("The data is a promise that was not awaited.");
  // A Map, a generator or a stream has no entries of its own, and would pass for a table without rows.
  if (Symbol.iterator in data || Symbol.asyncIterator in data) {
    refuse(`The data is an iterable, ${Object.prototype.toString.call(data)}, that is not an array.`);
  }
  const columns = Object.entries(data).map(([name, cells]): TableColumn => {
    if (!Array.isArray(cells) && !isTypedArray(cells)) refuse(`The column ${quote(name)} is not an array.`);
    return { name, cells };
  });
  return { columns, rowCount: columns[0]?.cells.length ?? 0 };
}

function checked(table: Table): Table {
  const names = new Set<string>();
  for (const { name, cells } of table.columns) {
    if (cells.length !== table.rowCount) {
      const message = `The column ${quote(name)} has ${cells.length} cells, but the table has ${table.rowCount} rows.`;
      throw new FairError("invalid-data", message, { column: name });
    }
    if (names.has(name)) {
      throw new FairError("duplicate-column", `Two columns are named ${quote(name)}. Rename one.`, { column: name });
    }
    names.add(name);
  }
  return table;
}

/** Views data of any accepted shape as a table. */
export function toTable(data: Data): Table {
  if (typeof data !== "object" || data === null) refuse(`The data is ${quote(data)}.`);
  if (Array.isArray(data)) return fromRows(data);
  if (isArrowTable(data)) return checked(fromArrow(data));
  return checked(isTable(data) ? data : fromColumns(data));
}

/** One object per row. A cell that is `undefined` gives no key. */
export function toRows(data: Data): Record<string, unknown>[] {
  const table = toTable(data);
  const rows = Array.from({ length: table.rowCount }, (): Record<string, unknown> => ({}));
  for (const { name, cells } of table.columns) {
    for (let i = 0; i < rows.length; i++) {
      const value = cells[i];
      if (value === undefined) continue;
      // Plain assignment to this one name would set the prototype.
      if (name !== "__proto__") rows[i][name] = value;
      else Object.defineProperty(rows[i], name, { value, enumerable: true, writable: true, configurable: true });
    }
  }
  return rows;
}

/** Keeps a typed array's type unless it would wrap or truncate a new value. */
function likeColumn(cells: ArrayLike<unknown>, original: unknown): ArrayLike<unknown> {
  if (!isTypedArray(original) || cells === original) return cells;
  const wanted = Array.from(cells);
  if (wanted.some((cell) => typeof cell !== typeof original[0])) return wanted;
  const typed = (original.constructor as unknown as { from(cells: unknown[]): ArrayLike<unknown> }).from(wanted);
  const isExact = original instanceof Float32Array || wanted.every((cell, i) => Object.is(cell, typed[i]));
  return isExact ? typed : wanted;
}

/** Gives a table the shape of `original`. */
export function inShapeOf<Input extends Data>(original: Input, table: Table): SameShape<Input> {
  if (Array.isArray(original)) return toRows(table) as SameShape<Input>;
  if (isArrowTable(original) || isTable(original)) return table as SameShape<Input>;
  const before = new Map(Object.entries(original));
  const entries = table.columns.map(({ name, cells }) => [name, likeColumn(cells, before.get(name))]);
  return Object.fromEntries(entries);
}
