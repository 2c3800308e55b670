import type { Random } from "@fair/core";
import { sequence } from "../sample.js";
import { POSITIONS } from "./bins.js";
import type { Plantation } from "./tree.js";

/** A row holds its weight, two weighted scores and their weighted squares. A histogram cell sums the first three. */
const CELL = 4;
/** In a large node, this many rows find a split that is clear, in variances of the node, as well as all would. */
const ENOUGH_ROWS = 400;
const CLEAR_GAIN = 16;

/** The rows' positions, row after row. */
function placeRows({ slots, binnings }: Plantation, rows: Int32Array, table: Uint8Array, positions: Uint8Array): void {
  const width = binnings.length;
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let at = rows[i] * width, end = at + width; at < end; at++) positions[to++] = table[slots[at]];
  }
}

function scoreRows(
  { weights, classes }: Plantation,
  rows: Int32Array,
  scores: Float64Array[],
  cells: Float64Array,
): void {
  const [firstScores, secondScores] = scores;
  for (let i = 0; i < rows.length; i++) {
    const weight = weights[rows[i]];
    const first = firstScores[classes[rows[i]]];
    const second = secondScores[classes[rows[i]]];
    cells[i * CELL] = weight;
    cells[i * CELL + 1] = weight * first;
    cells[i * CELL + 2] = weight * second;
    cells[i * CELL + 3] = weight * (first * first + second * second);
  }
}

/** Finds and makes the splits of one tree after another, in the same memory. A node is a range of `order`. */
export class Splitter {
  /** Indices into the tree's sample, arranged node by node. */
  readonly order: Int32Array;
  parent = 0;
  threshold = 0;
  #gain = 0;
  #weight = 0;
  #first = 0;
  #second = 0;
  readonly #plantation: Plantation;
  readonly #positions: Uint8Array;
  readonly #cells: Float64Array;
  #random!: Random;
  readonly #sizes: Int32Array;
  #candidates!: Int32Array;
  readonly #histograms: Float64Array;
  readonly #spare: Int32Array;

  constructor(plantation: Plantation) {
    const { binnings } = plantation;
    const capacity = plantation.classes.length;
    this.#plantation = plantation;
    this.#positions = new Uint8Array(capacity * binnings.length);
    this.#cells = new Float64Array(capacity * CELL);
    this.#sizes = Int32Array.from(binnings, ({ size }) => Math.min(size, POSITIONS));
    this.#histograms = new Float64Array(binnings.length * POSITIONS * CELL);
    this.order = new Int32Array(capacity);
    this.#spare = new Int32Array(capacity);
  }

