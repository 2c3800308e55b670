/** Rows in classes that are numbered from 0. */
export interface Partition {
  readonly codes: Int32Array;
  readonly size: number;
}

/** One class for each distinct key, NaN included, in the order in which they occur. */
export function partitionBy(keys: ArrayLike<number>): Partition {
  const seen = new Map<number, number>();
  const codes = new Int32Array(keys.length);
  for (let row = 0; row < codes.length; row++) {
    const code = seen.get(keys[row]);
    codes[row] = code ?? seen.size;
    if (code === undefined) seen.set(keys[row], seen.size);
  }
  return { codes, size: seen.size };
}

export function cross(first: Partition, second: Partition): Partition {
  const keys = new Float64Array(first.codes.length);
  for (let row = 0; row < keys.length; row++) keys[row] = first.codes[row] * second.size + second.codes[row];
  return partitionBy(keys);
}

/** Each class's sum of the values, each times its factor if there are any. */
export function sumBy({ codes, size }: Partition, values: Float64Array, factors?: Float64Array): Float64Array {
  const sums = new Float64Array(size);
  if (factors) for (let row = 0; row < codes.length; row++) sums[codes[row]] += values[row] * factors[row];
  else for (let row = 0; row < codes.length; row++) sums[codes[row]] += values[row];
  return sums;
}

export function sizesOf(partition: Partition): Float64Array {
  return sumBy(partition, new Float64Array(partition.codes.length).fill(1));
}

/** The rows of each class that have a weight. */
export function rowsBy({ codes, size }: Partition, weights: Float64Array): number[][] {
  const rows = Array.from({ length: size }, (): number[] => []);
  for (let row = 0; row < codes.length; row++) if (weights[row] !== 0) rows[codes[row]].push(row);
  return rows;
}
