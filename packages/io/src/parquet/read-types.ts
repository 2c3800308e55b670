import { ARROW, exactCell, quote, type StoredField, type StoredType } from "@fair/core/internal";
import type { LogicalType, SchemaElement, SchemaTree } from "hyparquet";
import { parseFloat16 } from "hyparquet/src/convert.js";
import { checkNesting } from "../limits.js";
import { unsupportedTypeError } from "../typed/column-plan.js";
import { EXTENSION_KEY, TIME_UNITS } from "./annotations.js";

/** A Parquet column as an Arrow field, and what turns its stored values into cells. */
export interface Decoder<Description = StoredField> {
  readonly stored: Description;
  decode(value: never): unknown;
}

const INSTANT: StoredType = { typeId: ARROW.timestamp, unit: 2, timezone: "UTC" };
const same = (value: unknown): unknown => value;

/** Older writers give only a converted type. */
function logicalType({
  logical_type,
  converted_type,
  precision = 0,
  scale = 0,
}: SchemaElement): LogicalType | undefined {
  if (logical_type || !converted_type) return logical_type;
  const [kind, detail] = converted_type.split("_");
  if (kind === "INT" || kind === "UINT") return { type: "INTEGER", bitWidth: Number(detail), isSigned: kind === "INT" };
  if (kind === "DECIMAL") return { type: kind, precision, scale };
  return { type: kind === "UTF8" ? "STRING" : kind, unit: detail, isAdjustedToUTC: true } as LogicalType;
}

function toInteger(value: number | bigint | Uint8Array): bigint {
  if (typeof value !== "object") return BigInt(value);
  return BigInt.asIntN(
    8 * value.length,
    value.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
  );
}

function exactDecoder(stored: StoredType): Decoder<StoredType> {
  return { stored, decode: (value) => exactCell(stored, toInteger(value)) };
}

/**
 * Spark's timestamps. They count as microseconds, since Spark cannot read nanoseconds back.
 */
function decodeInt96(nanoseconds: bigint): unknown {
  return nanoseconds % 1000n === 0n
    ? exactCell(INSTANT, nanoseconds / 1000n)
    : exactCell({ ...INSTANT, unit: 3 }, nanoseconds);
}

function physicalDecoder({ type, type_length }: SchemaElement): Decoder<StoredType> {
  if (type === "INT96") return { stored: INSTANT, decode: decodeInt96 };
  const stored = new Map<unknown, StoredType>([
    ["BOOLEAN", { typeId: ARROW.boolean }],
    ["INT32", { typeId: ARROW.int, bitWidth: 32, isSigned: true }],
    ["INT64", { typeId: ARROW.int, bitWidth: 64, isSigned: true }],
    ["FLOAT", { typeId: ARROW.float, precision: 1 }],
    ["DOUBLE", { typeId: ARROW.float, precision: 2 }],
    ["FIXED_LEN_BYTE_ARRAY", { typeId: ARROW.fixedBinary, byteWidth: type_length }],
  ]).get(type);
  return { stored: stored ?? { typeId: ARROW.binary }, decode: same };
}

