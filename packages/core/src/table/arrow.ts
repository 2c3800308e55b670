import { ARROW, exactCell, plainField, type StoredField, type StoredType } from "./arrow-types.js";
import type { Label } from "./schema.js";
import type { Table, TableColumn } from "./table.js";

/** The part of an Apache Arrow table that Fair reads, so that it needs no Arrow library of its own. */
export interface ArrowTable {
  /** The number of rows. */
  readonly numRows: number;
  /** The columns' names and types. */
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  /** The column at an index. */
  getChildAt(index: number): Iterable<unknown> | null;
}

/** Arrow's `Data`. Its buffers are read directly, since its getters round timestamps and leave decimals unscaled. */
interface Buffers {
  readonly type: StoredType;
  readonly length: number;
  readonly stride: number;
  readonly values: ArrayLike<number | bigint>;
  readonly valueOffsets: ArrayLike<number | bigint>;
  readonly children: readonly Buffers[];
  readonly dictionary?: Vector;
  getValid(index: number): boolean;
}

interface Vector extends Iterable<unknown> {
  readonly data: readonly Buffers[];
  get(index: number): unknown;
  /** A dictionary comes wrapped in a cache, whose constructor takes a vector instead of buffers. */
  unmemoize?(): Vector;
}

type VectorClass = new (data: readonly Buffers[]) => Vector;
type CellReader = (index: number) => unknown;

const dictionaryCells = new WeakMap<Vector, unknown[]>();

export function isArrowTable(data: object): data is ArrowTable {
  return typeof (data as ArrowTable).getChildAt === "function" && typeof (data as ArrowTable).numRows === "number";
}

function levelsOf(dictionary: Vector | undefined): unknown[] {
  if (!dictionary) return [];
  const cells = dictionaryCells.get(dictionary) ?? cellsOf(dictionary.unmemoize?.() ?? dictionary);
  dictionaryCells.set(dictionary, cells);
  return cells;
}

function unscaledDecimal({ values, stride }: Buffers, index: number): bigint {
  let value = 0n;
  for (let word = stride - 1; word >= 0; word--) value = (value << 32n) | BigInt(values[index * stride + word]);
  return BigInt.asIntN(32 * stride, value);
}

function valueReader(data: Buffers, VectorOf: VectorClass): CellReader {
  const { type, values, valueOffsets, stride } = data;
  const children = data.children.map((child) => cellReader(child, VectorOf));
  const items = (start: number, end: number): unknown[] =>
    Array.from({ length: end - start }, (_, item) => children[0](start + item));
  switch (type.typeId) {
    case ARROW.int:
      return (index) => values[index];
    case ARROW.text:
    case ARROW.largeText: {
      const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
      const bytes = values as Uint8Array;
      return (index) => utf8.decode(bytes.subarray(Number(valueOffsets[index]), Number(valueOffsets[index + 1])));
    }
    case ARROW.decimal:
      return (index) => exactCell(type, unscaledDecimal(data, index));
    case ARROW.date:
    case ARROW.time:
    case ARROW.timestamp:
      return (index) => exactCell(type, BigInt(values[index]));
    case ARROW.dictionary: {
      const levels = levelsOf(data.dictionary);
      return (index) => levels[Number(values[index])];
    }
    case ARROW.list:
    case ARROW.largeList:
    case ARROW.map:
      return (index) => items(Number(valueOffsets[index]), Number(valueOffsets[index + 1]));
    case ARROW.fixedList:
      return (index) => items(index * stride, (index + 1) * stride);
    case ARROW.struct:
      return (index) => Object.fromEntries((type.children ?? []).map(({ name }, at) => [name, children[at](index)]));
    default: {
      const vector = new VectorOf([data]);
      return (index) => vector.get(index);
    }
  }
}

function cellReader(data: Buffers, VectorOf: VectorClass): CellReader {
  if (data.type.typeId === ARROW.null || data.length === 0) return () => null;
  const read = valueReader(data, VectorOf);
  return (index) => (data.getValid(index) ? read(index) : null);
}

function cellsOf(vector: Vector): unknown[] {
  const cells: unknown[] = [];
  for (const data of vector.data) {
    const read = cellReader(data, vector.constructor as VectorClass);
    for (let index = 0; index < data.length; index++) cells.push(read(index));
  }
  return cells;
}

/** A column that remembers its stored type. An ordered dictionary declares its levels. */
export function storedColumn(storage: StoredField, cells: ArrayLike<unknown>): TableColumn {
  const levels = (storage.type.isOrdered && storage.levels?.filter((level) => level !== null)) || [];
  const column = { name: storage.name, cells, storage };
  return levels.length > 0 ? { ...column, declared: { kind: "ordinal", levels: levels as Label[] } } : column;
}

function toColumn(field: { readonly name: string }, values: Iterable<unknown> | null): TableColumn {
  const vector = values as Vector | null;
  // Other Arrow libraries share the table's shape but not its buffers.
  if (!vector?.data?.every((data) => "getValid" in data)) return { name: field.name, cells: Array.from(values ?? []) };
  const storage = plainField(field as StoredField);
  if (storage.type.typeId !== ARROW.dictionary) return storedColumn(storage, cellsOf(vector));
  const dictionaries = [...new Set(vector.data.map((data) => data.dictionary))].map(levelsOf);
  const levels = dictionaries.length === 1 ? dictionaries[0] : [...new Set(dictionaries.flat())];
  return storedColumn({ ...storage, levels }, cellsOf(vector));
}

export function fromArrow(arrow: ArrowTable): Table {
  const columns = arrow.schema.fields.map((field, index) => toColumn(field, arrow.getChildAt(index)));
  return { columns, rowCount: arrow.numRows };
}
