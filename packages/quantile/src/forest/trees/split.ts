import type { Random } from "@fair/core";
import { sequence } from "../sample.js";
import { POSITIONS } from "./bins.js";
import type { Plantation } from "./tree.js";

/** A row and a histogram cell both hold a weight and two weighted scores. */
export const CELL = 3;

/** Finds and makes the splits of one tree. A node is a range of `order`. */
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
  readonly #random: Random;
  readonly #sizes: Int32Array;
  readonly #candidates: Int32Array;
  readonly #histograms: Float64Array;
  readonly #spare: Int32Array;

  constructor(plantation: Plantation, positions: Uint8Array, cells: Float64Array, random: Random) {
    const { binnings } = plantation;
    this.#plantation = plantation;
    this.#positions = positions;
    this.#cells = cells;
    this.#random = random;
    this.#sizes = Int32Array.from(binnings, ({ size }) => Math.min(size, POSITIONS));
    this.#candidates = sequence(binnings.length);
    this.#histograms = new Float64Array(binnings.length * POSITIONS * CELL);
    this.order = sequence(cells.length / CELL);
    this.#spare = new Int32Array(this.order.length);
  }

  /** Looks for a split, and leaves it in `parent` and `threshold`. A forced split need not be significant. */
  find(start: number, end: number, forced: boolean): boolean {
    const { featuresPerSplit, leafSize, leastGain } = this.#plantation;
    const variance = this.#measure(start, end);
    if (!(variance > 1e-9) || this.#weight < 2 * leafSize) return false;
    const needed = (forced ? 1e-6 : leastGain) * variance;
    const width = this.#sizes.length;
    this.#gain = 0;
    // Stopping because the useful parents were not drawn would flatten real effects, so the rest get a turn.
    for (let from = 0; from < width && this.#gain <= needed; from += featuresPerSplit) {
      const to = Math.min(width, from + featuresPerSplit);
      this.#draw(from, to);
      this.#fill(start, end, from, to);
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
  #measure(start: number, end: number): number {
    const cells = this.#cells;
    let weight = 0;
    let first = 0;
    let second = 0;
    let squares = 0;
    for (let i = start; i < end; i++) {
      const at = this.order[i] * CELL;
      weight += cells[at];
      first += cells[at + 1];
      second += cells[at + 2];
      squares += (cells[at + 1] * cells[at + 1] + cells[at + 2] * cells[at + 2]) / cells[at];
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

  #fill(start: number, end: number, from: number, to: number): void {
    const order = this.order;
    const cells = this.#cells;
    const positions = this.#positions;
    const candidates = this.#candidates;
    const histograms = this.#histograms;
    const width = candidates.length;
    for (let i = start; i < end; i++) {
      const row = order[i];
      const weight = cells[row * CELL];
      const first = cells[row * CELL + 1];
      const second = cells[row * CELL + 2];
      for (let k = from; k < to; k++) {
        const parent = candidates[k];
        const at = (parent * POSITIONS + positions[row * width + parent]) * CELL;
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
    for (let position = 0, size = this.#sizes[parent]; position < size; position++) {
      const at = (parent * POSITIONS + position) * CELL;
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
