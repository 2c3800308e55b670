// A cell as a stored type holds it. A value is never cut to fit: it fits, or it is a misfit.
import { ARROW, type StoredField, type StoredType } from "@fair/core/internal";
import { isBytes, plainText } from "../json/stringify.js";
import { typedValue } from "./untyped-text.js";

export const MISFIT: unique symbol = Symbol("misfit");

/**
 * Gives null, MISFIT or the stored value: a bigint for 64-bit integers, decimals and all kinds of time, an array for
 * lists and maps, and for a struct the array of its fields' values.
 */
export type Fitter = (cell: unknown) => unknown;

const INSTANT = /^([+-]\d{6}|\d{4})(-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?)?Z?$/;
const DAY_NANOSECONDS = 86_400_000_000_000n;
const LARGEST_FLOAT = [65_504, 3.4028234663852886e38, Number.MAX_VALUE];

export function isText({ typeId }: StoredType): boolean {
  return typeId === ARROW.text || typeId === ARROW.largeText || typeId === ARROW.textView;
}

export function isList({ typeId }: StoredType): boolean {
  return typeId === ARROW.list || typeId === ARROW.largeList || typeId === ARROW.fixedList || typeId === ARROW.map;
}

export function isRecord(cell: unknown): cell is Record<string, unknown> {
  return Object.prototype.toString.call(cell) === "[object Object]" && Object.getOwnPropertySymbols(cell).length === 0;
}

/** Text is read for the number or boolean that it spells. */
function spelled(fit: Fitter): Fitter {
  return (cell) => {
    const value = typeof cell === "string" ? typedValue(cell) : cell;
    return value === null ? null : fit(value);
  };
}

function integerFitter({ bitWidth = 64, isSigned = true }: StoredType): Fitter {
  const end = 2 ** (isSigned ? bitWidth - 1 : bitWidth);
  const least = isSigned ? -end : 0;
  return spelled((value) => {
    if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return MISFIT;
    const whole = value as number | bigint;
    if (whole < least || whole >= end) return MISFIT;
    return bitWidth === 64 ? BigInt(whole) : Number(whole);
  });
}

function floatFitter({ precision = 2 }: StoredType): Fitter {
  return spelled((value) => {
    if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : MISFIT;
    if (typeof value !== "number") return MISFIT;
    return Number.isFinite(value) && Math.abs(value) > LARGEST_FLOAT[precision] ? MISFIT : value;
  });
}

function divideExactly(value: bigint, divisor: bigint): bigint | typeof MISFIT {
  return value % divisor === 0n ? value / divisor : MISFIT;
}

function decimalFitter({ precision = 38, scale = 0 }: StoredType): Fitter {
  const end = 10n ** BigInt(precision);
  return (cell) => {
    const [, whole, fraction = "", exponent = "0"] =
      /^(-?\d+)(?:\.(\d+))?(?:e([+-]\d{1,3}))?$/.exec(plainText(cell)) ?? [];
    if (whole === undefined) return MISFIT;
    const shift = scale + Number(exponent) - fraction.length;
    const [digits, factor] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(shift))];
    const unscaled = shift >= 0 ? digits * factor : divideExactly(digits, factor);
    return unscaled !== MISFIT && unscaled > -end && unscaled < end ? unscaled : MISFIT;
  };
}

function timeFitter({ typeId, unit = 0 }: StoredType): Fitter {
  const tick = typeId === ARROW.date && unit === 0 ? DAY_NANOSECONDS : 1000n ** BigInt(3 - unit);
  const prefix = typeId === ARROW.time ? "1970-01-01T" : "";
  return (cell) => {
    if (typeof cell === "bigint") return BigInt.asIntN(64, cell) === cell ? cell : MISFIT;
    const [, year, day, time = "00:00:00", fraction = ""] = INSTANT.exec(prefix + plainText(cell)) ?? [];
    const milliseconds = Date.parse(`${year}${day}T${time}Z`);
    if (year === undefined || Number.isNaN(milliseconds)) return MISFIT;
    const ticks = divideExactly(BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, "0")), tick);
    return ticks !== MISFIT && BigInt.asIntN(64, ticks) === ticks ? ticks : MISFIT;
  };
}

const allFit = (values: unknown[]): unknown => (values.includes(MISFIT) ? MISFIT : values);

function listFitter({ children, listSize }: StoredType): Fitter {
  const fitItem = fitter((children ?? [])[0]);
  return (cell) =>
    Array.isArray(cell) && cell.length === (listSize ?? cell.length) ? allFit(Array.from(cell, fitItem)) : MISFIT;
}

function structFitter({ children }: StoredType): Fitter {
  const fields = new Map(children?.map((child) => [child.name, fitter(child)]));
  if (fields.size !== children?.length) return () => MISFIT;
  return (cell) => {
    if (!isRecord(cell) || Object.keys(cell).some((key) => !fields.has(key))) return MISFIT;
    return allFit(Array.from(fields, ([name, fit]) => fit(Object.hasOwn(cell, name) ? cell[name] : null)));
  };
}

function valueFitter(type: StoredType): Fitter {
  if (type.dictionary) return valueFitter(type.dictionary);
  if (isText(type)) return plainText;
  if (isList(type)) return listFitter(type);
  switch (type.typeId) {
    case ARROW.int:
    case ARROW.duration:
      return integerFitter(type);
    case ARROW.float:
      return floatFitter(type);
    case ARROW.boolean:
      return spelled((value) => (typeof value === "boolean" ? value : MISFIT));
    case ARROW.decimal:
      return decimalFitter(type);
    case ARROW.date:
    case ARROW.time:
    case ARROW.timestamp:
      return timeFitter(type);
    case ARROW.struct:
      return structFitter(type);
    case ARROW.null:
      return () => MISFIT;
    default:
      return (cell) => (isBytes(cell) && cell.length === (type.byteWidth ?? cell.length) ? cell : MISFIT);
  }
}

export function fitter({ type, nullable }: StoredField): Fitter {
  const fit = valueFitter(type);
  return (cell) => {
    const value = cell === null || cell === undefined ? null : fit(cell);
    return value === null && !nullable ? MISFIT : value;
  };
}
