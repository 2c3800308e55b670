// A number that passes through a 32-bit float comes back as another: 0.8 as 0.800000011920929. Where many people share
// a value, that small step would take all of them past it. So new rows are read in the form that the training rows had.
import { digitsBeforePoint, powerOfTen } from "../numeric/power-of-ten.js";

/** "rounded" numbers have at most seven digits, "widened" ones are 32-bit floats with all their digits, and "printed" ones with 15. */
export type Float32Form = "rounded" | "widened" | "printed";

/** What R and spreadsheets lose by writing 15 digits. */
const PRINTING_ERROR = 5e-15;
const DIGITS = 7;

const isFloat32 = (value: number): boolean => Math.abs(Math.fround(value) - value) <= PRINTING_ERROR * Math.abs(value);
const hasDecimals = (value: number, scale: number): boolean => Math.round(value * scale) / scale === value;

function isShort(value: number): boolean {
  const decimals = DIGITS - (Math.abs(value) < 1 ? 0 : digitsBeforePoint(value));
  // The first test spares nearly every cell the trip through text.
  return (decimals >= 0 && hasDecimals(value, powerOfTen(decimals))) || Number(value.toPrecision(DIGITS)) === value;
}

function rounded(value: number): number {
  if (hasDecimals(value, 100) || isShort(value)) return value;
  const short = Number(value.toPrecision(DIGITS));
  return Math.fround(short) === Math.fround(value) ? short : value;
}

/** The form of a column's numbers, unless it has digits that no 32-bit float tells apart, or is the same in both forms. */
export function findFloat32Form(values: readonly number[]): Float32Form | undefined {
  if (values.every(isFloat32)) {
    if (values.every(isShort)) return undefined;
    return values.every((value) => Math.fround(value) === value) ? "widened" : "printed";
  }
  return values.every((value) => isFloat32(value) || isShort(value)) ? "rounded" : undefined;
}

/** Puts the values in that form, in place. */
export function toFloat32Form(values: Float64Array, form: Float32Form | undefined): void {
  const convert = form && { rounded, widened, printed }[form];
  if (convert) for (let row = 0; row < values.length; row++) values[row] = convert(values[row]);
}

function widened(value: number): number {
  const single = Math.fround(value);
  return Number.isFinite(single) ? single : value;
}

function printed(value: number): number {
  const single = widened(value);
  return single !== value && isFloat32(value) ? value : Number(single.toPrecision(15));
}
