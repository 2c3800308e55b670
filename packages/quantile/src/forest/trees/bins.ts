import { countBelow } from "@fair/core/internal";
import type { Rows } from "../sample.js";
import { clamp, cutPoints, sortedSample } from "../search.js";
import { type Binning, THRESHOLD_BITS } from "./tree.js";

/** The most positions that a split can choose among, missing included. */
export const POSITIONS: number = 1 << THRESHOLD_BITS;

export function chooseBinning({ kind, levels, values }: Rows["columns"][number]): Binning {
  if (kind === "nominal" && levels) return { size: levels.length + 1, missing: levels.length };
  const cuts = cutPoints(values, POSITIONS - 1);
  if (values.some(Number.isNaN)) return { cuts, size: cuts.length + 2, missing: cuts.length + 1 };
  // Nothing was learnt about missing values, so one that comes later counts as typical.
  const sorted = sortedSample(values);
  return { cuts, size: cuts.length + 1, missing: countBelow(cuts, sorted[sorted.length >> 1]) };
}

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

/** Each row's slot for each parent, row after row. */
export function slotRows(binnings: readonly Binning[], starts: Int32Array, { columns, count }: Rows): Int32Array {
  const width = binnings.length;
  const slots = new Int32Array(count * width);
  for (let j = 0; j < width; j++) {
    const { cuts, missing } = binnings[j];
    const { values } = columns[j];
    for (let i = 0; i < count; i++) {
      const value = values[i];
      const bin = cuts ? countBelow(cuts, value) : clamp(value, 0, missing);
      slots[i * width + j] = starts[j] + (Number.isNaN(value) ? missing : bin);
    }
  }
  return slots;
}
