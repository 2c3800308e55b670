import { countBelow } from "@fair/core/internal";
import type { Rows } from "../sample.js";
import { clamp, isSmallWhole, SMALL_WHOLES } from "../search.js";
import { type Binning, THRESHOLD_BITS } from "./tree.js";

/** The most positions that a split can choose among, missing included. */
export const POSITIONS: number = 1 << THRESHOLD_BITS;

/**
 * The bins of all parents in one numbering, as slots. A tree reads a slot's position from one table, without asking
 * what kind of parent it belongs to.
 */
export interface Slots {
  /** Each parent's first slot. */
  readonly starts: Int32Array;
  /** The levels of nominal parents take this many slots, at the front. */
  readonly levelCount: number;
  /** A new table of positions, in which the bins of the ordered parents are filled in. */
  readonly positions: Uint8Array;
}

export function layOutSlots(binnings: readonly Binning[]): Slots {
  const levelCount = binnings.reduce((total, { cuts, size }) => total + (cuts ? 0 : size), 0);
  const positions = new Uint8Array(binnings.reduce((total, { size }) => total + size, 0));
  const starts = new Int32Array(binnings.length);
  let nextLevel = 0;
  let nextBin = levelCount;
  for (const [parent, { cuts, size }] of binnings.entries()) {
    starts[parent] = cuts ? nextBin : nextLevel;
    if (cuts) for (let bin = 0; bin < size; bin++) positions[nextBin++] = bin;
    else nextLevel += size;
  }
  return { starts, levelCount, positions };
}

/** Writes one parent's slots, `width` apart. */
function slotColumn(
  { cuts, missing }: Binning,
  start: number,
  values: Float64Array,
  slots: Int32Array,
  at: number,
): void {
  const width = (slots.length / values.length) | 0;
  const known = cuts && values.length > SMALL_WHOLES ? new Int32Array(SMALL_WHOLES).fill(-1) : undefined;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const isKept = known !== undefined && isSmallWhole(value);
    let bin = isKept ? known[value | 0] : -1;
    if (bin < 0) {
      bin = Number.isNaN(value) ? missing : cuts ? countBelow(cuts, value) : clamp(value, 0, missing) | 0;
      if (isKept) known[value | 0] = bin;
    }
    slots[at + i * width] = start + bin;
  }
}

/** Each row's slot for each parent, row after row. */
export function slotRows(binnings: readonly Binning[], starts: Int32Array, { columns, count }: Rows): Int32Array {
  const slots = new Int32Array(count * binnings.length);
  for (let j = 0; j < binnings.length; j++) slotColumn(binnings[j], starts[j], columns[j].values, slots, j);
  return slots;
}
