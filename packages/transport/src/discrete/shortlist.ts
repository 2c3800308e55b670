// Most pivots are chosen from a short list of promising arcs, which fits in the cache. The whole cost matrix is read
// only to add to the list, and to prove at the end that no arc is left to gain from.
import type { CostedWeights } from "./problem.js";
import type { SpanningTree } from "./spanning-tree.js";

/** How many arcs per node the list remembers, of those that entered from the matrix. */
const REMEMBERED = 4;
/** How many listed arcs are compared for one pivot. */
const LIST_BLOCK = 64;
/** How many arcs of a row of the matrix are compared for one pivot. */
const ROW_BLOCK = 2048;
/** The list is spent once fewer than this share of its blocks give a pivot. */
const LEAST_YIELD = 0.5;

/** Chooses the arcs that enter a tree. */
export class Shortlist {
  pivots = 0;
  private readonly problem: CostedWeights;
  private readonly tree: SpanningTree;
  private readonly mostPivots: number;
  private readonly sources: Int32Array;
  private readonly targets: Int32Array;
  private readonly costs: Float64Array;
  private readonly permanent: number;
  private size = 0;
  private remembered = 0;

  /** `guesses` are places in the cost matrix, which stay on the list throughout. */
  constructor(problem: CostedWeights, tree: SpanningTree, guesses: Int32Array, mostPivots: number) {
    const capacity = guesses.length + REMEMBERED * tree.root;
    this.problem = problem;
    this.tree = tree;
    this.mostPivots = mostPivots;
    this.sources = new Int32Array(capacity);
    this.targets = new Int32Array(capacity);
    this.costs = new Float64Array(capacity);
    this.permanent = guesses.length;
    for (const place of guesses) this.put(this.size, place);
  }

  private put(slot: number, place: number): void {
    const width = this.problem.demand.length;
    this.sources[slot] = Math.floor(place / width);
    this.targets[slot] = this.tree.sources + (place % width);
    this.costs[slot] = this.problem.costs[place];
    this.size = Math.max(this.size, slot + 1);
  }

  private enter(slot: number): void {
    if (this.pivots === this.mostPivots) return;
    this.tree.pivot(this.sources[slot], this.targets[slot], this.costs[slot]);
    this.pivots++;
  }

  /** Fills the guessed arcs in their order, each with all the mass that both its ends have yet to place. */
  fillGreedily(): void {
    const { parent, root } = this.tree;
    for (let slot = 0; slot < this.permanent; slot++) {
      if (parent[this.sources[slot]] === root && parent[this.targets[slot]] === root) this.enter(slot);
    }
  }

  /** Enters and lists the best arc of each block of a source's row, if its reduced cost is below `bar`. Says if any is. */
  priceRow(source: number, bar: number): boolean {
    const width = this.problem.demand.length;
    const before = this.remembered;
    for (let start = 0; start < width; start += ROW_BLOCK) {
      const place = this.bestInRow(source, start, Math.min(start + ROW_BLOCK, width), bar);
      if (place < 0) continue;
      const slot = this.permanent + (this.remembered++ % (this.costs.length - this.permanent));
      this.put(slot, place);
      this.enter(slot);
    }
    return this.remembered > before;
  }

  private bestInRow(source: number, start: number, end: number, bar: number): number {
    const { costs, demand } = this.problem;
    const { potential, sources } = this.tree;
    const rowStart = source * demand.length;
    let least = bar - potential[source];
    let best = -1;
    for (let j = start; j < end; j++) {
      const value = costs[rowStart + j] - potential[sources + j];
      if (value < least) {
        least = value;
        best = rowStart + j;
      }
    }
    return best;
  }

  /** Passes over the list once, and says whether another pass is worth its time. */
  priceList(bar: number): boolean {
    const before = this.pivots;
    for (let start = 0; start < this.size; start += LIST_BLOCK) {
      const slot = this.bestInList(start, Math.min(start + LIST_BLOCK, this.size), bar);
      if (slot >= 0) this.enter(slot);
    }
    return this.pivots - before > (LEAST_YIELD * this.size) / LIST_BLOCK;
  }

  private bestInList(start: number, end: number, bar: number): number {
    const { sources, targets, costs } = this;
    const { potential } = this.tree;
    let least = bar;
    let best = -1;
    for (let slot = start; slot < end; slot++) {
      const reduced = costs[slot] + potential[sources[slot]] - potential[targets[slot]];
      if (reduced < least) {
        least = reduced;
        best = slot;
      }
    }
    return best;
  }
}
