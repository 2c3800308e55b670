// The precision to which a column is recorded. A twin with more digits than anyone has shows who was moved.
import { digitsBeforePoint, powerOfTen } from "@fair/core/internal";

/** Evenly spaced values. `step` and `origin` are whole numbers of 10^-decimals, so that no binary fraction creeps in. */
export interface Grid {
  readonly decimals: number;
  readonly step: number;
  readonly origin: number;
  /** Set when large values are rounded further, to this many significant digits. */
  readonly digits?: number;
}

export const WHOLE_NUMBERS: Grid = { decimals: 0, step: 1, origin: 0 };
/** The largest power of ten that a double holds exactly. */
export const MOST_DECIMALS = 22;

/** With more digits than this, a value is taken as computed, not as rounded. */
const MOST_DIGITS = 12;
/** A few values typed with an extra digit do not make the whole column finer. */
const STRAY_SHARE = 0.01;
/** Among this many distinct values, a pattern in the last digits is no accident. */
export const FEWEST_FOR_PATTERN = 20;
/** What sums such as 0.1 + 0.2 are off by, relative to their size. */
const BINARY_ERROR = 1e-15;
/** The multiples of a power of ten that people round to, coarsest first. */
const ROUND_STEPS = [5, 2.5, 2, 1];

/** The value at a whole place on the grid. */
export function valueAt({ decimals, step, origin }: Grid, place: number): number {
  return (origin + step * place) / powerOfTen(decimals) + 0;
}

/** Where a value lies, counted in steps: a whole number if it is on the grid. */
export function placeOf({ decimals, step, origin }: Grid, value: number): number {
  const place = (value * powerOfTen(decimals) - origin) / step;
  const whole = Math.round(place);
  return Math.abs(place - whole) <= BINARY_ERROR * Math.abs(whole) ? whole : place;
}

/** The grid in force around a value, which is coarser where significant digits run out. */
function gridNear(grid: Grid, value: number): Grid {
  const { decimals, digits } = grid;
  if (digits === undefined) return grid;
  const step = powerOfTen(Math.max(0, digitsBeforePoint(value * powerOfTen(decimals)) - digits));
  return step > grid.step ? { decimals, step, origin: 0 } : grid;
}

/** The distance between neighbouring values around a value. */
export function stepNear(grid: Grid, value: number): number {
  return gridNear(grid, value).step / powerOfTen(grid.decimals);
}

/** A value on the grid: the nearest, or the one that `round` chooses. */
export function snap(grid: Grid, value: number, round: (place: number) => number = Math.round): number {
  const near = gridNear(grid, value);
  const place = placeOf(near, value);
  return Math.abs(place * near.step) > Number.MAX_SAFE_INTEGER ? value : valueAt(near, round(place));
}

/** Also true of a grid's value that went through a 32-bit float, as in many Parquet files. */
export function isOnGrid(grid: Grid, value: number): boolean {
  const nearest = snap(grid, value);
  return Math.abs(nearest - value) <= BINARY_ERROR * Math.abs(value) || Math.fround(nearest) === value;
}

function covers(grid: Grid, distinct: Float64Array): boolean {
  let spare = Math.floor(STRAY_SHARE * distinct.length);
  for (let i = 0; i < distinct.length; i++) if (!isOnGrid(grid, distinct[i]) && spare-- <= 0) return false;
  return true;
}

function commonDivisor(first: number, second: number): number {
  return second === 0 ? first : commonDivisor(second, first % second);
}

/** The coarsest round step that covers the values, in units of the last decimal. */
function roundStep(decimals: number, distinct: Float64Array, width: number): number {
  for (let power = 10 ** (digitsBeforePoint(width) - 1); power >= 1; power /= 10) {
    const steps = ROUND_STEPS.map((multiple) => multiple * power).filter(Number.isInteger);
    const step = steps.find((step) => covers({ decimals, step, origin: 0 }, distinct));
    if (step) return step;
  }
  return 1;
}

function withDigits(grid: Grid, distinct: Float64Array): Grid {
  if (grid.origin !== 0 || !Number.isInteger(Math.log10(grid.step))) return grid;
  for (let digits = 1; digits <= MOST_DIGITS; digits++) {
    const limited = { ...grid, digits };
    if (!covers(limited, distinct)) continue;
    const coarser = distinct.filter((value) => gridNear(limited, value).step > grid.step);
    return coarser.length >= Math.max(FEWEST_FOR_PATTERN, 2 * STRAY_SHARE * distinct.length) ? limited : grid;
  }
  return grid;
}

/** The grid of ascending distinct values, if they have one. */
export function findGrid(distinct: Float64Array): Grid | undefined {
  const typical = Math.abs(distinct[distinct.length >> 1]) || Math.abs(distinct[0] || distinct[distinct.length - 1]);
  let decimals = 0;
  while (!covers({ ...WHOLE_NUMBERS, decimals }, distinct)) {
    if (++decimals > MOST_DECIMALS || typical * powerOfTen(decimals) >= 10 ** MOST_DIGITS) return undefined;
  }
  const finest = { ...WHOLE_NUMBERS, decimals };
  const width = (distinct[distinct.length - 1] - distinct[0]) * powerOfTen(decimals);
  const largest = Math.max(-distinct[0], distinct[distinct.length - 1]) * powerOfTen(decimals);
  if (distinct.length < 3 || largest > Number.MAX_SAFE_INTEGER) return finest;
  const round = { ...finest, step: roundStep(decimals, distinct, width) };
  const units = distinct
    .filter((value) => isOnGrid(round, value))
    .map((value) => Math.round(value * powerOfTen(decimals)));
  const step = units.reduce((divisor, unit) => commonDivisor(unit - units[0], divisor), 0) || round.step;
  return withDigits({ decimals, step, origin: ((units[0] % step) + step) % step }, distinct);
}
