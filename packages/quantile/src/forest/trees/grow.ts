// Grows the forest on what a simpler model leaves unexplained.
import { deriveSeed } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { layOut, runKernel } from "../../kernels/kernels.js";
import type { Parent } from "../parents.js";
import type { Problem } from "../problem.js";
import { FOLDS, type Sample } from "../sample.js";
import { sum } from "../vectors.js";
import { hasSeen, positionOffsets, type Trees } from "./trees.js";

/** Three numbers for each row, which a tree is to tell apart. A pair of trees shares them. */
export type Scores = readonly [Float64Array, Float64Array, Float64Array];

export interface Grown {
  readonly trees: Trees;
  /** The rows that each leaf was grown on, from `starts[leaf]` on. */
  readonly members: Int32Array;
  readonly starts: Int32Array;
  /** For each row, its leaves in the half of the trees that have not seen it. */
  readonly unseen: Int32Array;
}

/** More trees bring no better twins. With half as many, twins are easier to detect, and move more when one row leaves. */
const TREES = 32;
const LEAF_SIZE = 5;
const MAX_DEPTH = 64;
/** Without a smooth model, trees must find even weak effects themselves. */
const PLAIN_GAIN = 3;
/** A level's mean score is shrunk as if this many ordinary rows had joined it. */
const LEVEL_PRIOR = 5;
/** Levels are put at this many positions. */
const MOST_POSITIONS = 64;
/** The kernel's room for each parent. */
const HISTOGRAM_BYTES = 272 * 17;

/** Lines a parent's levels up by their mean score, so that a tree can split them like a number. */
function placeLevels(
  { codes, size }: Parent,
  rows: Int32Array,
  cells: Float32Array,
  score: number,
  places: Uint8Array,
): void {
  const [masses, totals] = [new Float64Array(size), new Float64Array(size)];
  for (let i = 0; i < rows.length; i++) {
    masses[codes[rows[i]]] += cells[4 * rows[i]];
    totals[codes[rows[i]]] += cells[4 * rows[i] + 1 + score];
  }
  const mean = sum(totals) / sum(masses) || 0;
  let [low, high] = [0, 0];
  for (let code = 0; code < size; code++) {
    totals[code] = code === 0 ? 0 : (totals[code] - mean * masses[code]) / (masses[code] + LEVEL_PRIOR);
    low = Math.min(low, totals[code]);
    high = Math.max(high, totals[code]);
  }
  for (let code = 0; code < size; code++)
    places[code] = Math.round(((MOST_POSITIONS - 1) * (totals[code] - low)) / (high - low || 1));
}

function writePositions(positions: Uint8Array, width: number, j: number, codes: Int32Array, places?: Uint8Array): void {
  if (places) for (let row = 0; row < codes.length; row++) positions[row * width + j] = places[codes[row]];
  else for (let row = 0; row < codes.length; row++) positions[row * width + j] = codes[row];
}

function writeCells(cells: Float32Array, squares: Float32Array, weights: Float64Array, [a, b, c]: Scores): void {
  for (let row = 0; row < weights.length; row++) {
    const weight = weights[row];
    cells[4 * row] = weight;
    cells[4 * row + 1] = weight * a[row];
    cells[4 * row + 2] = weight * b[row];
    cells[4 * row + 3] = weight * c[row];
    squares[row] = weight * (a[row] * a[row] + b[row] * b[row] + c[row] * c[row]);
  }
}

/** Lists the rows that a tree sees and then the others, and returns the number of the first. */
function dealRows(order: Int32Array, { starts }: Sample, tree: number): number {
  let filled = 0;
  const list = (isSeen: boolean): number => {
    for (let fold = 0; fold < FOLDS; fold++) {
      if (hasSeen(tree, fold) !== isSeen) continue;
      for (let row = starts[fold]; row < starts[fold + 1]; row++) order[filled++] = row;
    }
    return filled;
  };
  const seen = list(true);
  list(false);
  return seen;
}

/** The trees so far. */
class Harvest {
  readonly roots: number[] = [];
  readonly nodes: number[] = [];
  readonly starts: number[] = [0];
  readonly members: Int32Array;
  readonly unseen: Int32Array;
  readonly #pairs: number;

  constructor(rows: number, pairs: number) {
    this.members = new Int32Array(rows * pairs);
    this.unseen = new Int32Array(rows * pairs);
    this.#pairs = pairs;
  }

