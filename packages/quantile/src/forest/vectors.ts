// Loops over typed arrays. Each is a function of its own, so that it is compiled once and soon.

export function sequence(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function scaled(values: Float64Array, factor: number): Float64Array {
  const multiples = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) multiples[i] = values[i] * factor;
  return multiples;
}

export function plus(a: Float64Array, b: Float64Array): Float64Array {
  const sums = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) sums[i] = a[i] + b[i];
  return sums;
}

export function minus(a: Float64Array, b: Float64Array): Float64Array {
  const differences = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) differences[i] = a[i] - b[i];
  return differences;
}

export function times(a: Float64Array, b: Float64Array): Float64Array {
  const products = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) products[i] = a[i] * b[i];
  return products;
}

/** Turns counts into running totals. */
export function accumulate(counts: Int32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}

/** Each key's count, one place after its own. */
function countKeys(keys: Int32Array, keyCount: number): Int32Array {
  const counts = new Int32Array(keyCount + 1);
  for (let row = 0; row < keys.length; row++) counts[keys[row] + 1]++;
  return counts;
}

function dealRows(keys: Int32Array, next: Int32Array): Int32Array {
  const order = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) order[next[keys[row]]++] = row;
  return order;
}

/** The rows in order of their keys, which are below `keyCount`, and where each key starts and the last one ends. */
export function sortByKey(keys: Int32Array, keyCount: number): { order: Int32Array; starts: Int32Array } {
  const starts = countKeys(keys, keyCount);
  accumulate(starts);
  return { order: dealRows(keys, starts.slice()), starts };
}
