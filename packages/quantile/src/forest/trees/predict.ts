import type { Rows } from "../sample.js";
import { binRows } from "./bins.js";
import { type Ensemble, LEAF, type Tree } from "./tree.js";

/** Where each nominal parent's levels start in a tree's positions; -1 for the other parents. */
function lineStarts({ binnings }: Ensemble): Int32Array {
  let next = 0;
  return Int32Array.from(binnings, ({ cuts, size }) => {
    if (cuts) return -1;
    next += size;
    return next - size;
  });
}

function addTree(
  tree: Tree,
  rows: Rows,
  bins: Int32Array,
  lines: Int32Array,
  pooled: boolean,
  sums: Float64Array,
): void {
  const { seen, positions, parents, thresholds, children, starts, classes, shares } = tree;
  const { count, folds, strata } = rows;
  const classCount = (sums.length / count) | 0;
  for (let row = 0; row < count; row++) {
    if ((seen >> folds[row]) & 1) continue;
    const from = row * lines.length;
    let node = pooled ? 0 : strata[row];
    for (let parent = parents[node]; parent !== LEAF; parent = parents[node]) {
      const bin = bins[from + parent];
      const position = lines[parent] < 0 ? bin : positions[lines[parent] + bin];
      node = children[node] + ((thresholds[node] - position) >>> 31);
    }
    const leaf = children[node];
    const to = row * classCount;
    for (let entry = starts[leaf], end = starts[leaf + 1]; entry < end; entry++) {
      sums[to + classes[entry]] += shares[entry];
    }
  }
}

/** For each row and class, the sum of its shares in the row's leaves, over the trees that never saw the row's fold. */
function sumLeaves(ensemble: Ensemble, rows: Rows, classCount: number): Float64Array {
  const sums = new Float64Array(rows.count * classCount);
  const bins = binRows(ensemble.binnings, rows);
  const lines = lineStarts(ensemble);
  for (const tree of ensemble.trees) addTree(tree, rows, bins, lines, ensemble.roots === 1, sums);
  return sums;
}

/** How many trees' worth of the stratum's overall shares each answer gets, so that no class is ever impossible. */
const PRIOR_TREES = 0.05;

/** Each row's class probabilities. `priors` holds each stratum's overall shares. */
export function treeHistograms(ensemble: Ensemble, rows: Rows, priors: Float64Array, size: number): Float64Array {
  const sums = sumLeaves(ensemble, rows, size);
  for (let i = 0; i < rows.count; i++) {
    const from = rows.strata[i] * size;
    let total = 0;
    for (let c = 0; c < size; c++) {
      sums[i * size + c] += PRIOR_TREES * priors[from + c];
      total += sums[i * size + c];
    }
    const scale = 1 / total;
    for (let c = 0; c < size; c++) sums[i * size + c] *= scale;
  }
  return sums;
}