function leafDecoder(element: SchemaElement, column: string): Decoder<StoredType> {
  const logical = logicalType(element);
  switch (logical?.type) {
    case undefined:
    case "UUID":
      return physicalDecoder(element);
    case "STRING":
    case "ENUM":
    case "JSON": {
      const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
      const decode = (value: string | Uint8Array): string => (typeof value === "string" ? value : utf8.decode(value));
      return { stored: { typeId: ARROW.text }, decode };
    }
    case "INTEGER": {
      const { bitWidth, isSigned } = logical;
      const unsigned = (value: number | bigint): unknown =>
        typeof value === "bigint" ? BigInt.asUintN(64, value) : value >>> 0;
      return { stored: { typeId: ARROW.int, bitWidth, isSigned }, decode: isSigned ? same : unsigned };
    }
    case "DECIMAL": {
      const { precision, scale } = logical;
      return exactDecoder({ typeId: ARROW.decimal, precision, scale, bitWidth: precision > 38 ? 256 : 128 });
    }
    case "DATE":
      return exactDecoder({ typeId: ARROW.date, unit: 0 });
    case "TIME":
      return exactDecoder({
        typeId: ARROW.time,
        unit: TIME_UNITS.lastIndexOf(logical.unit),
        bitWidth: logical.unit === "MILLIS" ? 32 : 64,
      });
    case "TIMESTAMP":
      return exactDecoder({
        ...INSTANT,
        unit: TIME_UNITS.lastIndexOf(logical.unit),
        timezone: logical.isAdjustedToUTC ? "UTC" : null,
      });
    case "FLOAT16":
      return { stored: { typeId: ARROW.float, precision: 0 }, decode: parseFloat16 };
    case "NULL":
      return { stored: { typeId: ARROW.null }, decode: () => null };
    default:
      throw unsupportedTypeError(column, `the Parquet type ${logical?.type}`);
  }
}

function listDecoder(typeId: number, item: Decoder, itemsOf: (value: never) => unknown): Decoder<StoredType> {
  return {
    stored: { typeId, children: [item.stored] },
    decode: (value) => (itemsOf(value) as never[]).map(item.decode),
  };
}

function groupDecoder({ element, children, path }: SchemaTree): Decoder<StoredType> {
  const kind = logicalType(element)?.type;
  const [repeated] = children;
  if ((kind === "LIST" || kind === "MAP") && children.length === 1 && repeated.element.repetition_type === "REPEATED") {
    const { name } = repeated.element;
    const itemsOf = (value: Record<string, Record<string, unknown>[]>): Record<string, unknown>[] => value[name];
    // In the standard layout each item is wrapped once more; in maps and older lists it is not.
    // A map without values is read as the list of its keys.
    const isWrapped = repeated.children.length === 1 && name !== "array" && !name.endsWith("_tuple");
    if (!isWrapped) return listDecoder(kind === "MAP" ? ARROW.map : ARROW.list, itemDecoder(repeated), itemsOf);
    const item = fieldDecoder(repeated.children[0]);
    return listDecoder(ARROW.list, item, (value) => itemsOf(value).map((wrapper) => wrapper[item.stored.name]));
  }
  if (kind === "VARIANT") throw unsupportedTypeError(path[0], "the Parquet type VARIANT");
  const fields = children.map(fieldDecoder);
  const decode = (value: Record<string, never>): unknown =>
    Object.fromEntries(fields.map((field) => [field.stored.name, field.decode(value[field.stored.name])]));
  return { stored: { typeId: ARROW.struct, children: fields.map((field) => field.stored) }, decode };
}

/** One value of a node, leaving aside that the node may repeat. */
function itemDecoder(node: SchemaTree): Decoder {
  const { element, path } = node;
  checkNesting(path.length / 2, `The column ${quote(path[0])}`);
  // The library builds structs by assignment, which would lose this one field.
  if (path.length > 1 && element.name === "__proto__") throw unsupportedTypeError(path[0], 'a field named "__proto__"');
  const { stored: type, decode } = node.children.length > 0 ? groupDecoder(node) : leafDecoder(element, path[0]);
  const kind = logicalType(element)?.type;
  const metadata = new Map(kind === "UUID" || kind === "JSON" ? [[EXTENSION_KEY, `arrow.${kind.toLowerCase()}`]] : []);
  const stored = { name: element.name, type, nullable: element.repetition_type === "OPTIONAL", metadata };
  return { stored, decode: (value) => (value === null || value === undefined ? null : decode(value)) };
}

export function fieldDecoder(node: SchemaTree): Decoder {
  const item = itemDecoder(node);
  if (node.element.repetition_type !== "REPEATED") return item;
  const { stored: type, decode } = listDecoder(ARROW.list, item, same);
  return { stored: { name: node.element.name, type, nullable: false }, decode };
}
