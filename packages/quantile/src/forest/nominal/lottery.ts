// A row's chances of many classes, asked one at a time, so that no row costs a pass over all of them.
import type { AnyQuantileModel, Features } from "../../learner.js";
import type { BlockReader } from "../blocks.js";
import { addLeaf, type Counts, type Factors, MOST_CELLS, MOST_DENSE, MOST_TABLES } from "../trees/factors.js";
import { times } from "../vectors.js";

export interface Lottery {
  chance(row: number, level: number): number;
  /** The level that a uniform number picks. */
  draw(row: number, uniform: number): number;
}

/** Gives rows' lotteries among the levels that `held` lists for their stratum. */
type Lotteries = (x: Features, held: (stratum: number) => Float64Array) => Lottery;

/** They belong to the method that they stand in for, so a plug-in that copies a model keeps them, unless it replaces that. */
export function lotteriesIn({ probabilities }: AnyQuantileModel): Lotteries | undefined {
  return (probabilities as { lotteries?: Lotteries } | undefined)?.lotteries;
}

/** One stratum's classes in lots. Lot 0 is the part that no leaf changes, and each leaf has one of the others. */
interface Lots {
  readonly masses: Float64Array;
  /** Where each lot's classes start, rising, and the mass before each of those. */
  readonly starts: Int32Array;
  readonly classes: Uint16Array;
  readonly before: Float64Array;
}

/** The same by class, so that all that a row's leaves hold of one class lies close together. */
interface Shelves {
  /** For each class and every 32 lots: a bit for each lot that has the class, and the place of the first. */
  readonly index: Int32Array;
  readonly amounts: Uint16Array;
}

interface Urn extends Lots, Shelves {
  readonly held: Float64Array;
  /** For each class, the mass that it has in lot 0 and that of one unit in another. */
  readonly floors: Float64Array;
  readonly units: Float64Array;
}

/** The most numbers in an index, which grows with leaves times classes. */
const MOST_INDEXED = 2 ** 24;

const shelfLength = (lots: number): number => 2 * ((lots + 31) >> 5);

function markCells({ starts, entries }: Counts, leaf: number, words: Int32Array): void {
  for (let at = starts[leaf]; at < starts[leaf + 1]; at++) words[(entries[at] & MOST_CELLS) >> 5] |= 1 << entries[at];
}

