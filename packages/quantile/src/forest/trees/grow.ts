import { createRandom, deriveSeed } from "@fair/core";
import { FOLDS, sequence } from "../sample.js";
import { POSITIONS } from "./bins.js";
import { binMeans, classScores } from "./responses.js";
import { CELL, Splitter } from "./split.js";
import { LEAF, type Plantation, type Tree } from "./tree.js";

/** Nodes above this depth are split even without evidence, since an interaction may show only further down. */
const FORCED_DEPTH = 2;

/** Consecutive trees take consecutive parts of one shuffle of the folds, so each fold is left out equally often. */
function foldsSeen({ seed, foldsPerTree }: Plantation, index: number): number {
  const perShuffle = Math.floor(FOLDS / foldsPerTree);
  const random = createRandom(deriveSeed(seed, "folds", Math.floor(index / perShuffle)));
  const keys = Array.from({ length: FOLDS }, () => random.uniform());
  const shuffled = sequence(FOLDS).sort((a, b) => keys[a] - keys[b]);
  const from = (index % perShuffle) * foldsPerTree;
  return shuffled.subarray(from, from + foldsPerTree).reduce((seen, fold) => seen | (1 << fold), 0);
}

/** The rows of the given folds, root after root, and where each root's rows end. */
function drawRows({ rootRows, folds }: Plantation, seen: number): { rows: Int32Array; ends: number[] } {
  const rows = new Int32Array(folds.length + 1);
  let count = 0;
  const ends = rootRows.map((candidates) => {
    for (let i = 0; i < candidates.length; i++) {
      rows[count] = candidates[i];
      count += (seen >> folds[candidates[i]]) & 1;
    }
    return count;
  });
  return { rows: rows.subarray(0, count), ends };
}

/** Lines a nominal parent's levels up by their mean score, so that it splits like a number. */
function lineUp(means: Float64Array): Uint8Array {
  const positions = new Uint8Array(means.length);
  const squeeze = Math.min(1, POSITIONS / means.length);
  const levels = Array.from(means.keys()).sort((a, b) => means[a] - means[b]);
  for (let rank = 0; rank < levels.length; rank++) positions[levels[rank]] = rank * squeeze;
  return positions;
}

function placeRows({ bins, binnings }: Plantation, rows: Int32Array, lines: (Uint8Array | undefined)[]): Uint8Array {
  const width = binnings.length;
  const positions = new Uint8Array(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    const from = rows[i] * width;
    for (let j = 0; j < width; j++) {
      const line = lines[j];
      positions[i * width + j] = line ? line[bins[from + j]] : bins[from + j];
    }
  }
  return positions;
}

function scoreRows({ weights, classes }: Plantation, rows: Int32Array, [first, second]: Float64Array[]): Float64Array {
  const cells = new Float64Array(rows.length * CELL);
  for (let i = 0; i < rows.length; i++) {
    const weight = weights[rows[i]];
    cells[i * CELL] = weight;
    cells[i * CELL + 1] = weight * first[classes[rows[i]]];
    cells[i * CELL + 2] = weight * second[classes[rows[i]]];
  }
  return cells;
}

/** Splits breadth first. `leaves` holds each leaf's range of the splitter's order. */
function growNodes(
  splitter: Splitter,
  ends: number[],
  maxDepth: number,
): Pick<Tree, "parents" | "thresholds" | "children"> & { leaves: number[] } {
  const queue = ends.flatMap((end, root) => [ends[root - 1] ?? 0, end, 0]);
  const parents: number[] = [];
  const thresholds: number[] = [];
  const children: number[] = [];
  const leaves: number[] = [];
  for (let at = 0; at < queue.length; at += 3) {
    const start = queue[at];
    const end = queue[at + 1];
    const depth = queue[at + 2];
    const splits = depth < maxDepth && splitter.find(start, end, depth < FORCED_DEPTH);
    parents.push(splits ? splitter.parent : LEAF);
    thresholds.push(splits ? splitter.threshold : 0);
    children.push(splits ? queue.length / 3 : leaves.length / 2);
    if (splits) {
      const middle = splitter.partition(start, end);
      queue.push(start, middle, depth + 1, middle, end, depth + 1);
    } else leaves.push(start, end);
  }
  return {
    parents: new Int32Array(parents),
    thresholds: new Uint8Array(thresholds),
    children: new Int32Array(children),
    leaves,
  };
}

/** Reduces each leaf to the shares of the classes in it, so that prediction never visits a training row. */
function summarizeLeaves(
  plantation: Plantation,
  rows: Int32Array,
  order: Int32Array,
  leaves: number[],
): Pick<Tree, "starts" | "classes" | "shares"> {
  const starts = new Int32Array(leaves.length / 2 + 1);
  const classes = new Uint16Array(rows.length);
  const shares = new Float32Array(rows.length);
  const totals = new Float64Array(plantation.classCount);
  let count = 0;
  for (let leaf = 0; leaf < starts.length - 1; leaf++) {
    let weight = 0;
    for (let i = leaves[2 * leaf]; i < leaves[2 * leaf + 1]; i++) {
      const row = rows[order[i]];
      const found = plantation.classes[row];
      if (totals[found] === 0) classes[count++] = found;
      totals[found] += plantation.weights[row];
      weight += plantation.weights[row];
    }
    for (let entry = starts[leaf]; entry < count; entry++) {
      shares[entry] = totals[classes[entry]] / weight;
      totals[classes[entry]] = 0;
    }
    starts[leaf + 1] = count;
  }
  return { starts, classes: classes.slice(0, count), shares: shares.slice(0, count) };
}

/** Grows the tree with this index, which depends on no other tree. */
export function growTree(plantation: Plantation, index: number): Tree {
  const random = createRandom(deriveSeed(plantation.seed, "tree", index));
  const seen = foldsSeen(plantation, index);
  const { rows, ends } = drawRows(plantation, seen);
  const scores = classScores(plantation, rows, random);
  const lines = plantation.binnings.map(({ cuts }, parent) =>
    cuts ? undefined : lineUp(binMeans(plantation, rows, parent, scores[0])),
  );
  const cells = scoreRows(plantation, rows, scores);
  const splitter = new Splitter(plantation, placeRows(plantation, rows, lines), cells, random);
  const { leaves, ...nodes } = growNodes(splitter, ends, plantation.maxDepth);
  const positions = Uint8Array.from(lines.flatMap((line) => (line ? Array.from(line) : [])));
  return { seen, positions, ...nodes, ...summarizeLeaves(plantation, rows, splitter.order, leaves) };
}
