// The way down the trees and the sums of the leaves, for a block of rows. Both are in whole numbers, and so give exactly
// what the plain code in `src/forest/trees` does.
import { List } from "./list";
import { split } from "./split";

/**
 * Writes the leaves of the `wanted` rows, in every tree or, if `folds` are given, in those that have not seen theirs.
 * Rows go down a tree together, since one row's steps must wait for each other, and different rows' need not. The
 * arguments from `rows` to `waiting` are room to work in.
 */
export function findLeaves(
  leaves: List<i32>,
  rows: List<i32>,
  spare: usize,
  waiting: List<i32>,
  wanted: List<i32>,
  folds: List<i32>,
  codes: List<i32>,
  roots: List<i32>,
  nodes: List<i32>,
  positions: List<u8>,
  offsets: List<i32>,
  seenFolds: List<i32>,
): void {
  const count: i32 = rows.length;
  const shift: i32 = i32(folds.length > 0);
  const used: i32 = roots.length >> shift;
  for (let tree: i32 = 0; tree < roots.length; tree++) {
    const places: List<u8> = positions.from(tree * offsets[offsets.length - 1]);
    let to: i32 = 0;
    for (let i: i32 = 0, end: i32 = wanted.length; i < end; i++) {
      rows[to] = wanted[i];
      to += shift ? 1 & ~(seenFolds[tree] >> folds[wanted[i]]) : 1;
    }
    for (let at: i32 = roots[tree], from: i32 = 0, depth: i32 = 0; ; ) {
      const test: i32 = nodes[at];
      if (test >= 0) {
        const offset: i32 = offsets[test >> 8];
        const own: usize = offset < 0 ? 0 : places.address(offset);
        const middle: i32 = split<i32>(rows, from, to, codes.from((test >> 8) * count), 1, own, test & 255, spare);
        at = nodes[at + 1];
        if (middle === from) at += 2;
        else if (middle < to) {
          waiting[depth++] = at + 2;
          waiting[depth++] = to;
          to = middle;
        }
        continue;
      }
      for (; from < to; from++) leaves[rows[from] * used + (tree >> shift)] = ~test;
      if (depth === 0) break;
      to = waiting[--depth];
      at = waiting[--depth];
    }
  }
}

/** Sums each row's leaves, from the table of its stratum or the one table of all. A leaf takes `stride` units, a multiple of 4. */
export function sumLeaves(
  sums: List<i32>,
  leaves: List<i32>,
  strata: List<i32>,
  tables: List<u16>,
  stratumStep: i32,
  stride: i32,
): void {
  const used: i32 = leaves.length / strata.length;
  for (let row: i32 = 0, count: i32 = strata.length; row < count; row++) {
    for (let cell: i32 = 0; cell < stride; cell += 4) {
      const table: List<u16> = tables.from(strata[row] * stratumStep + cell);
      let sum: v128 = i32x4.splat(0);
      for (let at: i32 = row * used, end: i32 = at + used; at < end; at++) {
        sum = i32x4.add(sum, v128.load16x4_u(table.address(leaves[at] * stride)));
      }
      v128.store(sums.address(row * stride + cell), sum);
    }
  }
}
