// The weighted distribution of the target among one row's neighbors. A tied value keeps its whole share. Any other
// value spreads half of its share to each side, so that close people keep distinct ranks; at the ends, into a tail.
import { firstWhere } from "@fair/core/internal";
import { exp, log } from "../portable-math.js";
import type { Cells } from "./cells.js";
import type { Run } from "./kernel.js";

/** A value among the neighbors, and the ranks at which the distribution reaches and leaves it. */
interface Knot {
  readonly value: number;
  readonly from: number;
  readonly to: number;
}

/** An exponential tail's scale, as a share of the interquartile range: about that of a normal's far tail. */
const TAIL_SCALE = 0.3;

export class LocalDistribution {
  readonly #cells: Cells;
  readonly #runs: readonly Run[];
  readonly #discrete: boolean;
  readonly #total: number;

  constructor(cells: Cells, runs: readonly Run[], discrete: boolean) {
    this.#cells = cells;
    this.#runs = runs;
    this.#discrete = discrete;
    this.#total = this.#weightUpTo(Number.POSITIVE_INFINITY);
  }

  /** The least of the neighbors' values that has the given share of their weight at or below it. */
  stepQuantile(level: number): number {
    const { values } = this.#cells;
    const wanted = Math.max(Number.MIN_VALUE, level * this.#total);
    return values[firstWhere(0, values.length - 1, (i) => this.#weightUpTo(values[i]) >= wanted)];
  }

  quantile(level: number): number {
    const knot = this.#knot(this.stepQuantile(level));
    const rising = level > knot.to;
    if (!rising && level >= knot.from) return knot.value;
    const next = rising ? this.#around(knot.value, true)[1] : this.#around(knot.value, false)[0];
    if (!Number.isFinite(next)) {
      const depth = rising ? log((1 - knot.to) / (1 - level)) : log(level / knot.from);
      return knot.value + this.#tailScale() * depth;
    }
    const [low, high] = rising ? [knot, this.#knot(next)] : [this.#knot(next), knot];
    if (high.from <= low.to) return knot.value;
    return low.value + (high.value - low.value) * Math.min(1, Math.max(0, (level - low.to) / (high.from - low.to)));
  }

  cdf(value: number): number {
    const [below, above] = this.#around(value, true);
    if (!Number.isFinite(below))
      return Number.isFinite(value) ? this.#tailShare(this.#knot(above).from, above - value) : 0;
    const low = this.#knot(below);
    if (value === below) return low.to;
    if (!Number.isFinite(above)) return 1 - this.#tailShare(1 - low.to, value - below);
    return low.to + ((this.#knot(above).from - low.to) * (value - below)) / (above - below);
  }

  #tailShare(whole: number, distance: number): number {
    return whole > 0 ? whole * exp(-distance / this.#tailScale()) : 0;
  }

  #tailScale(): number {
    const spread = (tail: number): number => this.stepQuantile(1 - tail) - this.stepQuantile(tail);
    return TAIL_SCALE * (spread(0.25) || spread(0));
  }

  #knot(value: number): Knot {
    const from = this.#weightUpTo(value, false) / this.#total;
    const to = this.#weightUpTo(value) / this.#total;
    // A lone value has nothing to spread towards.
    if (this.#discrete || this.#cells.tied.has(value) || to - from === 1) return { value, from, to };
    return { value, from: (from + to) / 2, to: (from + to) / 2 };
  }

  /** The first position of a run whose target is above the value or, if not inclusive, at least the value. */
  #search({ start, end }: Run, value: number, inclusive: boolean): number {
    const { y } = this.#cells;
    return firstWhere(start, end, (i) => !(inclusive ? y[i] <= value : y[i] < value));
  }

  #weightUpTo(value: number, inclusive: boolean = true): number {
    const { weightBefore } = this.#cells;
    let sum = 0;
    for (const run of this.#runs)
      sum += run.weight * (weightBefore[this.#search(run, value, inclusive)] - weightBefore[run.start]);
    return sum;
  }

  /** The neighbors' nearest values on each side, infinite where there is none. If inclusive, the value is on the low side. */
  #around(value: number, inclusive: boolean): [below: number, above: number] {
    const { y } = this.#cells;
    let below = Number.NEGATIVE_INFINITY;
    let above = Number.POSITIVE_INFINITY;
    for (const run of this.#runs) {
      const position = this.#search(run, value, inclusive);
      if (position > run.start) below = Math.max(below, y[position - 1]);
      if (position < run.end) above = Math.min(above, y[position]);
    }
    return [below, above];
  }
}
