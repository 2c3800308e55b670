// Takes rows down the trees to their leaves.
import type { Rows } from "../sample.js";
import { layOutSlots, type Slots, slotRows } from "./bins.js";
import { type Ensemble, THRESHOLD_BITS, type Tree } from "./tree.js";

/** Kept between calls, since laying out takes longer than answering for one row. */
const layouts = /* @__PURE__ */ new WeakMap<Ensemble["binnings"], Slots>();

/** The place in `nodes` of a row's next node, without a branch. The row's slots start at `from`. */
function childOf(nodes: Int32Array, place: number, positions: Uint8Array, slots: Int32Array, from: number): number {
  const test = nodes[place];
  const position = positions[slots[(from + (test >> THRESHOLD_BITS)) | 0]];
  return (nodes[(place + 1) | 0] - (((test & ((1 << THRESHOLD_BITS) - 1)) - position) >> 31)) << 1;
}

/** A batch of rows on its way through one tree after another. */
class Descent {
  readonly ranges: Int32Array;
  readonly #folds: Int32Array;
  readonly #roots: Int32Array;
  readonly #width: number;
  readonly #stride: number;
  readonly #slots: Int32Array;
  readonly #positions: Uint8Array;
  /** The rows whose fold the tree has not seen. */
  readonly #unseen: Int32Array;

  constructor({ binnings, roots, trees }: Ensemble, rows: Rows) {
    const layout = layouts.get(binnings) ?? layOutSlots(binnings);
    layouts.set(binnings, layout);
    this.#folds = rows.folds;
    this.#roots = roots === 1 ? new Int32Array(rows.count) : rows.strata;
    this.#width = binnings.length;
    this.#stride = 2 * trees.length;
    this.#slots = slotRows(binnings, layout.starts, rows);
    this.#positions = layout.positions;
    this.#unseen = new Int32Array(rows.count);
    this.ranges = new Int32Array(this.#stride * rows.count);
  }

  #pickUnseen(seen: number): number {
    const folds = this.#folds;
    const unseen = this.#unseen;
    let count = 0;
    for (let row = 0; row < folds.length; row++) {
      unseen[count] = row;
      count += ~(seen >> folds[row]) & 1;
    }
    return count;
  }

  #arrive(nodes: Int32Array, place: number, row: number, tree: number): void {
    const at = row * this.#stride + 2 * tree;
    this.ranges[at] = ~nodes[place];
    this.ranges[at + 1] = nodes[place + 1];
  }

  /** Four rows go side by side, since the processor can overlap rows, but not one row's levels. */
  #descendFour(nodes: Int32Array, tree: number, first: number): void {
    const positions = this.#positions;
    const slots = this.#slots;
    const width = this.#width;
    const a = this.#unseen[first];
    const b = this.#unseen[first + 1];
    const c = this.#unseen[first + 2];
    const d = this.#unseen[first + 3];
    let atA = this.#roots[a] << 1;
    let atB = this.#roots[b] << 1;
    let atC = this.#roots[c] << 1;
    let atD = this.#roots[d] << 1;
    while ((nodes[atA] & nodes[atB] & nodes[atC] & nodes[atD]) >= 0) {
      if (nodes[atA] >= 0) atA = childOf(nodes, atA, positions, slots, Math.imul(a, width));
      if (nodes[atB] >= 0) atB = childOf(nodes, atB, positions, slots, Math.imul(b, width));
      if (nodes[atC] >= 0) atC = childOf(nodes, atC, positions, slots, Math.imul(c, width));
      if (nodes[atD] >= 0) atD = childOf(nodes, atD, positions, slots, Math.imul(d, width));
    }
    this.#arrive(nodes, atA, a, tree);
    this.#arrive(nodes, atB, b, tree);
    this.#arrive(nodes, atC, c, tree);
    this.#arrive(nodes, atD, d, tree);
  }

  #descendOne(nodes: Int32Array, tree: number, row: number): void {
    let at = this.#roots[row] << 1;
    while (nodes[at] >= 0) at = childOf(nodes, at, this.#positions, this.#slots, Math.imul(row, this.#width));
    this.#arrive(nodes, at, row, tree);
  }

  descend({ seen, nodes, positions }: Tree, tree: number): void {
    if (positions.length > 0) this.#positions.set(positions);
    const count = this.#pickUnseen(seen);
    let next = 0;
    for (; next + 4 <= count; next += 4) this.#descendFour(nodes, tree, next);
    for (; next < count; next++) this.#descendOne(nodes, tree, this.#unseen[next]);
  }
}

/** For each row and tree, where the entries of the row's leaf start and end. Both are 0 if the tree has seen its fold. */
export function findLeaves(ensemble: Ensemble, rows: Rows): Int32Array {
  const descent = new Descent(ensemble, rows);
  for (let tree = 0; tree < ensemble.trees.length; tree++) descent.descend(ensemble.trees[tree], tree);
  return descent.ranges;
}
