// Stored values to Arrow's buffers. The library's builders take timestamps as doubles, which would lose digits.
import { ARROW, type StoredField } from "@fair/core/internal";
import * as arrow from "apache-arrow";
import { joinBytes } from "../bytes.js";
import { Dictionary } from "../typed/dictionary.js";
import { isList } from "../typed/fit.js";

export type BufferBuilder = (values: readonly unknown[]) => arrow.Data;

type Numbers = { [index: number]: number | bigint } & ArrayBufferView;

function packBits(values: readonly unknown[], isSet: (value: unknown) => boolean): Uint8Array {
  const bits = new Uint8Array(Math.ceil(values.length / 64) * 8);
  for (let row = 0; row < values.length; row++) if (isSet(values[row])) bits[row >> 3] |= 1 << (row & 7);
  return bits;
}

function toData(type: arrow.DataType, values: readonly unknown[], buffers: object): arrow.Data {
  const nullCount = values.reduce((count: number, value) => count + Number(value === null), 0);
  const nullBitmap = nullCount > 0 ? packBits(values, (value) => value !== null) : undefined;
  return arrow.makeData({ type, length: values.length, nullCount, nullBitmap, ...buffers });
}

function offsetsOf(type: arrow.DataType, items: readonly ArrayLike<unknown>[]): Int32Array | BigInt64Array {
  const offsets = new Int32Array(items.length + 1);
  for (let row = 0; row < items.length; row++) offsets[row + 1] = offsets[row] + items[row].length;
  return type.OffsetArrayType === BigInt64Array ? BigInt64Array.from(offsets, BigInt) : offsets;
}

function numbersOf(type: arrow.DataType, values: readonly unknown[]): Numbers {
  const numbers: Numbers = new type.ArrayType(values.length);
  const isHalf = arrow.DataType.isFloat(type) && type.precision === arrow.Precision.HALF;
  const convert = typeof numbers[0] === "bigint" ? BigInt : isHalf ? arrow.util.float64ToUint16 : Number;
  for (let row = 0; row < values.length; row++) if (values[row] !== null) numbers[row] = convert(values[row] as number);
  return numbers;
}

function decimalWords(words: number, values: readonly unknown[]): Uint32Array {
  const word = (at: number): bigint => ((values[Math.floor(at / words)] ?? 0n) as bigint) >> BigInt(32 * (at % words));
  return Uint32Array.from({ length: values.length * words }, (_, at) => Number(BigInt.asUintN(32, word(at))));
}

function textBuffers(type: arrow.DataType, texts: readonly string[]): object {
  const utf8 = new TextEncoder();
  const data = utf8.encode(texts.join(""));
  const valueOffsets = offsetsOf(type, texts);
  // In ASCII the lengths are the same in bytes, which saves a call for each cell.
  if (data.length === Number(valueOffsets[texts.length])) return { data, valueOffsets };
  const items = texts.map((text) => utf8.encode(text));
  return { data: joinBytes(items), valueOffsets: offsetsOf(type, items) };
}

function leafData(type: arrow.DataType, values: readonly unknown[]): arrow.Data {
  switch (type.typeId as number) {
    case ARROW.null:
      return toData(type, values, {});
    case ARROW.boolean:
      return toData(type, values, { data: packBits(values, Boolean) });
    case ARROW.decimal:
      return toData(type, values, { data: decimalWords((type as arrow.Decimal).bitWidth / 32, values) });
    case ARROW.textView:
    case ARROW.binaryView:
      return arrow.vectorFromArray(values, type).data[0];
    case ARROW.text:
    case ARROW.largeText:
      return toData(
        type,
        values,
        textBuffers(
          type,
          values.map((value) => (value ?? "") as string),
        ),
      );
    case ARROW.binary:
    case ARROW.largeBinary:
    case ARROW.fixedBinary: {
      const empty = new Uint8Array((type as arrow.FixedSizeBinary).byteWidth ?? 0);
      const items = values.map((value) => (value ?? empty) as Uint8Array);
      return toData(type, values, { data: joinBytes(items), valueOffsets: offsetsOf(type, items) });
    }
    default:
      return toData(type, values, { data: numbersOf(type, values) });
  }
}

/** New values go out as additions to the dictionary, as the file format does not allow it to be replaced. */
function dictionaryBuilder(field: StoredField, type: arrow.Dictionary): BufferBuilder {
  const dictionary = new Dictionary(field);
  const buildLevels = bufferBuilder({ ...field, type: field.type.dictionary ?? field.type }, type.dictionary);
  const parts: arrow.Data[] = [];
  let built = 0;
  return (values) => {
    const indices = dictionary.encode(values);
    if (parts.length === 0 || dictionary.values.length > built) parts.push(buildLevels(dictionary.values.slice(built)));
    built = dictionary.values.length;
    return toData(type, indices, { data: numbersOf(type.indices, indices), dictionary: new arrow.Vector([...parts]) });
  };
}

export function bufferBuilder(field: StoredField, type: arrow.DataType): BufferBuilder {
  if (arrow.DataType.isDictionary(type)) return dictionaryBuilder(field, type);
  const children = (field.type.children ?? []).map((child, at) => bufferBuilder(child, type.children[at].type));
  if (isList(field.type)) {
    const empty = new Array(field.type.listSize ?? 0).fill(null);
    return (values) => {
      const lists = values.map((value) => (value ?? empty) as unknown[]);
      return toData(type, values, { child: children[0](lists.flat()), valueOffsets: offsetsOf(type, lists) });
    };
  }
  if (field.type.typeId !== ARROW.struct) return (values) => leafData(type, values);
  return (values) => {
    const fieldValues = (at: number): unknown[] => values.map((value) => (value as unknown[] | null)?.[at] ?? null);
    return toData(type, values, { children: children.map((build, at) => build(fieldValues(at))) });
  };
}
