import { countBelow } from "@fair/core/internal";

/** Quantiles of a long column are judged from this many of its values. */
const MOST_SORTED = 4096;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** The distinct values that are not missing, ascending, or undefined when there are more than `most`. */
export function fewDistinct(values: Float64Array, most: number): Float64Array | undefined {
  const found = new Float64Array(most + 1).fill(Number.POSITIVE_INFINITY);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const at = countBelow(found, value, count);
    if (found[at] === value || Number.isNaN(value)) continue;
    if (count === most) return undefined;
    found.copyWithin(at + 1, at, count++)[at] = value;
  }
  return found.subarray(0, count);
}

/** Some of the values that are not missing, ascending, from the least of all to the greatest. */
export function sortedSample(values: Float64Array): Float64Array {
  const present = values.includes(Number.NaN) ? values.filter((value) => !Number.isNaN(value)) : values;
  if (present.length <= MOST_SORTED) return present.toSorted();
  const some = new Float64Array(MOST_SORTED);
  // Steps of the golden ratio fall in with no pattern in the order of the rows.
  for (let i = 0; i < some.length; i++) some[i] = present[Math.floor(((i * 0.6180339887498949) % 1) * present.length)];
  some.sort();
  for (let i = 0; i < present.length; i++) {
    if (present[i] < some[0]) some[0] = present[i];
    if (present[i] > some[MOST_SORTED - 1]) some[MOST_SORTED - 1] = present[i];
  }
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
