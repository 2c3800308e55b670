// Interval arithmetic, which does two jobs. For known values it bounds the error of binary fractions, so that
// 0.1 + 0.2 equals 0.3. For a range of values it tells whether a rule holds for all of them, none, or perhaps some.
import type { Arithmetic, Expression } from "./expression.js";

/** What is known of a number. Its bounds are NaN where it is undefined, as is the root of a negative number. */
export interface Estimate {
  readonly low: number;
  readonly high: number;
  /** The number itself, if nothing that it depends on is a range. */
  readonly value?: number;
}

/** Covers numbers written with 15 digits, as R and spreadsheets write them. */
const RELATIVE_ERROR = 5e-15;

const FALSE: Estimate = { low: 0, high: 0, value: 0 };
const TRUE: Estimate = { low: 1, high: 1, value: 1 };
const PERHAPS: Estimate = { low: 0, high: 1 };
const UNDEFINED: Estimate = { low: Number.NaN, high: Number.NaN, value: Number.NaN };
const ANYTHING: Estimate = { low: Number.NEGATIVE_INFINITY, high: Number.POSITIVE_INFINITY };

const errorOf = (value: number): number =>
  Number.isSafeInteger(value) || !Number.isFinite(value) ? 0 : RELATIVE_ERROR * Math.abs(value);

export function between(low: number, high: number, value?: number): Estimate {
  return { low: low - errorOf(low), high: high + errorOf(high), value };
}

export const known = (value: number): Estimate => between(value, value, value);

/** Halves round away from zero, as in a spreadsheet. Decimals may be negative, for tens or hundreds. */
export function roundTo(value: number, decimals: number): number {
  const scale = 10 ** Math.abs(decimals);
  const whole = Math.round(Math.abs(decimals < 0 ? value / scale : value * scale) * (1 + 2 * Number.EPSILON));
  if (!Number.isSafeInteger(whole) || whole > 1 / RELATIVE_ERROR) return value;
  return Math.sign(value) * (decimals < 0 ? whole * scale : whole / scale) + 0;
}

const OPERATIONS: Record<Arithmetic, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a - b * Math.floor(a / b),
  "**": (a, b) => a ** b,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  round: roundTo,
  floor: Math.floor,
  ceil: Math.ceil,
  sqrt: Math.sqrt,
  log: Math.log,
  exp: Math.exp,
};

const spansZero = ({ low, high }: Estimate): boolean => low <= 0 && high >= 0;

/** Between its poles and turning points, every operation takes its extremes at the corners. */
function overRanges(kind: Arithmetic, a: Estimate, b: Estimate): Estimate {
  const apply = OPERATIONS[kind];
  if (kind === "/" && spansZero(b)) return ANYTHING;
  if (kind === "%") {
    const turns = overRanges("floor", overRanges("/", a, b), b);
    if (turns.low !== turns.high) return between(Math.min(0, b.low), Math.max(0, b.high));
  }
  if (kind === "**" && a.low < 0 && b.value === undefined) return ANYTHING;
  const corners = [apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)];
  if ((kind === "abs" || kind === "**") && spansZero(a)) corners.push(apply(0, b.low), apply(-0, b.high));
  const [low, high] = [Math.min(...corners), Math.max(...corners)];
  if (!Number.isNaN(low)) return between(low, high);
  return corners.every(Number.isNaN) && Number.isFinite(a.low + a.high + b.low + b.high) ? UNDEFINED : ANYTHING;
}

function calculate(kind: Arithmetic, a: Estimate, b: Estimate): Estimate {
  if (Number.isNaN(a.low) || Number.isNaN(b.low)) return UNDEFINED;
  const range = overRanges(kind, a, b);
  if (a.value === undefined || b.value === undefined) return range;
  // A number within its error of a step is on it: 0.3 / 0.1 is 3, though it comes out just below.
  if (kind === "floor") return known(range.high);
  if (kind === "ceil") return known(range.low);
  if (kind === "%") return calculate("-", a, calculate("*", b, calculate("floor", calculate("/", a, b), b)));
  const value = OPERATIONS[kind](a.value, b.value);
  const isBounded = kind !== "round" && Number.isFinite(range.high - range.low);
  return isBounded ? { low: range.low, high: range.high, value } : known(value);
}

function compare(kind: "<" | "<=" | "==", a: Estimate, b: Estimate): Estimate {
  if (Number.isNaN(a.low) || Number.isNaN(b.low) || a.low > b.high) return FALSE;
  if (a.high < b.low) return kind === "==" ? FALSE : TRUE;
  const isTie = (a.value !== undefined && b.value !== undefined) || (a.low === b.high && a.high === b.low);
  if (isTie) return kind === "<" ? FALSE : TRUE;
  if (kind === "<=" && a.high === b.low) return TRUE;
  return kind === "<" && a.low === b.high ? FALSE : PERHAPS;
}

function hull(a: Estimate, b: Estimate): Estimate {
  if (Number.isNaN(a.low) || Number.isNaN(b.low)) return ANYTHING;
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

function lookUp(table: readonly number[], { low, high, value }: Estimate): Estimate {
  if (value !== undefined) return known(table[value] ?? Number.NaN);
  return table
    .slice(Math.max(0, low), high + 1)
    .map(known)
    .reduce(hull, { low: ANYTHING.high, high: ANYTHING.low });
}

function findLevel(table: readonly number[], number: Estimate): Estimate {
  if (number.value === undefined) return { low: 0, high: table.length - 1 };
  const code = table.findIndex((entry) => compare("==", known(entry), number) === TRUE);
  return code < 0 ? UNDEFINED : known(code);
}

/** `decisive` is the truth that settles the whole: false for "and", true for "or". */
function combine(operands: readonly Expression[], row: readonly Estimate[], decisive: Estimate): Estimate {
  let result = decisive === TRUE ? FALSE : TRUE;
  for (const operand of operands) {
    const { low, high } = estimate(operand, row);
    if (low !== high) result = PERHAPS;
    else if (low === decisive.low) return decisive;
  }
  return result;
}

/** The value of an expression, given what is known of each column. */
export function estimate(expression: Expression, row: readonly Estimate[]): Estimate {
  if (expression.kind === "number") return known(expression.value);
  if (expression.kind === "column") return row[expression.slot];
  const { operands } = expression;
  if (expression.kind === "and") return combine(operands, row, FALSE);
  if (expression.kind === "or") return combine(operands, row, TRUE);
  const first = estimate(operands[0], row);
  switch (expression.kind) {
    case "lookup":
      return lookUp(expression.table, first);
    case "level":
      return findLevel(expression.table, first);
    case "not":
      return first.low < first.high ? PERHAPS : first.low === 1 ? FALSE : TRUE;
    case "defined":
      if (Number.isFinite(first.high - first.low)) return TRUE;
      return first.value === undefined ? PERHAPS : FALSE;
    case "if":
      if (first.low < first.high) return hull(estimate(operands[1], row), estimate(operands[2], row));
      return estimate(operands[first.low === 1 ? 1 : 2], row);
    case "<":
    case "<=":
    case "==":
      return compare(expression.kind, first, estimate(operands[1], row));
    default:
      return calculate(expression.kind, first, operands.length > 1 ? estimate(operands[1], row) : FALSE);
  }
}
