export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The largest of some numbers, or 0. */
export function largest(values: ArrayLike<number>): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}

export function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += first[i] * second[i];
  return total;
}

export function sumSquares(weights: Float64Array, values: Float64Array): number {
  let total = 0;
  for (let row = 0; row < values.length; row++) total += weights[row] * values[row] * values[row];
  return total;
}

/** Adds `factor` times `added` to `values`. */
export function addScaled(values: Float64Array, factor: number, added: ArrayLike<number>): void {
  for (let i = 0; i < values.length; i++) values[i] += factor * added[i];
}

/** Each column's dot product with the values. Four at a time, since one sum's additions must wait for each other. */
export function dotColumns(columns: readonly Float64Array[], values: Float64Array): Float64Array {
  const products = new Float64Array(columns.length + 3);
  for (let j = 0; j < columns.length; j += 4) {
    const [a, b = a, c = a, d = a] = columns.slice(j, j + 4);
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      first += a[i] * value;
      second += b[i] * value;
      third += c[i] * value;
      fourth += d[i] * value;
    }
    products.set([first, second, third, fourth], j);
  }
  return products.subarray(0, columns.length);
}

/** Takes each column, times its factor, from the values. */
export function subtractColumns(values: Float64Array, factors: Float64Array, columns: readonly Float64Array[]): void {
  for (let j = 0; j < columns.length; j += 4) {
    const [a, b = a, c = a, d = a] = columns.slice(j, j + 4);
    const [p, q = 0, r = 0, s = 0] = factors.subarray(j, j + 4);
    for (let i = 0; i < values.length; i++) values[i] = values[i] - p * a[i] - q * b[i] - r * c[i] - s * d[i];
  }
}

/** Every 30 MB or so of new arrays cost a full collection, so whatever runs often gives an array to write `products` into. */
export function times(
  first: Float64Array,
  second: ArrayLike<number>,
  products: Float64Array = new Float64Array(first.length),
): Float64Array {
  for (let i = 0; i < products.length; i++) products[i] = first[i] * second[i];
  return products;
}

/** The sum of `values` for each code below `size`, over the rows from `from` to `to`. */
export function sumByCode(
  codes: Int32Array,
  size: number,
  values: Float64Array,
  from: number = 0,
  to: number = values.length,
): Float64Array {
  const sums = new Float64Array(size);
  for (let row = from; row < to; row++) sums[codes[row]] += values[row];
  return sums;
}

export function clamp(value: number, least: number, most: number): number {
  if (value < least) return least;
  // biome-ignore lint/complexity/useMathMinMax: Math.min must check for NaN and for −0, which hot loops pay for.
  return value > most ? most : value;
}

/** The same for products of two numbers. */
export function sumProductsByCode(
  codes: Int32Array,
  size: number,
  first: Float64Array,
  second: Float64Array,
): Float64Array {
  const sums = new Float64Array(size);
  for (let row = 0; row < codes.length; row++) sums[codes[row]] += first[row] * second[row];
  return sums;
}

/** Adds to each row the number that belongs to its code, times `factor`. */
export function addByCode(values: Float64Array, codes: Int32Array, added: Float64Array, factor: number = 1): void {
  for (let row = 0; row < values.length; row++) values[row] += factor * added[codes[row]];
}

export function scaled(values: Float64Array, factor: number): Float64Array {
  const products = new Float64Array(values.length);
  addScaled(products, factor, values);
  return products;
}

export function isZero(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] !== 0) return false;
  return true;
}
