// Arrow's types as plain data, and the cells that hold their values exactly.

/** Type numbers from the Arrow format's schema. Dictionary is the JavaScript library's own. */
export const ARROW = {
  dictionary: -1,
  null: 1,
  int: 2,
  float: 3,
  binary: 4,
  text: 5,
  boolean: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  list: 12,
  struct: 13,
  fixedBinary: 15,
  fixedList: 16,
  map: 17,
  duration: 18,
  largeBinary: 19,
  largeText: 20,
  largeList: 21,
  binaryView: 23,
  textView: 24,
} as const;

export interface StoredType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly isSigned?: boolean;
  /** Digits of a decimal; 0, 1 or 2 for a float of 16, 32 or 64 bits. */
  readonly precision?: number;
  readonly scale?: number;
  /** 0 to 3 for seconds to nanoseconds; for a date, 0 for days and 1 for milliseconds. */
  readonly unit?: number;
  readonly timezone?: string | null;
  readonly byteWidth?: number;
  readonly listSize?: number;
  readonly keysSorted?: boolean;
  readonly isOrdered?: boolean;
  readonly indices?: StoredType;
  readonly dictionary?: StoredType;
  readonly children?: readonly StoredField[] | null;
}

/** The `storage` of a column that came from Arrow or Parquet. */
export interface StoredField {
  readonly name: string;
  readonly type: StoredType;
  readonly nullable: boolean;
  readonly metadata?: ReadonlyMap<string, string>;
  /** A dictionary's values, in order. */
  readonly levels?: readonly unknown[];
}

const PARAMETERS = [
  "typeId",
  "bitWidth",
  "isSigned",
  "precision",
  "scale",
  "unit",
  "timezone",
  "byteWidth",
  "listSize",
  "keysSorted",
  "isOrdered",
] as const;

function plainType(type: StoredType): StoredType {
  const parameters = PARAMETERS.filter((key) => type[key] !== undefined).map((key) => [key, type[key]]);
  const { indices, dictionary, children } = type;
  if (!indices || !dictionary) return { ...Object.fromEntries(parameters), children: children?.map(plainField) };
  return { ...Object.fromEntries(parameters), indices: plainType(indices), dictionary: plainType(dictionary) };
}

/** A copy of an Arrow field that can be sent to a worker. */
export function plainField({ name, type, nullable, metadata }: StoredField): StoredField {
  return { name, type: plainType(type), nullable, metadata: new Map(metadata) };
}

function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** ISO 8601 without a zone. Undefined past the year 275760, where only sentinels lie. */
function instantText(ticks: bigint, unit: number): string | undefined {
  const perSecond = 1000n ** BigInt(unit);
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const iso: string | null = new Date(Number((ticks - fraction) / perSecond) * 1000).toJSON();
  return iso?.slice(0, -".000Z".length).concat(unit === 0 ? "" : `.${String(fraction).padStart(3 * unit, "0")}`);
}

/** The cell for the integer that stores a decimal, date, time or timestamp: text with every digit. */
export function exactCell({ typeId, scale = 0, unit = 0, timezone }: StoredType, stored: bigint): string | bigint {
  if (typeId === ARROW.decimal) return decimalText(stored, scale);
  if (typeId === ARROW.date) {
    return instantText(unit === 0 ? stored * 86_400_000n : stored, 1)?.replace("T00:00:00.000", "") ?? stored;
  }
  const text = instantText(stored, unit);
  if (typeId === ARROW.time) return text?.startsWith("1970-01-01T") ? text.slice("1970-01-01T".length) : stored;
  return text?.concat(timezone ? "Z" : "") ?? stored;
}
