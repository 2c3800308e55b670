// A k-d tree under the Gower distance, searched best first (Hjaltason and Samet 1999).
import type { Column } from "@fair/core";
import { type Cells, compareValues } from "./cells.js";
import { type Gower, gowerDistance } from "./gower.js";
import { MinHeap } from "./min-heap.js";

/** Cells in order of distance from a query. */
export interface Nearest {
  readonly cells: readonly number[];
  readonly distances: readonly number[];
}

interface TreeNode {
  readonly start: number;
  readonly end: number;
  /** The first of its two children, which are adjacent; 0 for a leaf. */
  children: number;
}

const LEAF_CELLS = 12;
/** Distances this close are tied, as 3.2 − 3.1 and 3.1 − 3.0 must be. */
export const SAME_DISTANCE = 1e-12;

export class KdTree {
  readonly #gower: Gower;
  readonly #cells: Cells;
  readonly #order: Int32Array;
  readonly #nodes: TreeNode[] = [];
  /** Each node's least and greatest value of each variable; NaN if a cell lacks it, which then bounds nothing. */
  readonly #boxes: number[] = [];
  readonly #queue = new MinHeap();

  constructor(gower: Gower, cells: Cells) {
    this.#gower = gower;
    this.#cells = cells;
    this.#order = new Int32Array(cells.starts.length - 1).map((_, cell) => cell);
    this.#nodes.push({ start: 0, end: this.#order.length, children: 0 });
    // The list grows as nodes split.
    for (const node of this.#nodes) this.#split(node, this.#measure(node));
  }

  /** The nearest cells that hold at least `rowCount` rows between them, and any that are tied with the last. */
  nearest(query: readonly Column[], row: number, rowCount: number): Nearest {
    const { starts } = this.#cells;
    const queue = this.#queue;
    const cells: number[] = [];
    const distances: number[] = [];
    let reach = Number.POSITIVE_INFINITY;
    let found = 0;
    queue.size = 0;
    queue.push(0, 0);
    while (queue.size > 0 && queue.leastKey <= reach) {
      const distance = queue.leastKey;
      const item = queue.pop();
      if (item >= 0) {
        this.#open(this.#nodes[item], query, row);
        continue;
      }
      cells.push(~item);
      distances.push(distance);
      found += starts[~item + 1] - starts[~item];
      if (found >= rowCount) reach = Math.min(reach, distance + 2 * SAME_DISTANCE);
    }
    return { cells, distances };
  }

  /** Queues a node's children, or a leaf's cells as negative numbers. */
  #open({ start, end, children }: TreeNode, query: readonly Column[], row: number): void {
    if (children > 0) {
      this.#queue.push(this.#leastDistance(children, query, row), children);
      this.#queue.push(this.#leastDistance(children + 1, query, row), children + 1);
      return;
    }
    for (let place = start; place < end; place++) {
      const cell = this.#order[place];
      this.#queue.push(gowerDistance(this.#gower, query, row, this.#cells.columns, cell), ~cell);
    }
  }

  #leastDistance(node: number, query: readonly Column[], row: number): number {
    let sum = 0;
    let total = 0;
    for (let v = 0, box = 2 * node * query.length; v < query.length; v++, box += 2) {
      const { nominal, range, weight } = this.#gower[v];
      const value = query[v].values[row];
      if (Number.isNaN(value)) continue;
      total += weight;
      const gap = Math.max(this.#boxes[box] - value, value - this.#boxes[box + 1]);
      if (gap > 0 && range > 0) sum += nominal ? weight : (weight * gap) / range;
    }
    return total > 0 ? sum / total : 0;
  }

  /** Records a node's box, and returns the variable along which it is widest, or -1. */
  #measure({ start, end }: TreeNode): number {
    let widest = -1;
    let greatestWidth = 0;
    this.#gower.forEach(({ nominal, range, weight }, v) => {
      const { values } = this.#cells.columns[v];
      let [low, high, missing] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
      for (let place = start; place < end; place++) {
        const value = values[this.#order[place]];
        if (Number.isNaN(value)) missing++;
        if (value < low) low = value;
        if (value > high) high = value;
      }
      this.#boxes.push(missing > 0 ? Number.NaN : low, high);
      const partlyMissing = missing > 0 && missing < end - start;
      const width = partlyMissing || (nominal && high > low) ? weight : (weight * (high - low)) / range;
      if (width > greatestWidth) [widest, greatestWidth] = [v, width];
    });
    return widest;
  }

  /** Splits as near the middle as keeps equal values together, so that boxes come to hold one category each. */
  #split(node: TreeNode, variable: number): void {
    const { start, end } = node;
    if (end - start <= LEAF_CELLS || variable < 0) return;
    const { values } = this.#cells.columns[variable];
    const order = this.#order.subarray(start, end).sort((a, b) => compareValues(values[a], values[b]));
    const half = order.length / 2;
    let cut = 0;
    for (let place = 1; place < order.length; place++) {
      const differs = compareValues(values[order[place - 1]], values[order[place]]) !== 0;
      if (differs && Math.abs(place - half) < Math.abs(cut - half)) cut = place;
    }
    node.children = this.#nodes.length;
    this.#nodes.push({ start, end: start + cut, children: 0 }, { start: start + cut, end, children: 0 });
  }
}
