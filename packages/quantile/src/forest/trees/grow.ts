// Grows the forest on what a simpler model leaves unexplained.
import { deriveSeed } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { runKernel } from "../../kernels/kernels.js";
import type { Parent } from "../parents.js";
import type { Problem } from "../problem.js";
import { sum } from "../vectors.js";
import { positionOffsets, seenFolds, type Trees } from "./trees.js";

/** A number for each row, times a factor. */
export interface Score {
  readonly values: Float64Array;
  readonly factor: number;
}

/** What a tree is to tell apart. A pair of trees shares them. */
type Scores = readonly [Score, Score, Score];

export interface Grown {
  readonly trees: Trees;
  /** For each tree, all rows in the order of its leaves. */
  readonly rows: readonly Int32Array[];
  /** Four places among all those for each leaf: where the rows that it was grown on start and end, and the others. */
  readonly ranges: Int32Array;
}

/** More trees bring no better twins. With half as many, twins are easier to detect, and move more when one row leaves. */
const TREES = 32;
const LEAF_SIZE = 5;
const MAX_DEPTH = 64;
/** Without a smooth model, trees must find even weak effects themselves. */
const PLAIN_GAIN = 3;
/** A histogram has this many bins, and the kernel this many bytes for each. */
const HISTOGRAM = { bins: 256, bytes: 272 * 17 };

/** Each row's codes side by side. Those too large for a histogram mean nothing here. */
function binsOf(parents: readonly Parent[], count: number): Uint8Array {
  const width = parents.length;
  const bins = new Uint8Array(count * width);
  for (let j = 0; j < width; j++) {
    const { codes } = parents[j];
    for (let row = 0; row < count; row++) bins[row * width + j] = codes[row];
  }
  return bins;
}

function writeCells(cells: Float32Array, squares: Float32Array, weights: Float64Array, [a, b, c]: Scores): void {
  for (let row = 0; row < weights.length; row++) {
    const weight = weights[row];
    const first = a.factor * a.values[row];
    const second = b.factor * b.values[row];
    const third = c.factor * c.values[row];
    cells[4 * row] = weight;
    cells[4 * row + 1] = weight * first;
    cells[4 * row + 2] = weight * second;
    cells[4 * row + 3] = weight * third;
    squares[row] = weight * (first * first + second * second + third * third);
  }
}

/** Adds a tree as the kernel leaves it, whose rows start at `first` among those of all trees. */
function addTree(grown: Int32Array, first: number, nodes: number[], ranges: number[]): void {
  for (let at = 0, root = nodes.length; at < grown.length; at += 4) {
    if (grown[at] < 0) nodes.push(~grown[at], root + 2 * grown[at + 1]);
    else {
      nodes.push(~(ranges.length / 4), 0);
      ranges.push(first + grown[at], first + grown[at + 1], first + grown[at + 2], first + grown[at + 3]);
    }
  }
}

/** A split must gain `leastGain` variances of a score. */
export async function growTrees(
  { sample, parents, settings }: Problem,
  leastGain: number,
  scoresOf: (seed: number) => Scores,
): Promise<Grown> {
  const { count, weights, keys, starts } = sample;
  const [width, total] = [parents.length, sum(weights)];
  const { trees = TREES, leafSize = LEAF_SIZE, maxDepth = MAX_DEPTH, smooth } = settings;
  const offsets = positionOffsets(parents.map(({ binning }) => binning));
  const sizes = Int32Array.from(parents, ({ size }) => size);
  const wide = Int32Array.from(parents.keys()).filter((j) => sizes[j] > HISTOGRAM.bins);
  const [cells, squares, bins] = [new Float32Array(4 * count), new Float32Array(count), binsOf(parents, count)];
  const roots = new Int32Array(2 * Math.ceil(trees / 2));
  const positions = new Uint8Array(roots.length * offsets[width]);
  const [nodes, ranges, rows]: [number[], number[], Int32Array[]] = [[], [], []];
  for (let tree = 0; tree < roots.length; tree++) {
    const seed = deriveSeed(settings.seed, "trees", tree >> 1);
    if (tree % 2 === 0) {
      await checkpoint(settings.signal);
      writeCells(cells, squares, weights, scoresOf(seed));
    }
    const grown = runKernel("growTree", {
      nodes: [Int32Array, 8 * count + 4, "unset"],
      order: [Int32Array, count, "unset"],
      places: [Uint8Array, offsets[width]],
      spare: [Int32Array, count, "unset"],
      candidates: [Int32Array, width],
      work: [Uint8Array, (width + 1) * HISTOGRAM.bytes],
      levelSums: [Float32Array, wide.length && 4 * Math.max(...sizes)],
      cells,
      squares,
      keys,
      bins,
      wide,
      wideCodes: Array.from(wide, (j) => parents[j].codes),
      sizes,
      offsets,
      starts,
      seenFolds: seenFolds(tree),
      levelScore: smooth === false ? 0 : tree % 3,
      drawn: Math.min(width, settings.featuresPerSplit ?? Math.max(2, Math.ceil(width / 2))),
      // A little less, since the kernel sums floats.
      leafWeight: ((leafSize - 0.01) * total) / count,
      leastGain: smooth === false ? PLAIN_GAIN : leastGain,
      maxDepth: Math.min(maxDepth, count),
      seed: seed + tree,
    });
    roots[tree] = nodes.length;
    addTree(grown.nodes.subarray(0, 4 * grown.returned), tree * count, nodes, ranges);
    positions.set(grown.places, tree * offsets[width]);
    rows.push(grown.order.slice());
  }
  return { trees: { roots, nodes: new Int32Array(nodes), positions }, rows, ranges: new Int32Array(ranges) };
}
