// One half of the folds grows trees, and the other half judges each of them.
import { layOut, runKernel } from "../../kernels/kernels.js";
import type { Sample } from "../sample.js";
import { sortByKey } from "../vectors.js";
import type { Working } from "./table-fit.js";

/** A question chooses among this many thresholds, or among the commonest levels. */
export const BINS = 64;
/** The share of its leaves' means that a tree adds. Little is left by now, so few trees with long steps do. */
const RATE = 0.35;

/** One parent in bins. Bin 0 has the rows that answer no to every question, such as missing ones. */
export interface Binned {
  readonly bins: Uint8Array;
  /** Question k is answered with yes by bin k + 1 and, unless these are levels, by all later bins. */
  readonly points: Float64Array;
  readonly areLevels: boolean;
}

/** The kernel's room for one histogram, and the parents that it sums at a time. */
const HISTOGRAM = { numbers: 2 * 68, parents: 4 };

/** Some rows' bins, row after row. */
function takeBins(parents: readonly Binned[], rows: Int32Array): Uint8Array {
  const width = parents.length;
  const taken = new Uint8Array(rows.length * width);
  for (let parent = 0; parent < width; parent++) {
    const { bins } = parents[parent];
    for (let i = 0; i < rows.length; i++) taken[i * width + parent] = bins[rows[i]];
  }
  return taken;
}

/** The trees of one half, with what they leave of every row. */
export class Half {
  readonly #parents: readonly Binned[];
  readonly #rows: Int32Array;
  readonly #bins: Uint8Array;
  readonly #others: Int32Array;
  readonly #residuals: Float64Array;
  readonly #weights: Float64Array;
  readonly #places: Int32Array;
  readonly #prior: number;

  constructor({ folds }: Sample, parents: readonly Binned[], parity: number, working: Working, prior: number) {
    const { order, starts } = sortByKey(
      folds.map((fold) => (fold + parity) % 2),
      2,
    );
    this.#parents = parents;
    this.#rows = order.subarray(0, starts[1]);
    this.#bins = takeBins(parents, this.#rows);
    this.#others = order.subarray(starts[1]);
    this.#residuals = working.residuals.slice();
    this.#weights = working.weights;
    this.#places = new Int32Array(folds.length);
    this.#prior = prior;
  }

  #writePairs(pairs: Float64Array): void {
    const rows = this.#rows;
    for (let i = 0; i < rows.length; i++) {
      pairs[2 * i] = this.#weights[rows[i]];
      pairs[2 * i + 1] = this.#weights[rows[i]] * this.#residuals[rows[i]];
    }
  }

  /** The best parent and question for each level in turn, from that level's choice of parents. */
  #ask(choices: readonly Int32Array[]): Int32Array {
    const rows = this.#rows;
    const [depth, width, each] = [choices.length, this.#parents.length, choices[0].length];
    const { asked, pairs, bins, places, kinds, drawn, work } = layOut({
      asked: [Int32Array, 2 * depth],
      pairs: [Float64Array, 2 * rows.length],
      bins: [Uint8Array, width * rows.length],
      places: [Uint8Array, rows.length],
      kinds: [Int32Array, 2 * width],
      drawn: [Int32Array, depth * each],
      work: [Float64Array, HISTOGRAM.numbers * (1 + (HISTOGRAM.parents << (depth - 1)))],
    });
    this.#writePairs(pairs);
    bins.set(this.#bins);
    kinds.set(this.#parents.flatMap(({ points, areLevels }) => [points.length + 1, Number(areLevels)]));
    for (const [level, parents] of choices.entries()) drawn.set(parents, level * each);
    runKernel(
      "askQuestions",
      asked,
      depth,
      rows.length,
      pairs,
      bins,
      places,
      width,
      kinds,
      drawn,
      each,
      this.#prior,
      work,
    );
    return asked;
  }

  #split({ bins, areLevels }: Binned, question: number): void {
    const places = this.#places;
    const last = areLevels ? question + 1 : BINS;
    for (let row = 0; row < places.length; row++) {
      places[row] = 2 * places[row] + (Number(bins[row] > question) & Number(bins[row] <= last));
    }
  }

  #sumLeaves(counts: Int32Array, masses: Float64Array, totals: Float64Array): void {
    for (let i = 0; i < this.#rows.length; i++) {
      const row = this.#rows[i];
      const leaf = this.#places[row];
      counts[leaf]++;
      masses[leaf] += this.#weights[row];
      totals[leaf] += this.#weights[row] * this.#residuals[row];
    }
  }

  #gainOnOthers(leaves: Float64Array): number {
    let gain = 0;
    for (let i = 0; i < this.#others.length; i++) {
      const row = this.#others[i];
      const leaf = leaves[this.#places[row]];
      gain += this.#weights[row] * leaf * (this.#residuals[row] - leaf / 2);
    }
    return gain;
  }

  #takeOut(leaves: Float64Array): void {
    for (let row = 0; row < this.#places.length; row++) this.#residuals[row] -= leaves[this.#places[row]];
  }

  /** Adds a tree to `grown`, and returns what it gains on the other half's rows. A leaf under `fewestRows` adds nothing. */
  grow(draw: () => Int32Array, depth: number, fewestRows: number, grown: Grown): number {
    const parents = this.#parents;
    this.#places.fill(0);
    const asked = this.#ask(Array.from({ length: depth }, draw));
    for (let level = 0; level < depth; level++) {
      const [column, question] = asked.subarray(2 * level);
      const { points, areLevels } = parents[column];
      grown.columns.push(column);
      grown.lows.push(points[question] - (areLevels ? 0.5 : 0));
      grown.highs.push(areLevels ? points[question] : Number.MAX_VALUE);
      this.#split(parents[column], question);
    }
    const [masses, totals] = [new Float64Array(1 << depth).fill(this.#prior), new Float64Array(1 << depth)];
    const counts = new Int32Array(1 << depth);
    this.#sumLeaves(counts, masses, totals);
    const leaves = totals.map((total, leaf) => (counts[leaf] < fewestRows ? 0 : (RATE * total) / masses[leaf]));
    grown.leaves.push(...leaves);
    const gain = this.#gainOnOthers(leaves);
    this.#takeOut(leaves);
    return gain;
  }
}

export type Grown = Record<"columns" | "lows" | "highs" | "leaves", number[]>;
