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

export function hasSeen(tree: number, fold: number): boolean {
  return ((HALVES[(tree >> 1) % HALVES.length] >> fold) & 1) !== (tree & 1) && fold < FOLDS;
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

/** Each row's leaf in every tree or, given its fold, in those that have not seen it. */
export function findLeaves(
  { roots, nodes, positions }: Trees,
  offsets: Int32Array,
  parents: readonly Binned[],
  count: number,
  folds?: Int32Array,
): Int32Array {
  const used = folds ? roots.length >> 1 : roots.length;
  const leaves = new Int32Array(count * used);
  const width = offsets[parents.length];
  const own = new Int32Array(parents.length);
  for (let row = 0; row < count; row++) {
    for (let j = 0; j < own.length; j++) own[j] = parents[j].codes[row];
    for (let k = 0; k < used; k++) {
      const tree = folds ? 2 * k + Number(hasSeen(2 * k, folds[row])) : k;
      let at = roots[tree];
      for (let test = nodes[at]; test >= 0; test = nodes[at]) {
        const j = test >> THRESHOLD_BITS;
        const position = offsets[j] < 0 ? own[j] : positions[tree * width + offsets[j] + own[j]];
        at = nodes[at + 1] + ((((test & 255) - position) >>> 31) << 1);
      }
      leaves[row * used + k] = ~nodes[at];
    }
  }
  return leaves;
}

/** For each of `count` rows, the mean of its leaves' values. */
export function meanOver(leaves: Int32Array, count: number, values: ArrayLike<number>): Float64Array {
  const used = (leaves.length / count) | 0;
  const means = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    let total = 0;
    for (let at = row * used; at < (row + 1) * used; at++) total += values[leaves[at]];
    means[row] = total / used;
  }
  return means;
}
