import { ARROW, type StoredField, type StoredType } from "@fair/core/internal";
import type { ConvertedType } from "hyparquet";
import type { SchemaElement } from "hyparquet-writer";
import { unconvertDecimal, unconvertFloat16 } from "hyparquet-writer/src/unconvert.js";
import { unsupportedTypeError } from "../typed/column-plan.js";
import { isList, isText } from "../typed/fit.js";
import { EXTENSION_KEY, TIME_UNITS } from "./annotations.js";

/** A field's part of the Parquet schema, and what turns its stored values into the library's. */
export interface FieldLayout {
  readonly elements: readonly SchemaElement[];
  encode(value: unknown): unknown;
}

type Leaf = Omit<SchemaElement, "name"> & { readonly encode?: (value: never) => unknown };

function integerLeaf({ bitWidth = 64, isSigned = true }: StoredType): Leaf {
  const type = bitWidth === 64 ? "INT64" : "INT32";
  if (isSigned && bitWidth >= 32) return { type };
  return {
    type,
    // No logical type: the library writes its bit width in a form that other readers refuse.
    converted_type: `${isSigned ? "" : "U"}INT_${bitWidth}` as ConvertedType,
    encode: (value: number | bigint) => (typeof value === "bigint" ? BigInt.asIntN(64, value) : value | 0),
  };
}

function decimalLeaf({ precision = 38, scale = 0 }: StoredType, column: string): Leaf {
  if (scale < 0 || scale > precision) throw unsupportedTypeError(column, "decimals of a scale that Parquet lacks");
  const bytes = { type: "FIXED_LEN_BYTE_ARRAY", type_length: Math.ceil((precision * Math.log2(10) + 1) / 8) } as const;
  const encode = (value: bigint): unknown => unconvertDecimal({ name: column, ...bytes }, value);
  return {
    ...bytes,
    precision,
    scale,
    converted_type: "DECIMAL",
    logical_type: { type: "DECIMAL", precision, scale },
    encode,
  };
}

function timeLeaf({ typeId, unit = 0, timezone }: StoredType, column: string): Leaf {
  if (typeId === ARROW.date) {
    const perDay = unit === 0 ? 1n : 86_400_000n;
    const encode = (value: bigint): number => {
      if (value % perDay !== 0n) throw unsupportedTypeError(column, "dates with a time of day");
      return Number(value / perDay);
    };
    return { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" }, encode };
  }
  const kind = typeId === ARROW.time ? "TIME" : "TIMESTAMP";
  const isShort = kind === "TIME" && unit < 2;
  const factor = unit === 0 ? 1000n : 1n;
  return {
    type: isShort ? "INT32" : "INT64",
    converted_type: timezone && unit < 3 ? (`${kind}_${TIME_UNITS[unit]}` as ConvertedType) : undefined,
    logical_type: { type: kind, unit: TIME_UNITS[unit], isAdjustedToUTC: Boolean(timezone) },
    encode: (value: bigint) => (isShort ? Number(value * factor) : value * factor),
  };
}

function leafOf(type: StoredType, extension: string | undefined, column: string): Leaf {
  if (isText(type)) {
    const isJson = extension === "arrow.json";
    return {
      type: "BYTE_ARRAY",
      converted_type: isJson ? "JSON" : "UTF8",
      logical_type: { type: isJson ? "JSON" : "STRING" },
    };
  }
  switch (type.typeId) {
    case ARROW.null:
      return { type: "INT32", logical_type: { type: "NULL" } };
    case ARROW.boolean:
      return { type: "BOOLEAN" };
    case ARROW.int:
    case ARROW.duration:
      return integerLeaf(type);
    case ARROW.float:
      if (type.precision !== 0) return { type: type.precision === 1 ? "FLOAT" : "DOUBLE" };
      return {
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 2,
        logical_type: { type: "FLOAT16" },
        encode: unconvertFloat16,
      };
    case ARROW.decimal:
      return decimalLeaf(type, column);
    case ARROW.date:
    case ARROW.time:
    case ARROW.timestamp:
      return timeLeaf(type, column);
    case ARROW.fixedBinary:
      return {
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: type.byteWidth,
        logical_type: extension === "arrow.uuid" ? { type: "UUID" } : undefined,
      };
    default:
      return { type: "BYTE_ARRAY" };
  }
}

function structLayout(head: SchemaElement, fields: readonly StoredField[], column: string): FieldLayout {
  if (fields.length === 0) throw unsupportedTypeError(column, "a struct without fields");
  const layouts = fields.map((field) => fieldLayout(field, column));
  return {
    elements: [{ ...head, num_children: fields.length }, ...layouts.flatMap(({ elements }) => elements)],
    encode: (value) =>
      Object.fromEntries(fields.map(({ name }, at) => [name, layouts[at].encode((value as unknown[])[at])])),
  };
}

function listLayout(head: SchemaElement, { typeId, children }: StoredType, column: string): FieldLayout {
  const [child] = children ?? [];
  const kind = typeId === ARROW.map ? "MAP" : "LIST";
  const outer: SchemaElement = { ...head, num_children: 1, converted_type: kind, logical_type: { type: kind } };
  const repeated: SchemaElement = {
    name: kind === "MAP" ? "key_value" : "list",
    repetition_type: "REPEATED",
    num_children: 1,
  };
  const entry = (child.type.children ?? []).map((field, at) => ({ ...field, name: at === 0 ? "key" : "value" }));
  const item =
    kind === "MAP" ? structLayout(repeated, entry, column) : fieldLayout({ ...child, name: "element" }, column);
  return {
    elements: kind === "MAP" ? [outer, ...item.elements] : [outer, repeated, ...item.elements],
    encode: (value) => (value as unknown[]).map(item.encode),
  };
}

function valueLayout({ name, type, nullable, metadata }: StoredField, column: string): FieldLayout {
  const head: SchemaElement = { name, repetition_type: nullable ? "OPTIONAL" : "REQUIRED" };
  const values = type.dictionary ?? type;
  if (isList(values)) return listLayout(head, values, column);
  if (values.typeId === ARROW.struct) return structLayout(head, values.children ?? [], column);
  const { encode = (value: never): unknown => value, ...leaf } = leafOf(values, metadata?.get(EXTENSION_KEY), column);
  return { elements: [{ ...head, ...leaf }], encode: encode as FieldLayout["encode"] };
}

export function fieldLayout(field: StoredField, column: string = field.name): FieldLayout {
  const { elements, encode } = valueLayout(field, column);
  return { elements, encode: (value) => (value === null ? null : encode(value)) };
}
