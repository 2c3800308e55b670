// The one forest that all strata share, and the way down it.
import { type Binned, type Binning, sizeOf } from "../binning.js";
import { FOLDS } from "../sample.js";

/** A split's test holds its threshold in this many low bits, and the index of its parent above them. */
export const THRESHOLD_BITS = 8;

export interface Trees {
  /** Each tree's first node. Trees come in pairs, each grown on the folds that the other has not seen. */
  readonly roots: Int32Array;
  /**
   * Two numbers a node. A split has its test, and where its left child is, which the right child follows. A row goes
   * left if its position is at most the threshold. A leaf has the bitwise complement of its number, and 0.
   */
  readonly nodes: Int32Array;
  /** For each tree and each unordered parent, the position of each code. A number's code is its position. */
  readonly positions: Uint8Array;
}

/** Halves of the folds, a bit for each, of which no two are much alike. */
const HALVES = [0x0f, 0x33, 0x55, 0x69, 0x3c, 0x5a, 0x66, 0x17, 0x2b, 0x4d, 0x71, 0x1e, 0x2d, 0x4b, 0x78, 0x47];

/** The folds that a tree is grown on, a bit for each. */
export function seenFolds(tree: number): number {
  return HALVES[(tree >> 1) % HALVES.length] ^ (tree & 1 ? (1 << FOLDS) - 1 : 0);
}

/** Where each parent's codes start among a tree's positions, or -1 for a number. Last, how many a tree has. */
export function positionOffsets(binnings: readonly Binning[]): Int32Array {
  const offsets = new Int32Array(binnings.length + 1).fill(-1);
  let total = 0;
  for (const [j, binning] of binnings.entries()) {
    if ("knots" in binning) continue;
    offsets[j] = total;
    total += sizeOf(binning);
  }
  offsets[binnings.length] = total;
  return offsets;
}

/** Puts the rows from `from` to `to` whose position is at most `threshold` first, and returns where the others start. */
function split(rows: Int32Array, from: number, to: number, codes: Int32Array, threshold: number): number {
  let middle = from;
  for (let i = from; i < to; i++) {
    const row = rows[i];
    rows[i] = rows[middle];
    rows[middle] = row;
    middle += (codes[row] - threshold - 1) >>> 31;
  }
  return middle;
}

/** The same where positions are looked up, from `offset` on. */
function splitLevels(
  rows: Int32Array,
  from: number,
  to: number,
  codes: Int32Array,
  threshold: number,
  positions: Uint8Array,
  offset: number,
): number {
  let middle = from;
  for (let i = from; i < to; i++) {
    const row = rows[i];
    rows[i] = rows[middle];
    rows[middle] = row;
    middle += (positions[offset + codes[row]] - threshold - 1) >>> 31;
  }
  return middle;
}

/**
 * Each row's leaf in every tree or, given its fold, in those that have not seen it. Rows go down a tree together,
 * since one row's steps must wait for each other, and different rows' need not.
 */
export function findLeaves(
  { roots, nodes, positions }: Trees,
  offsets: Int32Array,
  parents: readonly Binned[],
  count: number,
  folds?: Int32Array,
): Int32Array {
  const shift = folds ? 1 : 0;
  const used = roots.length >> shift;
  const leaves = new Int32Array(count * used);
  const width = offsets[parents.length];
  const rows = new Int32Array(count);
  const waiting: number[] = [];
  for (let tree = 0; tree < roots.length; tree++) {
    let to = 0;
    for (let row = 0; row < count; row++) if (!folds || !((seenFolds(tree) >> folds[row]) & 1)) rows[to++] = row;
    for (let at = roots[tree], from = 0; ; ) {
      const test = nodes[at];
      if (test >= 0) {
        const j = test >> THRESHOLD_BITS;
        const { codes } = parents[j];
        const middle =
          offsets[j] < 0
            ? split(rows, from, to, codes, test & 255)
            : splitLevels(rows, from, to, codes, test & 255, positions, tree * width + offsets[j]);
        at = nodes[at + 1];
        if (middle === from) at += 2;
        else if (middle < to) {
          waiting.push(at + 2, to);
          to = middle;
        }
        continue;
      }
      for (; from < to; from++) leaves[rows[from] * used + (tree >> shift)] = ~test;
      if (waiting.length === 0) break;
      to = waiting.pop() as number;
      at = waiting.pop() as number;
    }
  }
  return leaves;
}
