/** How many of the ascending values are below `value`. */
export function countBelow(ascending: Float64Array, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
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
