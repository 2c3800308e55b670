import { ARROW, type StoredField, type StoredType } from "@fair/core/internal";
import * as arrow from "apache-arrow";

const WITHOUT_PARAMETERS = new Map<number, new () => arrow.DataType>([
  [ARROW.null, arrow.Null],
  [ARROW.boolean, arrow.Bool],
  [ARROW.text, arrow.Utf8],
  [ARROW.largeText, arrow.LargeUtf8],
  [ARROW.textView, arrow.Utf8View],
  [ARROW.binary, arrow.Binary],
  [ARROW.largeBinary, arrow.LargeBinary],
  [ARROW.binaryView, arrow.BinaryView],
]);

/** The library numbers dictionaries from a global counter, which would make the bytes differ from run to run. */
type NextId = () => number;

function arrowType(type: StoredType, nextId: NextId): arrow.DataType {
  const { bitWidth = 64, isSigned = true, precision = 0, scale = 0, unit = 0, indices, dictionary } = type;
  if (indices && dictionary) {
    const keys = arrowType(indices, nextId) as arrow.Int32;
    return new arrow.Dictionary(arrowType(dictionary, nextId), keys, nextId(), type.isOrdered);
  }
  const children = (type.children ?? []).map((child) => arrowField(child, nextId));
  const withParameters = new Map<number, () => arrow.DataType>([
    [ARROW.int, () => new arrow.Int(isSigned, bitWidth as 64)],
    [ARROW.float, () => new arrow.Float(precision)],
    [ARROW.decimal, () => new arrow.Decimal(scale, precision, bitWidth)],
    [ARROW.date, () => new arrow.Date_(unit)],
    [ARROW.time, () => new arrow.Time(unit, bitWidth as 64)],
    [ARROW.timestamp, () => new arrow.Timestamp(unit, type.timezone)],
    [ARROW.duration, () => new arrow.Duration(unit)],
    [ARROW.fixedBinary, () => new arrow.FixedSizeBinary(type.byteWidth ?? 0)],
    [ARROW.list, () => new arrow.List(children[0])],
    [ARROW.largeList, () => new arrow.LargeList(children[0])],
    [ARROW.fixedList, () => new arrow.FixedSizeList(type.listSize ?? 0, children[0])],
    [ARROW.map, () => new arrow.Map_(children[0], type.keysSorted)],
    [ARROW.struct, () => new arrow.Struct(children)],
  ]);
  return withParameters.get(type.typeId)?.() ?? new (WITHOUT_PARAMETERS.get(type.typeId) ?? arrow.Null)();
}

function arrowField({ name, type, nullable, metadata }: StoredField, nextId: NextId): arrow.Field {
  return new arrow.Field(name, arrowType(type, nextId), nullable, new Map(metadata));
}

export function arrowSchema(fields: readonly StoredField[], metadata: Map<string, string>): arrow.Schema {
  let id = 0;
  return new arrow.Schema(
    fields.map((field) => arrowField(field, () => id++)),
    metadata,
  );
}
