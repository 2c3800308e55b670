// A function of the parents as one flat array: each parent's table in turn, an intercept, and a slope for each product.
import { addPicked, addTable, type Binned, type Binning, sizeOf } from "../binning.js";
import { addScaled, isZero, times } from "../vectors.js";

/** Two parents, each with a table of a line. Their product is a term. */
export interface Product {
  readonly parents: readonly [number, number];
  readonly lines: readonly [Float64Array, Float64Array];
}

/** Where each parent's table starts, and last where the intercept is. */
export function tableOffsets(binnings: readonly Binning[]): Int32Array {
  const offsets = new Int32Array(binnings.length + 1);
  for (const [j, binning] of binnings.entries()) offsets[j + 1] = offsets[j] + 2 * sizeOf(binning);
  return offsets;
}

/** The parents whose tables hold anything. */
export function usedParents(flat: Float64Array, offsets: Int32Array): number[] {
  return [...offsets.keys()].slice(0, -1).filter((j) => !isZero(flat.subarray(offsets[j], offsets[j + 1])));
}

export function productValues({ parents: [a, b], lines }: Product, parents: readonly Binned[]): Float64Array {
  const [first, second] = [new Float64Array(parents[a].codes.length), new Float64Array(parents[a].codes.length)];
  addTable(first, parents[a], lines[0]);
  addTable(second, parents[b], lines[1]);
  return times(first, second);
}

/** Some rows, as an additive function reads them. */
export interface Reading {
  readonly parents: readonly Binned[];
  readonly offsets: Int32Array;
  readonly products: readonly Float64Array[];
}

/** Adds a function's values to the rows' sums. */
export function addFunction(
  sums: Float64Array,
  flat: Float64Array,
  used: readonly number[],
  { parents, offsets, products }: Reading,
): void {
  for (let k = 0; k < used.length; k++) addTable(sums, parents[used[k]], flat, offsets[used[k]]);
  const last = offsets[parents.length];
  addConstant(sums, flat[last]);
  for (let k = 0; last + 1 + k < flat.length; k++) addScaled(sums, flat[last + 1 + k], products[k]);
}

function addConstant(sums: Float64Array, constant: number): void {
  for (let row = 0; row < sums.length; row++) sums[row] += constant;
}

/** The same where each row picks one of several functions. */
export function addFunctions(
  sums: Float64Array,
  flats: readonly Float64Array[],
  picks: Int32Array,
  { parents, offsets, products }: Reading,
): void {
  for (let j = 0; j < parents.length; j++) addPicked(sums, parents[j], flats, picks, offsets[j]);
  const last = offsets[parents.length];
  for (let row = 0; row < sums.length; row++) {
    const flat = flats[picks[row]];
    sums[row] += flat[last];
    for (let k = 0; k < products.length; k++) sums[row] += flat[last + 1 + k] * products[k][row];
  }
}
