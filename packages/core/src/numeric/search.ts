/** The first whole number from `low` and below `high` that passes, or else `high`. All later ones must pass too. */
export function firstWhere(low: number, high: number, passes: (index: number) => boolean): number {
  let first = low;
  for (let end = high; first < end; ) {
    const middle = (first + end) >>> 1;
    if (passes(middle)) end = middle;
    else first = middle + 1;
  }
  return first;
}

/** How many of the first `length` ascending values are below `value`. Hot loops call it, so it has no branch to mispredict. */
export function countBelow(ascending: ArrayLike<number>, value: number, length: number = ascending.length): number {
  let low = 0;
  for (let size = length; size > 0; size >>= 1) {
    low += (size - (size >> 1)) * Number(ascending[low + (size >> 1)] < value);
  }
  return low;
}

/** How many of the ascending values are at most `value`. */
export function countAtMost(ascending: ArrayLike<number>, value: number): number {
  return firstWhere(0, ascending.length, (index) => !(ascending[index] <= value));
}
