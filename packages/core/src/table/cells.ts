// What one cell means, whether it is typed or text from a file.
import { powerOfTen } from "../numeric/power-of-ten.js";

const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = /^(|\?|\.|na|n\/a|#n\/a|nan|null|[+-]?inf(inity)?)$/i;
const BOOLEAN = /^(true|false)$/i;

export function isTypedArray(value: unknown): value is ArrayLike<number | bigint> {
  return ArrayBuffer.isView(value) && "length" in value;
}

/** The cell as a label: its text, without surrounding spaces and with accents in one form. */
export function cellText(cell: unknown): string {
  if (typeof cell === "string") return cell.trim().normalize();
  return cell instanceof Date ? String(cell.toJSON()) : String(cell ?? "");
}

/** Whether a cell holds no usable value: nothing, a spelling of "missing", NaN or an infinity. */
export function isMissing(cell: unknown): boolean {
  if (typeof cell === "number") return !Number.isFinite(cell);
  return cell === null || cell === undefined || (typeof cell === "string" && MISSING.test(cell.trim()));
}

/** A double holds a whole number of so many digits exactly, and one division then rounds as `Number` does. */
const EXACT_DIGITS = 15;

/** The number that a few digits spell, with or without a minus and a point, or NaN. Most cells are such, and need no pattern. */
function plainNumber(text: string): number {
  if (text.length > EXACT_DIGITS) return Number.NaN;
  const first = Number(text.charCodeAt(0) === 45);
  let units = 0;
  let point = -1;
  for (let i = first; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 48 && code <= 57) units = 10 * units + (code - 48);
    else if (code === 46 && point < 0 && i > first) point = i;
    else return Number.NaN;
  }
  if (text.length === first) return Number.NaN;
  const size = point < 0 ? units : units / powerOfTen(text.length - 1 - point);
  return first ? -size : size;
}

/** The finite number that a cell holds or spells, or NaN. */
export function cellNumber(cell: unknown): number {
  const plain = typeof cell === "string" ? plainNumber(cell) : Number.NaN;
  if (!Number.isNaN(plain)) return plain;
  const isNumeric =
    typeof cell === "number" || typeof cell === "bigint" || (typeof cell === "string" && NUMERAL.test(cell.trim()));
  const value = isNumeric ? Number(cell) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

export function isBooleanText(text: string): boolean {
  return BOOLEAN.test(text);
}

/** Equal for two spellings of one label: "Male" and "male", "1.0" and "1", "TRUE" and "1". */
export function looseLabel(text: string): string {
  if (isBooleanText(text)) return text.length === "true".length ? "1" : "0";
  return text.toLowerCase().replace(/^(-?\d+)\.0+$/, "$1");
}

/** A number, stored as the cell that it replaces was. */
export function numberLike(original: unknown, value: number): unknown {
  if (typeof original === "string") return String(value);
  return typeof original === "bigint" && Number.isInteger(value) ? BigInt(value) : value;
}

const capitalize = (text: string, starts: RegExp): string =>
  text.toLowerCase().replace(starts, (letter) => letter.toUpperCase());

const CASINGS: readonly ((text: string) => string)[] = [
  (text) => text,
  (text) => text.toLowerCase(),
  (text) => text.toUpperCase(),
  (text) => capitalize(text, /^./u),
  (text) => capitalize(text, /(?<![\p{L}'’])\p{L}/gu),
];

/** Spells `level` in the way that `text` spells `own`. Otherwise the spelling would show which rows were moved. */
function spellLike(text: string, level: string, own: string): string {
  const zeros = /^-?\d+(\.0+)$/.exec(text)?.[1];
  if (zeros && /^-?\d+$/.test(level)) return level + zeros;
  return CASINGS.find((casing) => casing(own) === text)?.(level) ?? level;
}

/** A level, stored as the cell that it replaces was, where that loses nothing. `own` is that cell's level. */
export function levelLike(original: unknown, level: string, own: string): unknown {
  const loose = looseLabel(level);
  const truth = loose === "1" || loose === "0" ? loose === "1" : undefined;
  if (typeof original === "boolean") return truth ?? level;
  if (typeof original === "number") return String(Number(loose)) === loose ? Number(loose) : level;
  if (typeof original === "bigint") return /^-?(0|[1-9]\d*)$/.test(loose) ? BigInt(loose) : level;
  if (typeof original !== "string") return level;
  const text = cellText(original);
  if (truth !== undefined && /^[01](\.0+)?$/.test(text)) return spellLike(text, loose, own);
  if (truth === undefined || !isBooleanText(text)) return spellLike(text, level, own);
  if (text === text.toUpperCase()) return String(truth).toUpperCase();
  return text === text.toLowerCase() ? String(truth) : truth ? "True" : "False";
}
