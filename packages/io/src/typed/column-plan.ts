import { FairError, type Table, type TableColumn, type Warning } from "@fair/core";
import { ARROW, nameRows, quote, type StoredField, type StoredType } from "@fair/core/internal";
import { isUntyped, storedField } from "../columns.js";
import { plainText } from "../json/stringify.js";
import { checkNesting } from "../limits.js";
import type { ColumnType } from "../options.js";
import { fitter, isText, MISFIT } from "./fit.js";
import { NAMED_TYPES, nullableField, typeOfText, typeOfValues } from "./infer-type.js";

const TYPE_NAMES = new Map<number, string>(Object.entries(ARROW).map(([name, id]) => [id, name]));

function describe({ typeId, bitWidth, isSigned, precision = 0, scale, isOrdered }: StoredType): string {
  if (typeId === ARROW.int) return `${isSigned ? "" : "u"}int${bitWidth}`;
  if (typeId === ARROW.float) return `float${16 << precision}`;
  if (typeId === ARROW.decimal) return `decimal(${precision}, ${scale})`;
  return `${isOrdered ? "ordered " : ""}${TYPE_NAMES.get(typeId)}`;
}

export function unsupportedTypeError(column: string, what: string): FairError {
  const message = `The column ${quote(column)} holds ${what}, which Fair cannot carry through. Remove the column, or store it as text.`;
  return new FairError("unsupported-type", message, { column });
}

function checkSupported(column: string, type: StoredType, depth: number = 0): void {
  checkNesting(depth, `The column ${quote(column)}`);
  if (!TYPE_NAMES.has(type.typeId)) throw unsupportedTypeError(column, "an Arrow interval or union");
  if (type.dictionary) checkSupported(column, type.dictionary, depth);
  for (const child of type.children ?? []) checkSupported(column, child.type, depth + 1);
}

/** Turns one column's cells into stored values, batch after batch. */
export class ColumnPlan {
  readonly field: StoredField;
  readonly #fit: (cell: unknown) => unknown;

  constructor(field: StoredField) {
    this.field = field;
    const fit = fitter(field);
    const { indices, isOrdered } = field.type;
    const levels = new Set(field.levels?.map(plainText));
    const capacity = 2 ** ((indices?.bitWidth ?? 0) - Number(indices?.isSigned));
    // A new level has no place in an order, and may not outgrow the dictionary's indices.
    const fitLevel = (cell: unknown): unknown => {
      const value = fit(cell);
      if (value === null || value === MISFIT || levels.has(plainText(cell))) return value;
      return isOrdered || levels.add(plainText(cell)).size > capacity ? MISFIT : value;
    };
    this.#fit = indices ? fitLevel : fit;
  }

  /** The stored values, with MISFIT for any cell that has none. */
  fit(cells: ArrayLike<unknown>): unknown[] {
    const values = new Array<unknown>(cells.length);
    for (let row = 0; row < values.length; row++) values[row] = this.#fit(cells[row]);
    return values;
  }

  /** `firstRow` is the number of rows that came before this table. */
  store({ cells }: TableColumn, table: Table, firstRow: number): unknown[] {
    const values = this.fit(cells);
    const row = values.indexOf(MISFIT);
    if (row < 0) return values;
    const { name, type } = this.field;
    const where = table.lines ? nameRows(table, [row]) : nameRows(table, [firstRow + row]);
    const wider = type.typeId === ARROW.int ? '"float64" or "text"' : '"text"';
    const message = `The column ${quote(name)} is being written as ${describe(type)}, which cannot hold ${quote(plainText(cells[row]))} at ${where}. Set types (--type) to ${wider} for this column.`;
    throw new FairError("type-mismatch", message, { column: name, rows: [firstRow + row] });
  }
}

/** The stored field, and then ever wider ones. */
function widenings(stored: StoredField): StoredField[] {
  const { name, type } = stored;
  const indices = { typeId: ARROW.int, bitWidth: 32, isSigned: true };
  const dictionaries = type.indices
    ? [
        { ...type, isOrdered: false },
        { ...type, isOrdered: false, indices },
      ]
    : [];
  const numbers = type.typeId === ARROW.int ? [NAMED_TYPES.int64] : [];
  return [
    stored,
    ...[type, ...dictionaries].map((wider) => ({ ...stored, type: wider, nullable: true })),
    ...[...numbers, NAMED_TYPES.float64, NAMED_TYPES.text].map((wider) => nullableField(name, wider)),
  ];
}

function inferredField(column: TableColumn, warnings: Warning[]): StoredField {
  const { name, cells } = column;
  if (/^\[object Float\d+Array]$/.test(Object.prototype.toString.call(cells))) {
    return nullableField(name, NAMED_TYPES.float64);
  }
  const values = Array.from(cells);
  if (isUntyped(column)) return nullableField(name, typeOfText([...new Set(values)]));
  const type = typeOfValues(values);
  if (isText(type) && values.some((value) => typeof (value ?? "") !== "string")) {
    const message = `No one type holds all the values of ${quote(name)}, so it was written as text.`;
    warnings.push({ code: "changed-type", message, column: name });
  }
  return nullableField(name, type);
}

/** The type asked for; or else the stored one, widened until it holds every cell; or else one inferred. */
export function planColumn(column: TableColumn, asked: ColumnType | undefined, warnings: Warning[]): ColumnPlan {
  const { name, cells } = column;
  if (asked) return new ColumnPlan(nullableField(name, NAMED_TYPES[asked]));
  const stored = storedField(column.storage);
  if (!stored) return new ColumnPlan(inferredField(column, warnings));
  checkSupported(name, stored.type);
  const fields = widenings({ ...stored, name });
  const field = fields.find((wider) => !new ColumnPlan(wider).fit(cells).includes(MISFIT)) as StoredField;
  if (field.type !== stored.type) {
    const isReindexed = field.type.indices && field.type.indices !== stored.type.indices;
    const message = `The column ${quote(name)} has new values that its ${describe(stored.type)} type cannot hold, so it was written as ${describe(field.type)}${isReindexed ? " with 32-bit indices" : ""}.`;
    warnings.push({ code: "changed-type", message, column: name });
  }
  return new ColumnPlan(field);
}
