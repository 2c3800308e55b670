import type { HistogramReader } from "../histogram/reader.js";
import { recallAll } from "../recall.js";
import type { Rows } from "../sample.js";
import { layOutSlots, type Slots, slotRows } from "./bins.js";
import { type Ensemble, THRESHOLD_BITS, type Tree, WHOLE_LEAF } from "./tree.js";

/** How many trees' worth of the stratum's overall shares each answer gets, so that no class is ever impossible. */
const PRIOR_TREES = 0.05;
const PRIOR_WEIGHT = PRIOR_TREES * WHOLE_LEAF;

/** Kept between calls, since laying out takes longer than answering for one row. */
const layouts = /* @__PURE__ */ new WeakMap<Ensemble["binnings"], Slots>();

/** A batch of rows on its way through one tree after another. */
class Descent {
  readonly #rows: Rows;
  readonly #roots: Int32Array;
  readonly #width: number;
  readonly #slots: Int32Array;
  readonly #positions: Uint8Array;
  /** Per row: where its node is in the tree's `nodes`. */
  readonly #places: Int32Array;
  /** The rows that have not reached a leaf. */
  readonly #moving: Int32Array;

  constructor({ binnings, roots }: Ensemble, rows: Rows) {
    const layout = layouts.get(binnings) ?? layOutSlots(binnings);
    layouts.set(binnings, layout);
    this.#rows = rows;
    this.#roots = roots === 1 ? new Int32Array(rows.count) : rows.strata;
    this.#width = binnings.length;
    this.#slots = slotRows(binnings, layout.starts, rows);
    this.#positions = layout.positions;
    this.#places = new Int32Array(rows.count);
    this.#moving = new Int32Array(rows.count);
  }

  /** Puts the rows at their roots, and returns how many have a split ahead in a tree that has not seen their fold. */
  start({ seen, nodes, positions }: Tree): number {
    const { count, folds } = this.#rows;
    const roots = this.#roots;
    const places = this.#places;
    const moving = this.#moving;
    this.#positions.set(positions);
    let left = 0;
    for (let row = 0; row < count; row++) {
      const place = 2 * roots[row];
      places[row] = place;
      moving[left] = row;
      left += ~((seen >> folds[row]) | (nodes[place] >> 31)) & 1;
    }
    return left;
  }

  /** Moves every row down one level, without a branch: the processor can overlap rows, but not one row's levels. */
  step({ nodes }: Tree, count: number): number {
    const slots = this.#slots;
    const positions = this.#positions;
    const places = this.#places;
    const moving = this.#moving;
    const width = this.#width;
    const bits = THRESHOLD_BITS;
    const mask = (1 << bits) - 1;
    let left = 0;
    for (let i = 0; i < count; i++) {
      const row = moving[i];
      const place = places[row];
      const test = nodes[place];
      const position = positions[slots[row * width + (test >> bits)]];
      const next = (nodes[place + 1] - (((test & mask) - position) >> 31)) << 1;
      places[row] = next;
      moving[left] = row;
      left += 1 + (nodes[next] >> 31);
    }
    return left;
  }

  /** Writes each row's range of entries, `stride` apart. It is empty when the tree has seen the row's fold. */
  finish({ seen, nodes }: Tree, ranges: Int32Array, from: number, stride: number): void {
    const { count, folds } = this.#rows;
    const places = this.#places;
    for (let row = 0, at = from; row < count; row++, at += stride) {
      const unseen = ((seen >> folds[row]) & 1) - 1;
      ranges[at] = ~nodes[places[row]] & unseen;
      ranges[at + 1] = nodes[places[row] + 1] & unseen;
    }
  }
}

/** For each row and tree, where the entries of the row's leaf start and end. */
function findLeaves(ensemble: Ensemble, rows: Rows): Int32Array {
  const { trees } = ensemble;
  const ranges = new Int32Array(2 * trees.length * rows.count);
  const descent = new Descent(ensemble, rows);
  for (let index = 0; index < trees.length; index++) {
    for (let left = descent.start(trees[index]); left > 0; ) left = descent.step(trees[index], left);
    descent.finish(trees[index], ranges, 2 * index, 2 * trees.length);
  }
  return ranges;
}

function addLeaves(trees: readonly Tree[], ranges: Int32Array, row: number, sums: Int32Array): number {
  let total = 0;
  for (let index = 0, range = 2 * trees.length * row; index < trees.length; index++, range += 2) {
    const { entries } = trees[index];
    for (let at = ranges[range], end = ranges[range + 1]; at < end; at++) {
      const entry = entries[at];
      // The sums cannot overflow, and saying so spares a check.
      sums[entry >>> 16] = (sums[entry >>> 16] + (entry & 0xffff)) | 0;
      total = (total + (entry & 0xffff)) | 0;
    }
  }
  return total;
}

/** Empties `sums` into shares, with the prior that starts at `from`. */
function writeShares(sums: Int32Array, total: number, priors: Float64Array, from: number, shares: Float64Array): void {
  const scale = 1 / (PRIOR_WEIGHT + total);
  for (let c = 0; c < shares.length; c++) {
    shares[c] = (sums[c] + PRIOR_WEIGHT * priors[from + c]) * scale;
    sums[c] = 0;
  }
}

/** Class probabilities from the trees that never saw the row's fold. `priors` holds each stratum's shares. */
export function readTrees(ensemble: Ensemble, rows: Rows, priors: Float64Array, size: number): HistogramReader {
  const ranges = findLeaves(ensemble, rows);
  const sums = new Int32Array(size);
  return (row, histogram) =>
    writeShares(sums, addLeaves(ensemble.trees, ranges, row, sums), priors, rows.strata[row] * size, histogram);
}

/** The same, row after row, for the rows that a fit is judged on, which repeat. It cannot be used within `recall`. */
export function recallShares(ensemble: Ensemble, rows: Rows, priors: Float64Array, size: number): Float64Array {
  return recallAll(ensemble, size, (_, batch) => readTrees(ensemble, batch, priors, size), rows);
}

/** `recallShares` as a reader. */
export function recallTrees(ensemble: Ensemble, rows: Rows, priors: Float64Array, size: number): HistogramReader {
  const all = recallShares(ensemble, rows, priors, size);
  return (row, histogram) => histogram.set(all.subarray(row * size, (row + 1) * size));
}