/** With each entry's number of units. */
function fillLots(
  factors: Factors,
  stratum: number,
  chances: Float64Array,
  held: Float64Array,
): [Lots, amounts: Uint16Array] {
  const { floor, units, shared, own } = factors;
  const lots = shared.starts.length;
  const classes = new Uint16Array(held.length + shared.entries.length + (own?.entries.length ?? 0));
  const [before, masses] = [new Float64Array(classes.length + 1), new Float64Array(lots)];
  const [starts, amounts] = [new Int32Array(lots + 1), new Uint16Array(classes.length)];
  const [heldWords, words] = [0, 1].map(() => new Int32Array(Math.ceil(units.length / 32)));
  const sums = new Int32Array(units.length);
  for (const level of held) heldWords[level >> 5] |= 1 << level;
  words.fill(-1);
  for (let lot = 0, count = 0; lot < lots; lot++) {
    if (lot > 0) {
      addLeaf(factors, lot - 1, stratum, sums);
      markCells(shared, lot - 1, words);
      if (own) markCells(own, lot - 1, words);
    }
    for (let word = 0; word < words.length; words[word++] = 0) {
      for (let bits = words[word] & heldWords[word]; bits !== 0; bits &= bits - 1) {
        const level = 32 * word + 31 - Math.clz32(bits & -bits);
        const factor = lot > 0 ? sums[level] * units[level] : floor;
        if (factor === 0) continue;
        classes[count] = level;
        amounts[count] = sums[level];
        before[count + 1] = before[count++] + factor * chances[level];
        sums[level] = 0;
      }
    }
    starts[lot + 1] = count;
    masses[lot] = before[count] - before[starts[lot]];
  }
  return [{ masses, starts, classes, before }, amounts];
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function fillShelves({ starts, classes }: Lots, inLots: Uint16Array, size: number): Shelves {
  const lots = starts.length - 1;
  const [index, amounts] = [new Int32Array(size * shelfLength(lots)), new Uint16Array(starts[lots] + 1)];
  const next = new Int32Array(size + 1);
  for (let at = 0; at < starts[lots]; at++) next[classes[at] + 1]++;
  for (let level = 0; level < size; level++) next[level + 1] += next[level];
  for (let lot = 0; lot < lots; lot++) {
    for (let at = starts[lot]; at < starts[lot + 1]; at++) {
      const word = classes[at] * shelfLength(lots) + 2 * (lot >> 5);
      if (index[word] === 0) index[word + 1] = next[classes[at]];
      index[word] |= 1 << lot;
      amounts[next[classes[at]]++] = inLots[at];
    }
  }
  return { index, amounts };
}

function fillUrn(factors: Factors, stratum: number, all: Float64Array, held: Float64Array): Urn {
  const size = factors.units.length;
  const chances = all.subarray(stratum * size, (stratum + 1) * size);
  const [lots, amounts] = fillLots(factors, stratum, chances, held);
  const floors = new Float64Array(size);
  for (const level of held) floors[level] = factors.floor * chances[level];
  return { ...lots, ...fillShelves(lots, amounts, size), held, floors, units: times(factors.units, chances) };
}

/** The units of a class in some leaves. It has no branch, since none could be predicted. */
function sumAmounts(
  { index, amounts, masses }: Urn,
  level: number,
  leaves: Int32Array,
  from: number,
  to: number,
): number {
  const shelf = level * shelfLength(masses.length);
  let total = 0;
  for (let at = from; at < to; at++) {
    const lot = (1 + leaves[at]) | 0;
    const word = (shelf + 2 * (lot >> 5)) | 0;
    const bits = index[word];
    total = (total + (amounts[(index[word + 1] + countBits(bits & ~(-1 << lot))) | 0] & -((bits >>> lot) & 1))) | 0;
  }
  return total;
}

/** The class of a lot in which this much of its mass ends. */
function pick({ starts, classes, before }: Lots, lot: number, mass: number): number {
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
      const { masses } = urns[strata[row]];
      let total = used * masses[0];
      for (let at = row * used; at < (row + 1) * used; at++) total += masses[1 + leaves[at]];
      this.#totals[row] = total;
    }
  }

  chance(row: number, level: number): number {
    const urn = this.#urns[this.#strata[row]];
    const used = this.#used;
    const amount = sumAmounts(urn, level, this.#leaves, row * used, (row + 1) * used);
    return (used * urn.floors[level] + amount * urn.units[level]) / this.#totals[row];
  }

  draw(row: number, uniform: number): number {
    const urn = this.#urns[this.#strata[row]];
    const used = this.#used;
    let left = uniform * this.#totals[row];
    for (let at = row * used; at < (row + 1) * used; at++) {
      const mass = urn.masses[1 + this.#leaves[at]];
      if (left < mass) return pick(urn, 1 + this.#leaves[at], left);
      left -= mass;
    }
    return pick(urn, 0, left / used);
  }
}

/** Nothing if classes are so few that a table of all is quicker, or if the urns would fill the memory. */
export function lotteriesOf(chances: Float64Array, factors: Factors, read: BlockReader): Lotteries | undefined {
  const size = factors.units.length;
  if (
    size <= MOST_DENSE ||
    chances.length > MOST_TABLES * size ||
    size * shelfLength(factors.shared.starts.length) > MOST_INDEXED
  )
    return undefined;
  const urns: Urn[] = [];
  return (x, held) => {
    const strata = x.strata ?? new Int32Array(x.rowCount);
    let leaves: Int32Array = new Int32Array(0);
    read(x, (block) => {
      const used = block.leaves.length / block.count;
      if (block.first === 0) leaves = block.count === x.rowCount ? block.leaves : new Int32Array(x.rowCount * used);
      if (leaves !== block.leaves) leaves.set(block.leaves, block.first * used);
    });
    for (const stratum of new Set(strata)) {
      if (urns[stratum]?.held !== held(stratum)) urns[stratum] = fillUrn(factors, stratum, chances, held(stratum));
    }
    return new LeafLottery(urns.slice(), strata, leaves);
  };
}