  /** Starts a tree on these rows, with its table of positions and its scores of the classes. */
  start(rows: Int32Array, table: Uint8Array, scores: Float64Array[], random: Random): void {
    placeRows(this.#plantation, rows, table, this.#positions);
    scoreRows(this.#plantation, rows, scores, this.#cells);
    for (let i = 0; i < rows.length; i++) this.order[i] = i;
    this.#random = random;
    this.#candidates = sequence(this.#sizes.length);
  }

  /** Looks for a split, and leaves it in `parent` and `threshold`. A forced split need not be significant. */
  find(start: number, end: number, forced: boolean): boolean {
    const stride = Math.floor((end - start) / ENOUGH_ROWS);
    return (
      (stride > 1 && this.#search(start, end, stride, CLEAR_GAIN)) ||
      this.#search(start, end, 1, forced ? 1e-6 : this.#plantation.leastGain)
    );
  }

  /** Looks at every `stride`th row for a split that gains `leastGain` variances. */
  #search(start: number, end: number, stride: number, leastGain: number): boolean {
    const { featuresPerSplit, leafSize } = this.#plantation;
    const variance = this.#measure(start, end, stride);
    if (!(variance > 1e-9) || this.#weight < 2 * leafSize) return false;
    const needed = leastGain * variance;
    const width = this.#sizes.length;
    this.#gain = 0;
    // Stopping because the useful parents were not drawn would flatten real effects, so the rest get a turn.
    for (let from = 0; from < (stride > 1 ? 1 : width) && this.#gain <= needed; from += featuresPerSplit) {
      const to = Math.min(width, from + featuresPerSplit);
      this.#draw(from, to);
      this.#fill(start, end, stride, from, to);
      for (let k = from; k < to; k++) this.#scan(this.#candidates[k]);
    }
    return this.#gain > needed;
  }

  /** Moves the rows that go left to the front of the node, and returns where the others start. */
  partition(start: number, end: number): number {
    const { order, parent, threshold } = this;
    const positions = this.#positions;
    const spare = this.#spare;
    const width = this.#sizes.length;
    let left = start;
    let right = 0;
    for (let i = start; i < end; i++) {
      const row = order[i];
      // Writing to both sides avoids a branch that cannot be predicted.
      const goesRight = (threshold - positions[row * width + parent]) >>> 31;
      order[left] = row;
      spare[right] = row;
      left += 1 - goesRight;
      right += goesRight;
    }
    for (let i = 0; i < right; i++) order[left + i] = spare[i];
    return left;
  }

  /** Totals the node and returns the variance of its scores. */
  #measure(start: number, end: number, stride: number): number {
    const order = this.order;
    const cells = this.#cells;
    let weight = 0;
    let first = 0;
    let second = 0;
    let squares = 0;
    for (let i = start; i < end; i += stride) {
      const at = order[i] * CELL;
      weight += cells[at];
      first += cells[at + 1];
      second += cells[at + 2];
      squares += cells[at + 3];
    }
    this.#weight = weight;
    this.#first = first;
    this.#second = second;
    return (squares - (first * first + second * second) / weight) / weight;
  }

  #draw(from: number, to: number): void {
    const candidates = this.#candidates;
    for (let k = from; k < to; k++) {
      const pick = k + this.#random.below(candidates.length - k);
      const parent = candidates[pick];
      candidates[pick] = candidates[k];
      candidates[k] = parent;
    }
  }

  #fill(start: number, end: number, stride: number, from: number, to: number): void {
    const order = this.order;
    const cells = this.#cells;
    const positions = this.#positions;
    const candidates = this.#candidates;
    const histograms = this.#histograms;
    const width = candidates.length;
    // An import is read anew at each use, which a loop this hot would notice.
    const size = POSITIONS;
    for (let i = start; i < end; i += stride) {
      const row = order[i];
      const weight = cells[row * CELL];
      const first = cells[row * CELL + 1];
      const second = cells[row * CELL + 2];
      for (let k = from; k < to; k++) {
        const parent = candidates[k];
        const at = (parent * size + positions[row * width + parent]) * CELL;
        histograms[at] += weight;
        histograms[at + 1] += first;
        histograms[at + 2] += second;
      }
    }
  }

  /** Tries every threshold of one parent, and leaves its histogram empty again. */
  #scan(parent: number): void {
    const histograms = this.#histograms;
    const { leafSize } = this.#plantation;
    const total = this.#weight;
    const firstMean = this.#first / total;
    const secondMean = this.#second / total;
    let weight = 0;
    let first = 0;
    let second = 0;
    let previous = 0;
    let at = parent * POSITIONS * CELL;
    for (let position = 0, size = this.#sizes[parent]; position < size; position++, at += CELL) {
      const cell = histograms[at];
      if (cell === 0) continue;
      if (weight >= leafSize && total - weight >= leafSize) {
        const gain = ((first * first + second * second) * total) / (weight * (total - weight));
        if (gain > this.#gain) {
          this.#gain = gain;
          this.parent = parent;
          this.threshold = (previous + position - 1) >> 1;
        }
      }
      weight += cell;
      first += histograms[at + 1] - cell * firstMean;
      second += histograms[at + 2] - cell * secondMean;
      previous = position;
      histograms[at] = histograms[at + 1] = histograms[at + 2] = 0;
    }
  }
}
