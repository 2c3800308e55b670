/** How many of the first `length` ascending values are below `value`. The search has no branch to mispredict. */
export function countBelow(ascending: Float64Array, value: number, length: number = ascending.length): number {
  let low = 0;
  for (let size = length; size > 0; size >>= 1) {
    low += (size - (size >> 1)) * Number(ascending[low + (size >> 1)] < value);
  }
  return low;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** The broken line through the points (from, to), continued straight beyond both ends. `from` must increase. */
export function interpolate(from: Float64Array, to: Float64Array, value: number): number {
  const right = clamp(countBelow(from, value), 1, from.length - 1);
  const share = (value - from[right - 1]) / (from[right] - from[right - 1]);
  return to[right - 1] + share * (to[right] - to[right - 1]);
}

/** The values that are not missing, in ascending order. */
export function sortPresent(values: Float64Array): Float64Array {
  const sorted = values.toSorted();
  let end = sorted.length;
  while (end > 0 && Number.isNaN(sorted[end - 1])) end--;
  return sorted.subarray(0, end);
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

/** The quantiles that part the values into `count` equal shares, judged from `mostSorted` of them. */
export function sampleQuantiles(values: Float64Array, count: number, mostSorted: number): Float64Array {
  const some = new Float64Array(Math.min(mostSorted, values.length));
  // Steps of the golden ratio fall in with no pattern in the order of the rows.
  for (let i = 0; i < some.length; i++) {
    some[i] = values[some.length < values.length ? Math.floor(((i * 0.6180339887498949) % 1) * values.length) : i];
  }
  some.sort();
  return Float64Array.from({ length: count - 1 }, (_, i) => some[Math.floor(((i + 1) * some.length) / count)]);
}

/** Cuts for at most `count` bins, each the largest value of its bin. Few values get a bin each, and many equal shares. */
export function cutPoints(values: Float64Array, count: number, mostSorted: number): Float64Array {
  const distinct = fewDistinct(values, count);
  if (distinct) return distinct.slice(0, -1);
  const present = values.some(Number.isNaN) ? values.filter((value) => !Number.isNaN(value)) : values;
  const spaced = sampleQuantiles(present, count, mostSorted);
  return spaced.filter((cut, i) => cut !== spaced[i + 1]);
}
