// The one forest that all strata share, and the way down it.
import { byKernels, runKernel } from "../../kernels/kernels.js";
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

/** Rows as the trees read them. With `folds`, a row has leaves only in the trees that have not seen its own. */
export interface Riders {
  readonly count: number;
  readonly parents: readonly Binned[];
  readonly folds?: Int32Array;
}

function descend(
  { roots, nodes, positions }: Trees,
  offsets: Int32Array,
  { parents, folds }: Riders,
  rows: Int32Array,
  leaves: Int32Array,
): void {
  const shift = folds ? 1 : 0;
  const codes = new Int32Array(parents.length);
  for (const row of rows) {
    for (let j = 0; j < codes.length; j++) codes[j] = parents[j].codes[row];
    for (let tree = 0; tree < roots.length; tree++) {
      if (folds && (seenFolds(tree) >> folds[row]) & 1) continue;
      let at = roots[tree];
      for (let test = nodes[at]; test >= 0; test = nodes[at]) {
        const j = test >> THRESHOLD_BITS;
        const position = offsets[j] < 0 ? codes[j] : positions[tree * offsets[codes.length] + offsets[j] + codes[j]];
        at = nodes[at + 1] + ((((test & 255) - position) >> 31) & 2);
      }
      leaves[(row * roots.length + tree) >> shift] = ~nodes[at];
    }
  }
}

function markUnlike(differences: Int32Array, own: Int32Array, other: Int32Array): void {
  if (own === other) return;
  for (let row = 0; row < own.length; row++) differences[row] |= own[row] ^ other[row];
}

/** The rows whose codes or folds are not those at the same place among `others`. */
function rowsUnlike({ count, parents, folds }: Riders, others: Riders | undefined): Int32Array {
  const differences = new Int32Array(count).fill(Number(!others));
  for (let j = 0; others && j < parents.length; j++) markUnlike(differences, parents[j].codes, others.parents[j].codes);
  if (folds && others?.folds) markUnlike(differences, folds, others.folds);
  let found = 0;
  for (let row = 0; row < count; row++) if (differences[row] !== 0) differences[found++] = row;
  return differences.slice(0, found);
}

/** Twins are asked about right after their people, and in the same order. Those whose parents have not moved keep these leaves. */
let last: { readonly trees: Trees; readonly riders: Riders; readonly leaves: Int32Array } | undefined;

/** Finds each row's leaves, row after row. */
export function leafFinder(trees: Trees, binnings: readonly Binning[]): (riders: Riders) => Int32Array {
  const offsets = positionOffsets(binnings);
  const seen = trees.roots.map((_, tree) => seenFolds(tree));
  return (riders) => {
    const { count, parents, folds } = riders;
    const known =
      last?.trees === trees && last.riders.count === count && !last.riders.folds === !folds ? last : undefined;
    const wanted = rowsUnlike(riders, known?.riders);
    const leaves = known?.leaves.slice() ?? new Int32Array((count * seen.length) >> (folds ? 1 : 0));
    const found = byKernels(wanted.length, trees.nodes.byteLength, () =>
      runKernel("findLeaves", {
        leaves,
        rows: [Int32Array, count],
        spare: [Int32Array, count],
        waiting: [Int32Array, 2 * count],
        wanted,
        folds: folds ?? [],
        codes: parents.map(({ codes }) => codes),
        roots: trees.roots,
        nodes: trees.nodes,
        positions: trees.positions,
        offsets,
        seen,
      }),
    );
    if (found) leaves.set(found.leaves);
    else descend(trees, offsets, riders, wanted, leaves);
    last = { trees, riders, leaves };
    return leaves;
  };
}
