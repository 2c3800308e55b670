// What the leaves say of each cell of the target: how much commoner it is among a row's neighbours than was expected.
import { byKernels, runKernel, strideOf } from "../../kernels/kernels.js";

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
/** With more strata than this, a table for each would take too much memory. */
export const MOST_TABLES = 8;

export function addLeaf({ shared, own }: Factors, leaf: number, stratum: number, sums: Int32Array): void {
  for (let at = shared.starts[leaf]; at < shared.starts[leaf + 1]; at++)
    sums[shared.entries[at] & MOST_CELLS] += shared.entries[at] >> 16;
  for (let at = own?.starts[leaf] ?? 0; own && at < own.starts[leaf + 1]; at++) {
    if (own.strata[at] === stratum) sums[own.entries[at] & MOST_CELLS] += own.entries[at] >> 16;
  }
}

/** Each leaf's units of every cell, for each of some strata. */
function tablesOf(factors: Factors, strataCount: number): Uint16Array {
  const [stride, count] = [strideOf(factors.units.length), factors.shared.starts.length - 1];
  const tables = new Uint16Array(strataCount * count * stride);
  const row = new Int32Array(stride);
  for (let at = 0; at < strataCount * count; at++) {
    addLeaf(factors, at % count, Math.floor(at / count), row);
    for (let cell = 0; cell < stride; row[cell++] = 0) tables[at * stride + cell] = row[cell];
  }
  return tables;
}

/** What the kernel `sumLeaves` does. */
function sumLeaves(
  leaves: Int32Array,
  strata: Int32Array,
  tables: Uint16Array,
  step: number,
  stride: number,
): Int32Array {
  const sums = new Int32Array(strata.length * stride);
  for (let row = 0, used = leaves.length / strata.length; row < strata.length; row++) {
    for (let cell = 0; cell < stride; cell++) {
      const from = strata[row] * step + cell;
      let sum = 0;
      for (let k = row * used; k < (row + 1) * used; k++) sum += tables[from + leaves[k] * stride];
      sums[row * stride + cell] = sum;
    }
  }
  return sums;
}

/** Some rows' strata, and their leaves, row after row. */
interface Reached {
  readonly strata: Int32Array;
  readonly leaves: Int32Array;
}

/** Reads the factors of a block's rows. */
export class FactorReader {
  /** The factors of the row that was read last. */
  readonly cells: Float64Array;
  readonly #factors: Factors;
  readonly #tableCount: number;
  readonly #row: Int32Array;
  #tables: Uint16Array | undefined;
  #block!: Reached;
  #sums: Int32Array | undefined;

  constructor(factors: Factors, strataCount: number) {
    this.cells = new Float64Array(factors.units.length);
    this.#factors = factors;
    this.#tableCount = factors.own ? strataCount : 1;
    this.#row = new Int32Array(factors.units.length);
  }

  /** Sums all rows' leaves at once, where cells and strata are few enough for tables. */
  open(block: Reached): void {
    const { strata, leaves } = block;
    const [count, stride] = [this.#tableCount, strideOf(this.cells.length)];
    this.#block = block;
    if (stride > MOST_DENSE || count > MOST_TABLES) return;
    this.#tables ??= tablesOf(this.#factors, count);
    const [tables, step] = [this.#tables, count > 1 ? this.#tables.length / count : 0];
    this.#sums =
      byKernels(strata.length, tables.byteLength, () =>
        runKernel("sumLeaves", { sums: [Int32Array, strata.length * stride], leaves, strata, tables, step, stride }),
      )?.sums.slice() ?? sumLeaves(leaves, strata, tables, step, stride);
  }

  /** What a kernel makes the block's factors from, if `open` has summed its leaves. */
  get summed(): { sums: Int32Array; units: Float64Array; floor: number; perLeaf: number } | undefined {
    const [{ floor, units }, { strata, leaves }] = [this.#factors, this.#block];
    return this.#sums && { sums: this.#sums, units, floor, perLeaf: 1 / (leaves.length / strata.length) };
  }

  #sumEntries(row: number, used: number): Int32Array {
    const { strata, leaves } = this.#block;
    const sums = this.#row.fill(0);
    for (let k = row * used; k < (row + 1) * used; k++) addLeaf(this.#factors, leaves[k], strata[row], sums);
    return sums;
  }

  read(row: number): void {
    const { floor, units } = this.#factors;
    const { cells } = this;
    const used = (this.#block.leaves.length / this.#block.strata.length) | 0;
    const sums = this.#sums ?? this.#sumEntries(row, used);
    const first = this.#sums ? row * strideOf(cells.length) : 0;
    const perLeaf = 1 / used;
    for (let cell = 0; cell < cells.length; cell++) cells[cell] = floor + sums[first + cell] * units[cell] * perLeaf;
  }
}