  /** Takes a tree as the kernel leaves it. */
  add(grown: Int32Array, order: Int32Array): void {
    const { nodes, starts, members, unseen } = this;
    const [root, pair, pairs] = [nodes.length, this.roots.length >> 1, this.#pairs];
    this.roots.push(root);
    for (let at = 0; at < grown.length; at += 4) {
      if (grown[at] < 0) {
        nodes.push(~grown[at], root + 2 * grown[at + 1]);
        continue;
      }
      const leaf = starts.length - 1;
      let filled = starts[leaf];
      for (let i = grown[at]; i < grown[at + 1]; i++) members[filled++] = order[i];
      for (let i = grown[at + 2]; i < grown[at + 3]; i++) unseen[order[i] * pairs + pair] = leaf;
      nodes.push(~leaf, 0);
      starts.push(filled);
    }
  }
}

/** A split must gain `leastGain` variances of a score. */
export async function growTrees(
  { sample, parents, settings }: Problem,
  leastGain: number,
  scoresOf: (seed: number) => Scores,
): Promise<Grown> {
  const { count, weights } = sample;
  const width = parents.length;
  const { trees = TREES, leafSize = LEAF_SIZE, maxDepth = MAX_DEPTH, smooth } = settings;
  const drawn = Math.min(width, settings.featuresPerSplit ?? Math.max(2, Math.ceil(width / 2)));
  // A little less, since the kernel sums floats.
  const leafWeight = ((leafSize - 0.01) * sum(weights)) / count;
  const limits = [drawn, leafWeight, smooth === false ? PLAIN_GAIN : leastGain, Math.min(maxDepth, count)];
  const pairs = Math.ceil(trees / 2);
  const offsets = positionOffsets(parents.map(({ binning }) => binning));
  const places = new Uint8Array(2 * pairs * offsets[width]);
  const harvest = new Harvest(count, pairs);
  const bins = new Uint8Array(count * width);
  for (const [j, { codes }] of parents.entries()) if (offsets[j] < 0) writePositions(bins, width, j, codes);
  for (let pair = 0; pair < pairs; pair++) {
    await checkpoint(settings.signal);
    const seed = deriveSeed(settings.seed, "trees", pair);
    const scores = scoresOf(seed);
    const { nodes, cells, squares, keys, positions, order, spare, sizes, candidates, work } = layOut({
      cells: [Float32Array, 4 * count],
      squares: [Float32Array, count],
      keys: [Int32Array, count],
      positions: [Uint8Array, count * width],
      order: [Int32Array, count],
      spare: [Int32Array, count],
      sizes: [Int32Array, width],
      candidates: [Int32Array, width],
      work: [Uint8Array, width * HISTOGRAM_BYTES],
      nodes: [Int32Array, 8 * count + 4],
    });
    writeCells(cells, squares, weights, scores);
    keys.set(sample.keys);
    positions.set(bins);
    sizes.set(parents.map(({ size }, j) => (offsets[j] < 0 ? size : MOST_POSITIONS)));
    for (const tree of [2 * pair, 2 * pair + 1]) {
      const seen = dealRows(order, sample, tree);
      for (const [j, parent] of parents.entries()) {
        if (offsets[j] < 0) continue;
        const own = places.subarray(tree * offsets[width] + offsets[j]);
        placeLevels(parent, order.subarray(0, seen), cells, tree % (smooth === false ? 1 : scores.length), own);
        writePositions(positions, width, j, parent.codes, own);
      }
      nodes.set([0, seen, seen, count]);
      const arrays = [nodes, cells, squares, keys, positions, order, spare];
      const size = runKernel("growNodes", ...arrays, width, sizes, candidates, work, ...limits, seed + tree);
      harvest.add(nodes.subarray(0, 4 * size), order);
    }
  }
  const { roots, nodes, starts, members, unseen } = harvest;
  const all = { roots: Int32Array.from(roots), nodes: Int32Array.from(nodes), positions: places };
  return { trees: all, members, starts: Int32Array.from(starts), unseen };
}

/** Each leaf's weighted mean, shrunk towards 0 by the weight `prior`. */
export function leafMeans(
  { members, starts }: Grown,
  values: Float64Array,
  weights: Float64Array,
  prior: number,
): Float64Array {
  const means = new Float64Array(starts.length - 1);
  for (let leaf = 0; leaf < means.length; leaf++) {
    let mass = prior;
    let total = 0;
    for (let i = starts[leaf]; i < starts[leaf + 1]; i++) {
      mass += weights[members[i]];
      total += weights[members[i]] * values[members[i]];
    }
    means[leaf] = total / mass;
  }
  return means;
}
