import { countBelow } from "@fair/core/internal";
import { sortNumbers } from "../kernels/sort.js";

/** Quantiles of a long column are judged from this many of its values. */
const MOST_SORTED = 4096;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Counts, ages and level codes lie below this, and repeat so much that each is worth working out only once. */
export const SMALL_WHOLES = 128;

export function isSmallWhole(value: number): boolean {
  return (value & (SMALL_WHOLES - 1)) === value;
}

/** The distinct values that are not missing, ascending, or undefined when there are more than `most`. */
export function fewDistinct(values: Float64Array, most: number): Float64Array | undefined {
  const found = new Float64Array(most + 1).fill(Number.POSITIVE_INFINITY);
  const isKnown = new Int32Array(SMALL_WHOLES);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (isSmallWhole(value) && isKnown[value | 0]++ > 0) continue;
    const at = countBelow(found, value, count);
    if (found[at] === value || Number.isNaN(value)) continue;
    if (count === most) return undefined;
    found.copyWithin(at + 1, at, count++)[at] = value;
  }
  return found.subarray(0, count);
}

export function hasMissing(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) return true;
  return false;
}

function spacedSample(values: Float64Array): Float64Array {
  const some = new Float64Array(MOST_SORTED);
  for (let i = 0; i < some.length; i++) {
    // Steps of the golden ratio fall in with no pattern in the order of the rows.
    const turns = i * 0.6180339887498949;
    some[i] = values[Math.floor((turns - Math.floor(turns)) * values.length)];
  }
  return some;
}

function stretchEnds(sorted: Float64Array, values: Float64Array): void {
  const last = sorted.length - 1;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < sorted[0]) sorted[0] = values[i];
    if (values[i] > sorted[last]) sorted[last] = values[i];
  }
}

/** Some of the values that are not missing, ascending, from the least of all to the greatest. */
export function sortedSample(values: Float64Array): Float64Array {
  const present = hasMissing(values) ? values.filter((value) => !Number.isNaN(value)) : values;
  if (present.length <= MOST_SORTED) return sortNumbers(present);
  const some = sortNumbers(spacedSample(present));
  stretchEnds(some, present);
  return some;
}

/** Cuts for at most `count` bins, each the largest value of its bin. Few values get a bin each, and many equal shares. */
export function cutPoints(values: Float64Array, count: number): Float64Array {
  const distinct = fewDistinct(values, count);
  if (distinct) return distinct.slice(0, -1);
  const sorted = sortedSample(values);
  const spaced = Float64Array.from(
    { length: count - 1 },
    (_, i) => sorted[Math.floor(((i + 1) * sorted.length) / count)],
  );
  return spaced.filter((cut, i) => cut !== spaced[i + 1]);
}

/** A value that this share of the rows have may stand apart from its neighbors, as zero income does. */
const SPIKE_SHARE = 0.1;

/** The commonest of the ascending values, if it is common enough to be a spike. */
export function spikeOf(sorted: Float64Array): number | undefined {
  let [spike, longest] = [0, 1];
  for (let i = 0; i + longest < sorted.length; i++) {
    for (; sorted[i + longest] === sorted[i]; longest++) spike = sorted[i];
  }
  return longest > Math.max(1, SPIKE_SHARE * sorted.length) ? spike : undefined;
}
