import { ARROW, type StoredField, type StoredType } from "@fair/core/internal";
import { isBytes } from "../json/stringify.js";
import { checkNesting } from "../limits.js";
import type { ColumnType } from "../options.js";
import { fitter, isRecord, MISFIT } from "./fit.js";
import { typedValue } from "./untyped-text.js";

/** Objects with more keys than this are a map of data, not a record. */
const MOST_STRUCT_FIELDS = 1000;

export const NAMED_TYPES: Readonly<Record<ColumnType, StoredType>> = {
  text: { typeId: ARROW.text },
  float64: { typeId: ARROW.float, precision: 2 },
  int64: { typeId: ARROW.int, bitWidth: 64, isSigned: true },
  boolean: { typeId: ARROW.boolean },
};
const { text, float64, int64, boolean } = NAMED_TYPES;

export function nullableField(name: string, type: StoredType): StoredField {
  return { name, type, nullable: true };
}

function firstThatFits(types: readonly StoredType[], cells: readonly unknown[]): StoredType {
  const fitsAll = (type: StoredType): boolean => {
    const fit = fitter(nullableField("", type));
    return cells.every((cell) => fit(cell) !== MISFIT);
  };
  return types.find(fitsAll) ?? text;
}

const NUMBER_TYPES = [int64, { ...int64, isSigned: false }, float64];

/** The type for text from a CSV file. "39.0" is whole, but its column is one of floats. */
export function typeOfText(cells: readonly unknown[]): StoredType {
  if (cells.every((cell) => (typeof cell === "string" ? typedValue(cell) : (cell ?? null)) === null)) return text;
  const hasPoint = cells.some((cell) => typeof cell === "string" && cell.includes("."));
  return firstThatFits(hasPoint ? [float64] : [boolean, ...NUMBER_TYPES], cells);
}

function structType(records: readonly Record<string, unknown>[], depth: number): StoredType {
  const fields = new Map<string, unknown[]>();
  for (const record of records) {
    for (const [name, value] of Object.entries(record)) fields.get(name)?.push(value) ?? fields.set(name, [value]);
  }
  if (fields.size === 0 || fields.size > MOST_STRUCT_FIELDS) return text;
  const children = Array.from(fields, ([name, values]) => nullableField(name, typeOfValues(values, depth + 1)));
  return { typeId: ARROW.struct, children };
}

/** The type for JavaScript values. Text holds whatever no other type does. */
export function typeOfValues(cells: readonly unknown[], depth: number = 0): StoredType {
  checkNesting(depth, "A cell");
  const values = cells.filter((cell) => cell !== null && cell !== undefined);
  if (values.length === 0) return text;
  if (values.every((value) => typeof value === "number" || typeof value === "bigint")) {
    return firstThatFits(NUMBER_TYPES, values);
  }
  if (values.every((value) => typeof value === "boolean")) return boolean;
  if (values.every(isBytes)) return { typeId: ARROW.binary };
  if (values.every((value) => typeof (value as Date).getTime === "function")) {
    return firstThatFits([{ typeId: ARROW.timestamp, unit: 1, timezone: "UTC" }], values);
  }
  if (values.every(Array.isArray)) {
    return { typeId: ARROW.list, children: [nullableField("item", typeOfValues(values.flat(), depth + 1))] };
  }
  return values.every(isRecord) ? structType(values, depth) : text;
}
