// Numbers as people format them: with a currency or a percent sign, grouped thousands, or a decimal comma.
import { is } from "../../options.js";
import { cellNumber } from "../cells.js";

export type DecimalMark = "." | ",";

/** How a column formats its numbers. A percentage counts as written: "16.2%" is 16.2. */
export interface NumberNotation {
  /** Tells it from a notation of dates. */
  readonly type: "number";
  /** What surrounds the digits, for which "#" stands, as in "$#". */
  readonly positive: string;
  /** The same below zero, as in "($#)". */
  readonly negative: string;
  /** What stands for zero, if a dash does, as in "$-". */
  readonly zero?: string;
  /** The decimal mark. */
  readonly decimal: DecimalMark;
  /** The decimals that every number has at least. */
  readonly decimals: number;
  /** What groups thousands, if anything does. */
  readonly group?: string;
  /** Set when digits above the thousands go in pairs, as in India. */
  readonly inPairs?: boolean;
}

/** Letters count as a unit only from this list, as "A 12" and "TOP 10" are labels. */
const CURRENCIES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|INR|CNY|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\\.?|zł|Kč";
const UNIT = `(?:[A-Z]{0,2}\\p{Sc}|%|${CURRENCIES})`;
const FRAME = new RegExp(/^(?:\(U?#U?\)|U\(#\)|\(#\)U|[-+−]?U?#U?|U[-+−]#|U?#U?-)$/.source.replaceAll("U", UNIT), "u");
const DIGITS = /[.,]?\d(?:[\d.,'’ \u00a0\u202f]*\d)?/;
const WITH_MARK: Record<DecimalMark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}([,'’ \u00a0\u202f])(?:(?:\d{3}\2)*|(?:\d\d\2)+)\d{3})(?:\.(\d+))?$/,
  ",": /^(\d*|[1-9]\d{0,2}([.'’ \u00a0\u202f])(?:\d{3}\2)*\d{3})(?:,(\d+))?$/,
};
/** The accounting format of a spreadsheet. Alone, a dash may as well be a blank. */
const DASH = new RegExp(`^\\s*(?:${UNIT}\\s*[-–—]|[-–—]\\s*${UNIT})\\s*$`, "u");
/** No formatted number is longer, and the patterns above need not meet a page of digits. */
const LONGEST = 64;
const MOST_DECIMALS = 20;

/** A cell taken apart. */
export interface Amount {
  readonly frame: string;
  readonly unit: string;
  readonly digits: string;
  readonly isNegative: boolean;
  /** The whole cell, if it has a dash for zero. */
  readonly dash?: string;
}

export const unitOf = (frame: string): string => frame.replace(/[\s()+\-−#]/g, "");
const isFrame = (frame: string): boolean => FRAME.test(frame.replace(/\s/g, ""));

export function splitAmount(text: string): Amount | undefined {
  if (text.length > LONGEST) return undefined;
  const digits = DIGITS.exec(text)?.[0];
  if (digits === undefined) {
    const frame = DASH.test(text) && text.replace(/[-–—]/, "#");
    return frame ? { frame, unit: unitOf(frame), digits: "0", isNegative: false, dash: text } : undefined;
  }
  const frame = text.replace(digits, "#");
  return isFrame(frame) ? { frame, unit: unitOf(frame), digits, isNegative: /[(\-−]/.test(frame) } : undefined;
}

/** The number under one decimal mark, or NaN. */
export function amountValue({ digits, isNegative }: Amount, mark: DecimalMark): number {
  const match = WITH_MARK[mark].exec(digits);
  return match ? Number(`${isNegative ? "-" : ""}${match[1].replace(/\D/g, "")}.${match[3] ?? 0}`) : Number.NaN;
}

/** A tie goes to the first in sorted order, so that the order of rows makes no difference. */
export function commonest(texts: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1))[0]?.[0];
}

/** The notation of most of the amounts. */
export function measureNumbers(all: readonly Amount[], decimal: DecimalMark): NumberNotation {
  const unit = commonest(all.map(({ unit }) => unit).filter(Boolean)) ?? "";
  const amounts = all.filter((amount) => amount.unit === unit && !amount.dash);
  const zero = commonest(all.flatMap((amount) => (amount.unit === unit && amount.dash) || []));
  const frameOf = (isNegative: boolean): string | undefined =>
    commonest(amounts.filter((amount) => amount.isNegative === isNegative).map(({ frame }) => frame));
  const positive = frameOf(false) ?? (frameOf(true) ?? zero?.replace(/[-–—]/, "#") ?? "#").replace(/[()\-−]/g, "");
  const parts = amounts.map(({ digits }) => WITH_MARK[decimal].exec(digits)).filter((match) => match !== null);
  const group = commonest(parts.flatMap((match) => match[2] ?? []));
  const decimals = parts.reduce(
    (least, match) => Math.min(least, match[3]?.length ?? 0),
    parts.length > 0 ? MOST_DECIMALS : 0,
  );
  return {
    type: "number",
    positive,
    negative: frameOf(true) ?? positive.replace(/^(\s*)\+?/, "$1-").replace("+", ""),
    ...(zero && { zero }),
    decimal,
    decimals,
    ...(group && { group }),
    ...(parts.some((match) => /\D\d\d\D/.test(match[1])) && { inPairs: true }),
  };
}

/** Plain numbers are read too, except where they could mean two things: 0.16 among percentages, or "1.234" among "1.234 €". */
export function readNumber(cell: unknown, { positive, decimal, group }: NumberNotation): number {
  const unit = unitOf(positive);
  const plain = cellNumber(cell);
  const amount = typeof cell === "string" ? splitAmount(cell.trim()) : undefined;
  const value = amount ? amountValue(amount, decimal) : Number.NaN;
  if (amount?.unit) return amount.unit === unit ? value : Number.NaN;
  if (unit === "%") return plain === 0 ? 0 : Number.NaN;
  if (Number.isNaN(value)) return plain;
  return Number.isNaN(plain) || plain === value || (unit === "" && group === ".") ? value : Number.NaN;
}

/** A number in the column's format; or nothing, if the cell that it replaces was a plain number instead. */
export function writeNumber(original: unknown, value: number, notation: NumberNotation): string | undefined {
  const { positive, negative, zero, decimal, decimals, group = "", inPairs } = notation;
  const own = typeof original === "string" ? splitAmount(original.trim()) : undefined;
  if (!own || Number.isNaN(amountValue(own, decimal))) return undefined;
  if (own.unit !== unitOf(positive) && amountValue(own, decimal) !== 0) return undefined;
  const size = Math.abs(value);
  const text = String(size).includes("e")
    ? size.toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: MOST_DECIMALS })
    : String(size);
  const [whole, rest = ""] = text.split(".");
  const fraction = rest.padEnd(decimals, "0");
  const places = inPairs ? /\B(?=(\d\d)*\d{3}$)/g : /\B(?=(\d{3})+$)/g;
  const digits = (/^\d{4}/.test(own.digits) ? whole : whole.replace(places, group)) + (fraction && decimal + fraction);
  const written = (value === 0 && zero) || (value < 0 ? negative : positive).replace("#", digits);
  return /^\s|\s$/.test(original as string) ? written : written.trim();
}

export function isNumberNotation(notation: NumberNotation): boolean {
  const { positive, negative, zero, decimal, decimals, group, inPairs } = notation;
  const [above, below] = [positive, negative].map((frame) =>
    typeof frame === "string" ? splitAmount(frame.replace("#", "1")) : undefined,
  );
  return (
    above?.frame === positive &&
    below?.frame === negative &&
    above?.isNegative === false &&
    below?.isNegative === true &&
    above.unit === below.unit &&
    (zero === undefined || (typeof zero === "string" && DASH.test(zero))) &&
    is.oneOf(".", ",").accepts(decimal) &&
    is.whole(0, MOST_DECIMALS).accepts(decimals) &&
    (group === undefined || WITH_MARK[decimal].exec(`1${group}000`)?.[2] === group) &&
    (inPairs === undefined || inPairs === true)
  );
}
