import { type Rows, takeRows } from "../sample.js";

/** Writes one row's histogram. Holding one at a time keeps memory flat when there are hundreds of classes. */
export type HistogramReader = (row: number, histogram: Float64Array) => void;

/** This many rows go through the trees together, which keeps them in the processor's cache. */
const ROWS_PER_BATCH = 512;

function hashRows({ count, columns, strata, folds }: Rows): Int32Array {
  const hashes = new Int32Array(count);
  for (let i = 0; i < count; i++) hashes[i] = strata[i] * 31 + folds[i];
  for (const { values } of columns) {
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * count);
    for (let i = 0; i < count; i++) {
      const mixed = Math.imul(hashes[i] ^ words[2 * i] ^ words[2 * i + 1], 0x9e3779b1);
      hashes[i] = mixed ^ (mixed >>> 15);
    }
  }
  return hashes;
}

function sameRow({ columns, strata, folds }: Rows, a: number, b: number): boolean {
  if (strata[a] !== strata[b] || folds[a] !== folds[b]) return false;
  for (const { values } of columns) if (!Object.is(values[a], values[b])) return false;
  return true;
}

/** The first of each set of equal rows, and for every row the next one equal to it, or -1. */
function chainEqualRows(rows: Rows): { firsts: Int32Array; next: Int32Array } {
  const hashes = hashRows(rows);
  const shift = Math.clz32(rows.count | 1) - 1;
  const slots = new Int32Array(2 << (31 - shift)).fill(-1);
  const next = new Int32Array(rows.count).fill(-1);
  const firsts: number[] = [];
  for (let row = 0; row < rows.count; row++) {
    let slot = Math.imul(hashes[row], 0x85ebca6b) >>> shift;
    while (slots[slot] >= 0 && !(hashes[slots[slot]] === hashes[row] && sameRow(rows, slots[slot], row))) {
      slot = (slot + 1) % slots.length;
    }
    const first = slots[slot];
    if (first < 0) {
      slots[slot] = row;
      firsts.push(row);
    } else {
      next[row] = next[first];
      next[first] = row;
    }
  }
  return { firsts: new Int32Array(firsts), next };
}

/** Some rows that all differ. Row i stands for the row `firsts[i]` of the whole, and for those chained to it in `next`. */
interface DistinctRows {
  readonly batch: Rows;
  readonly firsts: Int32Array;
  readonly next: Int32Array;
}

/** Real records repeat, so what depends on a row alone is worked out for the first of its kind. */
export function* distinctBatches(rows: Rows): Generator<DistinctRows> {
  if (rows.count === 1) return yield { batch: rows, firsts: Int32Array.of(0), next: Int32Array.of(-1) };
  const { firsts: all, next } = chainEqualRows(rows);
  for (let from = 0; from < all.length; from += ROWS_PER_BATCH) {
    const firsts = all.subarray(from, from + ROWS_PER_BATCH);
    yield { batch: takeRows(rows, firsts), firsts, next };
  }
}

/** Calls `visit` with every row's histogram of `size` numbers. */
export function visitHistograms(
  rows: Rows,
  size: number,
  prepare: (batch: Rows) => HistogramReader,
  visit: (row: number, histogram: Float64Array) => void,
): void {
  const histogram = new Float64Array(size);
  for (const { batch, firsts, next } of distinctBatches(rows)) {
    const read = prepare(batch);
    for (let i = 0; i < batch.count; i++) {
      read(i, histogram);
      for (let row = firsts[i]; row >= 0; row = next[row]) visit(row, histogram);
    }
  }
}
