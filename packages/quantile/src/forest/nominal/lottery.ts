// A row's chances of many classes, asked one at a time, so that no row costs a pass over all of them.
import type { Features } from "../../learner.js";
import type { BlockReader } from "../blocks.js";
import { type Factors, MOST_CELLS, MOST_DENSE, MOST_TABLES, mergeCounts } from "../trees/factors.js";

export interface Lottery {
  chance(row: number, level: number): number;
  /** The level that a uniform number picks. */
  draw(row: number, uniform: number): number;
}

/** Gives rows' lotteries among the levels that `held` lists for their stratum. */
export type Lotteries = (x: Features, held: (stratum: number) => Float64Array) => Lottery;

/** One stratum's leaves as lots: rising classes, with the mass before each. Lot 0 is the part that no leaf changes. */
interface Urn {
  readonly held: Float64Array;
  readonly starts: Int32Array;
  readonly classes: Uint16Array;
  readonly before: Float64Array;
}

function fillUrn(factors: Factors, stratum: number, chances: Float64Array, held: Float64Array): Urn {
  const { floor, units } = factors;
  const { starts, entries } = mergeCounts(factors, stratum);
  const weights = new Float64Array(units.length);
  const classes = new Uint16Array(held.length + entries.length);
  const before = new Float64Array(classes.length + 1);
  for (const [at, level] of held.entries()) {
    const chance = chances[stratum * units.length + level];
    weights[level] = chance * units[level];
    classes[at] = level;
    before[at + 1] = before[at] + floor * chance;
  }
  for (let entry = 0, at = held.length; entry < entries.length; entry++, at++) {
    classes[at] = entries[entry] & MOST_CELLS;
    before[at + 1] = before[at] + weights[classes[at]] * (entries[entry] >>> 16);
  }
  const lots = new Int32Array(starts.length + 1);
  for (let leaf = 0; leaf < starts.length; leaf++) lots[leaf + 1] = held.length + starts[leaf];
  return { held, starts: lots, classes, before };
}

function massOfLevel({ starts, classes, before }: Urn, lot: number, level: number): number {
  let at = starts[lot];
  let left = starts[lot + 1] - at;
  if (left === 0) return 0;
  // A search without a branch that cannot be predicted.
  for (let half = left >> 1; half > 0; left -= half, half = left >> 1) at += half & ((classes[at + half] - level - 1) >> 31);
  return classes[at] === level ? before[at + 1] - before[at] : 0;
}

const massOf = ({ starts, before }: Urn, lot: number): number => before[starts[lot + 1]] - before[starts[lot]];

/** The class of a lot in which this much of its mass ends. */
function pick({ starts, classes, before }: Urn, lot: number, mass: number): number {
  let at = starts[lot];
  const wanted = before[at] + mass;
  for (let left = starts[lot + 1] - at, half = left >> 1; half > 0; left -= half, half = left >> 1) {
    if (before[at + half] <= wanted) at += half;
  }
  return classes[at];
}

/** A row's mass is that of lot 0, plus the mean over the lots of its leaves. */
class LeafLottery implements Lottery {
  readonly #urns: readonly Urn[];
  readonly #strata: Int32Array;
  readonly #leaves: Int32Array;
  readonly #used: number;
  readonly #totals: Float64Array;

  constructor(urns: readonly Urn[], strata: Int32Array, leaves: Int32Array) {
    const used = (leaves.length / strata.length) | 0;
    this.#urns = urns;
    this.#strata = strata;
    this.#leaves = leaves;
    this.#used = used;
    this.#totals = new Float64Array(strata.length);
    for (let row = 0; row < strata.length; row++) {
      let total = used * massOf(urns[strata[row]], 0);
      for (let at = row * used; at < (row + 1) * used; at++) total += massOf(urns[strata[row]], 1 + leaves[at]);
      this.#totals[row] = total;
    }
  }

  chance(row: number, level: number): number {
    const urn = this.#urns[this.#strata[row]];
    const used = this.#used;
    let mass = used * massOfLevel(urn, 0, level);
    for (let at = row * used; at < (row + 1) * used; at++) mass += massOfLevel(urn, 1 + this.#leaves[at], level);
    return mass / this.#totals[row];
  }

  draw(row: number, uniform: number): number {
    const urn = this.#urns[this.#strata[row]];
    const used = this.#used;
    let left = uniform * this.#totals[row];
    for (let at = row * used; at < (row + 1) * used; at++) {
      const mass = massOf(urn, 1 + this.#leaves[at]);
      if (left < mass) return pick(urn, 1 + this.#leaves[at], left);
      left -= mass;
    }
    return pick(urn, 0, left / used);
  }
}

/** Nothing if classes are so few that a table of all is quicker, or strata so many that their urns would fill the memory. */
export function lotteriesOf(chances: Float64Array, factors: Factors, read: BlockReader): Lotteries | undefined {
  const size = factors.units.length;
  if (size <= MOST_DENSE || chances.length > MOST_TABLES * size) return undefined;
  const urns: Urn[] = [];
  return (x, held) => {
    const strata = x.strata ?? new Int32Array(x.rowCount);
    let leaves = new Int32Array(0);
    read(x, (block) => {
      const used = block.leaves.length / block.count;
      if (block.first === 0) leaves = new Int32Array(x.rowCount * used);
      leaves.set(block.leaves, block.first * used);
    });
    for (const stratum of new Set(strata)) {
      if (urns[stratum]?.held !== held(stratum)) urns[stratum] = fillUrn(factors, stratum, chances, held(stratum));
    }
    return new LeafLottery(urns.slice(), strata, leaves);
  };
}
