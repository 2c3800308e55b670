// Weighted sums over rows, for least squares.
import { List } from "./list";

function addLanes(at: usize, first: v128, second: v128): void {
  const both: v128 = f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
  v128.store(at, f64x2.add(v128.load(at), both));
}

/** Adds the products of `weighted` with four columns, `step` bytes apart, to four sums. */
function addFourProducts(sums: usize, weighted: usize, columns: usize, step: usize, bytes: usize): void {
  let first: v128 = f64x2.splat(0);
  let second: v128 = first;
  let third: v128 = first;
  let fourth: v128 = first;
  for (let at: usize = 0, other: usize = columns; at < bytes; at += 16, other += 16) {
    const own: v128 = v128.load(weighted + at);
    first = f64x2.add(first, f64x2.mul(own, v128.load(other)));
    second = f64x2.add(second, f64x2.mul(own, v128.load(other + step)));
    third = f64x2.add(third, f64x2.mul(own, v128.load(other + 2 * step)));
    fourth = f64x2.add(fourth, f64x2.mul(own, v128.load(other + 3 * step)));
  }
  addLanes(sums, first, second);
  addLanes(sums + 16, third, fourth);
}

/**
 * Adds to the lower triangle of `sums`, and to a little of the upper one. There are `size` columns, a multiple of 4.
 * `weighted` is room for an even `block` of rows, and two more.
 */
export function addProducts(
  sums: List<f64>,
  weighted: List<f64>,
  columns: List<f64>,
  weights: List<f64>,
  size: i32,
  block: i32,
): void {
  const count: i32 = weights.length;
  // Rows are read in twos, and one after the last must not count.
  columns[columns.length] = 0;
  for (let from: i32 = 0; from < count; from += block) {
    const rows: i32 = min(block, count - from);
    for (let a: i32 = 0; a < size; a++) {
      for (let i: i32 = 0; i < rows; i += 2) {
        const values: v128 = v128.load(columns.address(a * count + from + i));
        v128.store(weighted.address(i), f64x2.mul(v128.load(weights.address(from + i)), values));
      }
      weighted[rows] = 0;
      for (let b: i32 = 0; b <= a; b += 4) {
        const four: usize = columns.address(b * count + from);
        addFourProducts(sums.address(a * size + b), weighted.address(0), four, 8 * count, 8 * rows);
      }
    }
  }
}

function addPair(at: usize, pair: v128): void {
  v128.store(at, f64x2.add(v128.load(at), pair));
}

/**
 * For each list of codes, sums the weights and the weighted residuals by code. Its sums are the pairs from its offset
 * on. Even and odd rows are summed apart, since additions to one sum must wait for each other.
 */
export function sumByCodes(
  sums: List<f64>,
  oddSums: List<f64>,
  offsets: List<i32>,
  codes: List<i32>,
  weights: List<f64>,
  residuals: List<f64>,
): void {
  const count: i32 = weights.length;
  for (let j: i32 = 0; j + 1 < offsets.length; j++) {
    const own: List<i32> = codes.from(j * count);
    const even: List<f64> = sums.from(offsets[j]);
    const odd: List<f64> = oddSums.from(offsets[j]);
    for (let row: i32 = 0; row < count; row += 2) {
      const masses: v128 = v128.load(weights.address(row));
      const pulls: v128 = f64x2.mul(masses, v128.load(residuals.address(row)));
      addPair(even.address(2 * own[row]), f64x2.shuffle(masses, pulls, 0, 2));
      if (row + 1 < count) addPair(odd.address(2 * own[row + 1]), f64x2.shuffle(masses, pulls, 1, 3));
    }
  }
  for (let at: i32 = 0; at < sums.length; at++) sums[at] += oddSums[at];
}
