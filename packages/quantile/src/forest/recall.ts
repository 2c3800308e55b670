// Real records repeat their parents' values, within a call and from one call to the next. So what a model works out for
// a row is kept, in one table of fixed size for all the models of a thread, which starts afresh when it is full.
import { FairError } from "@fair/core";
import { NEW_ROW, type Rows, takeRows } from "./sample.js";

/** Writes the numbers of one row of a batch. */
export type RowWriter = (row: number, numbers: Float64Array) => void;

/** This many rows go through the trees together, which keeps them in the processor's cache. */
const ROWS_PER_BATCH = 1024;
/** 4 MB, which holds several rows of the most classes that a forest takes. */
const CAPACITY = 2 ** 19;
const SLOT_BITS = 16;
/** Half the slots stay free, so that a search soon meets one. */
const MOST_ENTRIES = 2 ** (SLOT_BITS - 1);
/** An entry starts with two words: its owner, and its stratum and fold. Its parents' values follow, and then its numbers. */
const HEAD = 1;
/** Up to this many are copied faster by a loop than through a view. */
const FEW_NUMBERS = 32;

/** Row `from + i` has its numbers in `numbers`, from `places[i]` on. They last until the next batch is asked for. */
export interface Recalled {
  readonly from: number;
  readonly places: Int32Array;
  readonly numbers: Float64Array;
}

class Memory {
  readonly numbers: Float64Array = new Float64Array(CAPACITY);
  /** The same memory, since a key is compared by its bits: NaN is then equal to itself. */
  readonly #words: Int32Array = new Int32Array(this.numbers.buffer);
  /** One more than where an entry starts, or 0 for a free slot. */
  readonly #slots: Int32Array = new Int32Array(2 ** SLOT_BITS);
  #entries: number = 0;
  #end: number = 0;

  clear(): void {
    this.#slots.fill(0);
    this.#entries = 0;
    this.#end = 0;
  }

  makeRoom(entries: number, size: number): void {
    if (this.#entries + entries > MOST_ENTRIES || this.#end + entries * size > CAPACITY) this.clear();
  }

  /** The place of the numbers of the key that stands at the end, or 0 if it is new and now has the next place. */
  #enter(length: number, width: number): number {
    const words = this.#words;
    const slots = this.#slots;
    const key = 2 * this.#end;
    let hash = 0;
    for (let at = key; at < key + 2 * length; at += 2) {
      hash = Math.imul(hash ^ words[at] ^ words[at + 1], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = Math.imul(hash, 0x85ebca6b) >>> (32 - SLOT_BITS);
    for (; slots[slot] > 0; slot = (slot + 1) & (slots.length - 1)) {
      const other = 2 * (slots[slot] - 1);
      let same = 0;
      while (same < 2 * length && words[other + same] === words[key + same]) same++;
      if (same === 2 * length) return slots[slot] - 1 + length;
    }
    slots[slot] = this.#end + 1;
    this.#entries++;
    this.#end += length + width;
    return 0;
  }

  /** Gives each row of a batch its place, and returns the rows whose numbers are yet to be written there. */
  find(owner: number, width: number, { columns, strata, folds }: Rows, from: number, places: Int32Array): number[] {
    const { numbers } = this;
    const words = this.#words;
    const fresh: number[] = [];
    for (let row = from; row < from + places.length; row++) {
      const key = this.#end;
      words[2 * key] = owner;
      words[2 * key + 1] = strata[row] * (NEW_ROW + 1) + folds[row];
      for (let j = 0; j < columns.length; j++) numbers[key + HEAD + j] = columns[j].values[row];
      const known = this.#enter(HEAD + columns.length, width);
      places[row - from] = known || key + HEAD + columns.length;
      if (known === 0) fresh.push(row);
    }
    return fresh;
  }
}

let memory: Memory | undefined;
/** Owners go by number, so that the table keeps no model alive. */
const owners = /* @__PURE__ */ new WeakMap<object, number>();
let ownerCount = 0;

function writeFresh(write: RowWriter, fresh: readonly number[], width: number, batch: Recalled): void {
  const numbers = new Float64Array(width);
  for (let i = 0; i < fresh.length; i++) {
    write(i, numbers);
    batch.numbers.set(numbers, batch.places[fresh[i] - batch.from]);
  }
}

/**
 * The `width` numbers of every row, a batch at a time. They must depend on the owner and the row alone, and `prepare`
 * is asked only about rows that are not remembered.
 */
export function* recall<Owner extends object>(
  owner: Owner,
  width: number,
  prepare: (owner: Owner, rows: Rows) => RowWriter,
  rows: Rows,
): Generator<Recalled> {
  memory ??= new Memory();
  if (!owners.has(owner)) owners.set(owner, ++ownerCount);
  const size = HEAD + rows.columns.length + width;
  const most = Math.min(ROWS_PER_BATCH, Math.floor(CAPACITY / size));
  if (most === 0) throw new FairError("too-many-columns", `The forest cannot read ${rows.columns.length} columns.`);
  for (let from = 0; from < rows.count; from += most) {
    const batch = { from, places: new Int32Array(Math.min(most, rows.count - from)), numbers: memory.numbers };
    memory.makeRoom(batch.places.length, size);
    try {
      const fresh = memory.find(owners.get(owner) as number, width, rows, from, batch.places);
      if (fresh.length > 0) writeFresh(prepare(owner, takeRows(rows, fresh)), fresh, width, batch);
    } catch (error) {
      // An entry without its numbers would be a wrong answer later.
      memory.clear();
      throw error;
    }
    yield batch;
  }
}

function copyOut({ from, places, numbers }: Recalled, width: number, all: Float64Array): void {
  for (let i = 0; i < places.length; i++) {
    const to = (from + i) * width;
    if (width > FEW_NUMBERS) all.set(numbers.subarray(places[i], places[i] + width), to);
    else for (let k = 0; k < width; k++) all[to + k] = numbers[places[i] + k];
  }
}

/** The same numbers in an array of their own, row after row. */
export function recallAll<Owner extends object>(
  owner: Owner,
  width: number,
  prepare: (owner: Owner, rows: Rows) => RowWriter,
  rows: Rows,
): Float64Array {
  const all = new Float64Array(rows.count * width);
  for (const batch of recall(owner, width, prepare, rows)) copyOut(batch, width, all);
  return all;
}
