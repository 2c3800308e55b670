import { distinctOf } from "@fair/quantile/internal";

/** Rows in classes that are numbered from 0. */
export interface Partition {
  readonly codes: Int32Array;
  readonly size: number;
}

/** One class for each code below `most`, in the order in which they occur. */
function renumber(keys: Int32Array, most: number): Partition {
  const [codes, known] = [new Int32Array(keys.length), new Int32Array(most)];
  let size = 0;
  for (let row = 0; row < codes.length; row++) {
    known[keys[row]] ||= ++size;
    codes[row] = known[keys[row]] - 1;
  }
  return { codes, size };
}

/** One class for each distinct value of a column, or of some of its rows, NaN included. */
export function partitionBy(column: { readonly values: Float64Array }, rows?: Int32Array): Partition {
  const { values, codes } = distinctOf(column, rows);
  return renumber(codes, values.length);
}

/** Up to this many pairs of classes for each row, a table of all pairs is quicker than sorting those that occur. */
const PAIRS_PER_ROW = 16;

export function cross(first: Partition, second: Partition): Partition {
  const keys = new Float64Array(first.codes.length);
  for (let row = 0; row < keys.length; row++) keys[row] = first.codes[row] * second.size + second.codes[row];
  const pairs = first.size * second.size;
  return pairs <= PAIRS_PER_ROW * keys.length ? renumber(new Int32Array(keys), pairs) : partitionBy({ values: keys });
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
