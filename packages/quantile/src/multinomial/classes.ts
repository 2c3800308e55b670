// A target with many values has too few rows of each to fit. Such values share a class, and split its probability as
// they split its rows: adjacent values of a number, or the rare levels of a category.
import { countAtMost } from "@fair/core/internal";

/** The target's values, and the class of the model that each belongs to. */
export interface Classes {
  /** The values or level codes that occurred in training, in increasing order. */
  readonly values: Float64Array;
  /** Each value's class. */
  readonly classOf: Int32Array;
  /** Each value's share of its class. */
  readonly shareOfClass: Float64Array;
  /** The number of classes. */
  readonly count: number;
}

/** Up to this many values each have a class of their own. */
const FEW_VALUES = 30;
const RARE_LEVEL_ROWS = 10;
const NUMBER_CLASSES = 16;
/** A number with more values than this is rounded down to as many of its quantiles. */
const MOST_NUMBERS = 1000;

function distinctValues(y: Float64Array, hasLevels: boolean): Float64Array {
  const values = Float64Array.from(new Set(y)).sort();
  if (hasLevels || values.length <= MOST_NUMBERS) return values;
  const sorted = y.toSorted();
  return Float64Array.from(
    new Set(Array.from({ length: MOST_NUMBERS }, (_, k) => sorted[Math.floor((k * y.length) / MOST_NUMBERS)])),
  );
}

/** The classes, and each row's. The weights have a mean of 1. */
export function findClasses(
  y: Float64Array,
  weights: Float64Array,
  hasLevels: boolean,
): { classes: Classes; rowClasses: Int32Array } {
  const values = distinctValues(y, hasLevels);
  const places = Int32Array.from(y, (value) => countAtMost(values, value) - 1);
  const rows = new Int32Array(values.length);
  const totals = new Float64Array(values.length);
  places.forEach((place, row) => {
    rows[place]++;
    totals[place] += weights[row];
  });
  let rowsBelow = 0;
  const keys = rows.map((count, place) => {
    rowsBelow += count;
    if (values.length <= FEW_VALUES) return place;
    if (hasLevels) return count < RARE_LEVEL_ROWS ? -1 : place;
    return Math.floor((NUMBER_CLASSES * (rowsBelow - count / 2)) / y.length);
  });
  const numbers = new Map([...new Set(keys)].map((key, number) => [key, number]));
  const classOf = keys.map((key) => numbers.get(key) as number);
  const classTotals = new Float64Array(numbers.size);
  for (const [place, total] of totals.entries()) classTotals[classOf[place]] += total;
  const shareOfClass = totals.map((total, place) => total / classTotals[classOf[place]]);
  return {
    classes: { values, classOf, shareOfClass, count: numbers.size },
    rowClasses: places.map((place) => classOf[place]),
  };
}
