// Observed over expected counts in the leaves.
import { runKernel, strideOf } from "../../kernels/kernels.js";
import type { Sample } from "../sample.js";
import { sum, sumByCode } from "../vectors.js";
import type { Counts, Factors } from "./factors.js";
import type { Grown } from "./grow.js";

/** Each training row's cell, and its chance of every cell before the trees: for each row, or each stratum. */
export interface Expected {
  readonly cells: Int32Array;
  readonly size: number;
  readonly chances: Float32Array;
  readonly isByRow: boolean;
}

/** An entry for each leaf, stratum and cell that has rows. */
export interface Ratios {
  readonly starts: Int32Array;
  readonly cells: Int32Array;
  readonly strata: Int32Array;
  /** Those rows' weight over what the whole leaf was due. */
  readonly shared: Float32Array;
  /** The same over what their stratum was due, times its share of the leaf. */
  readonly own: Float32Array;
  /**
   * Four sums for each of the first rows, over its leaves in the `used` trees that have not seen it: the shared ratio of
   * its cell and the mean of all, and the same for its stratum.
   */
  readonly heldOut: Float32Array;
  readonly used: number;
}

/** How much of a factor comes from the leaves, and how much of that from a row's own stratum. */
export interface Trust {
  readonly leaves: number;
  readonly own: number;
}

/** So many rows are enough to judge the leaves by. */
const JUDGED_ROWS = 10_000;

export function countRatios(
  { rows, ranges }: Grown,
  { count, strata, strataCount, weights }: Sample,
  { cells, size, chances, isByRow }: Expected,
): Ratios {
  const stride = strideOf(size);
  let most = 0;
  for (let at = 0; at < ranges.length; at += 4) most += Math.min(ranges[at + 1] - ranges[at], strataCount * size);
  const found = runKernel("countRatios", {
    starts: [Int32Array, ranges.length / 4 + 1],
    entryCells: [Int32Array, most],
    entryStrata: [Int32Array, most],
    shared: [Float32Array, most],
    own: [Float32Array, most],
    heldOut: [Float32Array, 4 * Math.min(count, JUDGED_ROWS)],
    places: [Int32Array, strataCount * stride],
    present: [Int32Array, strataCount],
    stamps: [Int32Array, strataCount],
    masses: [Float32Array, strataCount],
    dues: [Float32Array, strataCount * stride],
    sharedByCell: [Float32Array, stride],
    ownByCell: [Float32Array, strataCount * stride],
    means: [Float32Array, 2 * strataCount],
    rows,
    ranges,
    cells,
    strata,
    weights: new Float32Array(weights),
    chances,
    size,
    stride,
    isByRow: Number(isByRow),
  });
  const entries = found.starts[found.starts.length - 1];
  return {
    starts: found.starts.slice(),
    cells: found.entryCells.slice(0, entries),
    strata: found.entryStrata.slice(0, entries),
    shared: found.shared.slice(0, entries),
    own: found.own.slice(0, entries),
    heldOut: found.heldOut.slice(),
    used: rows.length / 2,
  };
}

/** A stratum that fills half of a leaf counts as much in its own entries as all do in the shared ones. */
export const OWN_SCALE = 2;

/** A cell that holds the share s of all rows can have a factor of up to this over s. */
const MOST_SHARE = 4;
const MOST_UNITS = 0x7fff;

/** Sums each leaf's values by cell, and with `byStratum` by stratum too, as whole units. */
function pack(
  ratios: Ratios,
  values: Float32Array,
  factor: number,
  units: Float64Array,
  byStratum: boolean,
): Counts & { strata: Int32Array } {
  const { starts, cells } = ratios;
  const ends = new Int32Array(starts.length);
  const [entries, strata] = [0, 1].map(() => new Int32Array(starts[starts.length - 1]));
  const totals = new Float64Array(units.length);
  let count = 0;
  for (let leaf = 0; leaf + 1 < starts.length; leaf++) {
    if (!byStratum) for (let at = starts[leaf]; at < starts[leaf + 1]; at++) totals[cells[at]] += values[at];
    for (let at = starts[leaf]; at < starts[leaf + 1]; at++) {
      const whole = Math.min(
        MOST_UNITS,
        Math.round((factor * (byStratum ? values[at] : totals[cells[at]])) / units[cells[at]]),
      );
      totals[cells[at]] = 0;
      if (whole === 0) continue;
      strata[count] = ratios.strata[at];
      entries[count++] = (whole << 16) | cells[at];
    }
    ends[leaf + 1] = count;
  }
  return { starts: ends, entries: entries.slice(0, count), strata: strata.slice(0, count) };
}

export function toFactors(
  ratios: Ratios,
  { leaves, own }: Trust,
  { weights }: Sample,
  { cells, size }: Expected,
): Factors | undefined {
  if (leaves === 0) return undefined;
  const total = sum(weights);
  const units = sumByCode(cells, size, weights).map((mass) =>
    mass > 0 ? (MOST_SHARE * total) / (mass * MOST_UNITS) : 0,
  );
  const { starts, entries } = pack(ratios, ratios.shared, leaves * (1 - own), units, false);
  return {
    floor: 1 - leaves,
    units,
    shared: { starts, entries },
    ...(own > 0 && { own: pack(ratios, ratios.own, OWN_SCALE * leaves * own, units, true) }),
  };
}
