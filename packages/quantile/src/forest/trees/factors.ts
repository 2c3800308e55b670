// What the leaves say of each cell of the target: how much commoner it is among a row's neighbours than was expected.

/** An entry's low 16 bits are a cell. */
export const MOST_CELLS = 0xffff;

export interface Counts {
  /** Where each leaf's entries start, and then where the last one's end. */
  readonly starts: Int32Array;
  /** A cell, and above it a whole number of that cell's `units`. */
  readonly entries: Int32Array;
}

/** A cell's factor is `floor`, plus the mean over a row's leaves of what they hold for all and for its stratum. */
export interface Factors {
  readonly floor: number;
  readonly units: Float64Array;
  readonly shared: Counts;
  /** With the stratum that each entry is for. */
  readonly own?: Counts & { readonly strata: Int32Array };
}

/** With no more cells than this, a leaf's row of all cells is quicker to add than its entries. */
export const MOST_DENSE = 24;
/** The strata that get a table of their own, which bounds the memory. Any others read the entries. */
export const MOST_TABLES = 8;

function addLeaf({ shared, own }: Factors, leaf: number, stratum: number, sums: Int32Array): void {
  for (let at = shared.starts[leaf]; at < shared.starts[leaf + 1]; at++)
    sums[shared.entries[at] & MOST_CELLS] += shared.entries[at] >> 16;
  for (let at = own?.starts[leaf] ?? 0; own && at < own.starts[leaf + 1]; at++) {
    if (own.strata[at] === stratum) sums[own.entries[at] & MOST_CELLS] += own.entries[at] >> 16;
  }
}

/** Adds the whole units of the leaves from `from` to `to` to each cell's sum. */
type Adder = (leaves: Int32Array, from: number, to: number, sums: Int32Array) => void;

function denseAdder(factors: Factors, stratum: number): Adder {
  const [size, count] = [factors.units.length, factors.shared.starts.length - 1];
  // The last row is empty, and fills up a set of four leaves.
  const table = new Uint16Array((count + 1) * size);
  const row = new Int32Array(size);
  for (let leaf = 0; leaf < count; leaf++) {
    addLeaf(factors, leaf, stratum, row.fill(0));
    table.set(row, leaf * size);
  }
  return (leaves, from, to, sums) => {
    for (let k = from; k < to; k += 4) {
      const a = size * leaves[k];
      const b = size * (k + 1 < to ? leaves[k + 1] : count);
      const c = size * (k + 2 < to ? leaves[k + 2] : count);
      const d = size * (k + 3 < to ? leaves[k + 3] : count);
      for (let cell = 0; cell < size; cell++)
        sums[cell] += table[a + cell] + table[b + cell] + table[c + cell] + table[d + cell];
    }
  };
}

/** The shared entries and a stratum's own as one list, in which each leaf's cells rise. */
export function mergeCounts(factors: Factors, stratum: number): Counts {
  const { shared, own, units } = factors;
  const starts = new Int32Array(shared.starts.length);
  const entries = new Int32Array(shared.entries.length + (own?.entries.length ?? 0));
  const row = new Int32Array(units.length);
  // A bit for each cell that the leaf has.
  const bits = new Int32Array(Math.ceil(units.length / 32));
  let count = 0;
  for (let leaf = 0; leaf + 1 < starts.length; starts[++leaf] = count) {
    addLeaf(factors, leaf, stratum, row);
    markCells(shared, leaf, bits);
    if (own) markCells(own, leaf, bits);
    for (let word = 0; word < bits.length; word++) {
      for (; bits[word] !== 0; bits[word] &= bits[word] - 1) {
        const cell = 32 * word + 31 - Math.clz32(bits[word] & -bits[word]);
        if (row[cell] > 0) entries[count++] = (row[cell] << 16) | cell;
        row[cell] = 0;
      }
    }
  }
  return { starts, entries: entries.subarray(0, count) };
}

function markCells({ starts, entries }: Counts, leaf: number, bits: Int32Array): void {
  for (let at = starts[leaf]; at < starts[leaf + 1]; at++) bits[(entries[at] & MOST_CELLS) >> 5] |= 1 << entries[at];
}

function sparseAdder({ starts, entries }: Counts): Adder {
  return (leaves, from, to, sums) => {
    for (let k = from; k < to; k++) {
      for (let at = starts[leaves[k]], end = starts[leaves[k] + 1]; at < end; at++) {
        const entry = entries[at];
        sums[entry & 0xffff] += entry >>> 16;
      }
    }
  };
}

/** Reads rows' factors from tables that are made once for each stratum, as soon as that has been worth it. */
export class FactorReader {
  readonly #factors: Factors;
  readonly #sums: Int32Array;
  readonly #adders: Adder[] = [];
  #tables = 0;
  /** How many leaves are still to be read without a table. */
  #patience: number;

  constructor(factors: Factors) {
    this.#factors = factors;
    this.#sums = new Int32Array(factors.units.length);
    this.#patience = factors.shared.starts.length;
  }

  #addWithoutTable(leaves: Int32Array, from: number, to: number, stratum: number): void {
    const factors = this.#factors;
    for (let k = from; k < to; k++) addLeaf(factors, leaves[k], stratum, this.#sums);
    this.#patience = Math.max(0, this.#patience - (to - from));
    if (this.#patience > 0 || this.#tables === MOST_TABLES) return;
    this.#tables++;
    this.#adders[stratum] =
      factors.units.length > MOST_DENSE ? sparseAdder(mergeCounts(factors, stratum)) : denseAdder(factors, stratum);
  }

  /** Writes the factors of the row whose leaves are those from `from` to `to`. */
  write(leaves: Int32Array, from: number, to: number, stratum: number, written: Float64Array): void {
    const { floor, units, own } = this.#factors;
    const sums = this.#sums;
    const key = own ? stratum : 0;
    if (this.#adders[key]) this.#adders[key](leaves, from, to, sums);
    else this.#addWithoutTable(leaves, from, to, key);
    const perLeaf = 1 / (to - from);
    for (let cell = 0; cell < sums.length; cell++) {
      written[cell] = floor + sums[cell] * units[cell] * perLeaf;
      sums[cell] = 0;
    }
  }
}
