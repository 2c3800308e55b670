import { isIncreasing, isTyped, isWholeBetween } from "../../../saved-state.js";
import { MOST_TREES } from "../../options.js";
import { FOLDS } from "../sample.js";
import { POSITIONS } from "../trees/bins.js";
import { type Binning, type Ensemble, THRESHOLD_BITS, type Tree, WHOLE_LEAF } from "../trees/tree.js";
import { areAll } from "./numbers.js";

function isBinning({ cuts, size, missing }: Binning): boolean {
  if (!isWholeBetween(size, 1, 2 ** 31) || !isWholeBetween(missing, 0, size - 1)) return false;
  if (cuts === undefined) return true;
  return (isTyped(cuts, "Float64Array", 0) || isIncreasing(cuts)) && cuts.length < size && size <= POSITIONS;
}

/** A leaf's shares are rounded, each by at most a half. Only a root without rows is empty. */
function isLeaf(entries: Int32Array, start: number, end: number, classCount: number): boolean {
  if (end < start || end > entries.length || end - start > classCount) return false;
  let total = 0;
  for (let at = start; at < end; at++) {
    if (entries[at] >>> 16 >= classCount) return false;
    total += entries[at] & WHOLE_LEAF;
  }
  return start === end || Math.abs(total - WHOLE_LEAF) <= end - start;
}

/** Children come after their parent, so that every descent ends. */
function hasSoundNodes({ nodes, entries }: Tree, width: number, classCount: number): boolean {
  let leafStart = 0;
  for (let at = 0; at < nodes.length; at += 2) {
    const next = nodes[at + 1];
    if (nodes[at] >= 0) {
      if (nodes[at] >> THRESHOLD_BITS >= width || 2 * next <= at || 2 * next + 4 > nodes.length) return false;
    } else {
      if (~nodes[at] !== leafStart || !isLeaf(entries, leafStart, next, classCount)) return false;
      leafStart = next;
    }
  }
  return leafStart === entries.length;
}

/** Whether this is an ensemble over `width` parents, with that many roots and classes. */
export function isEnsemble(ensemble: Ensemble | undefined, width: number, roots: number, classCount: number): boolean {
  if (ensemble?.roots !== roots) return false;
  const { binnings, trees } = ensemble;
  if (!areAll(binnings, isBinning) || binnings.length !== width) return false;
  const levelCount = binnings.reduce((total, { cuts, size }) => total + (cuts ? 0 : size), 0);
  const isTree = (tree: Tree): boolean =>
    isWholeBetween(tree.seen, 0, (1 << FOLDS) - 1) &&
    isTyped(tree.positions, "Uint8Array", levelCount) &&
    isTyped(tree.nodes, "Int32Array") &&
    isTyped(tree.entries, "Int32Array") &&
    tree.nodes.length % 2 === 0 &&
    tree.nodes.length >= 2 * roots &&
    hasSoundNodes(tree, width, classCount);
  return areAll(trees, isTree) && isWholeBetween(trees.length, 1, MOST_TREES);
}
