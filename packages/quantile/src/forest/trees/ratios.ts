// Observed over expected counts in the leaves.
import type { Sample } from "../sample.js";
import { sum, sumByCode } from "../vectors.js";
import type { Counts, Factors } from "./factors.js";
import type { Grown } from "./grow.js";

/** Each training row's cell, and its chance of every cell before the trees: `size` numbers for each row, or each stratum. */
export interface Expected {
  readonly cells: Int32Array;
  readonly size: number;
  readonly chances: Float64Array;
  readonly isByRow: boolean;
}

/** An entry for each leaf, stratum and cell that has rows. */
export interface Ratios {
  readonly starts: Int32Array;
  readonly cells: Int32Array;
  readonly strata: Int32Array;
  /** Those rows' weight over what the whole leaf was due. */
  readonly shared: Float64Array;
  /** The same over what their stratum was due, times its share of the leaf. */
  readonly own: Float64Array;
}

/** How much of a factor comes from the leaves, and how much of that from a row's own stratum. */
export interface Trust {
  readonly leaves: number;
  readonly own: number;
}

/** Rows that are due in a leaf's cells together in any case, so that one surprising row makes no huge ratio. */
const DUE_ANYWAY = 0.25;

export function countRatios(
  { members, starts }: Grown,
  { strata, strataCount, weights }: Sample,
  expected: Expected,
): Ratios {
  const { cells, size, chances, isByRow } = expected;
  const ends = new Int32Array(starts.length);
  const [entryCells, entryStrata] = [new Int32Array(members.length), new Int32Array(members.length)];
  const [shared, own] = [new Float64Array(members.length), new Float64Array(members.length)];
  const places = new Int32Array(strataCount * size).fill(-1);
  const masses = new Float64Array(strataCount);
  const present = new Int32Array(strataCount);
  const dues = new Float64Array(isByRow ? strataCount * size : 0);
  const anyway = DUE_ANYWAY / size;
  for (let leaf = 0, count = 0; leaf + 1 < starts.length; leaf++) {
    const first = count;
    let total = 0;
    let kinds = 0;
    for (let i = starts[leaf]; i < starts[leaf + 1]; i++) {
      const row = members[i];
      const at = strata[row] * size;
      const weight = weights[row];
      if (places[at + cells[row]] < first) {
        places[at + cells[row]] = count;
        entryCells[count] = cells[row];
        entryStrata[count++] = strata[row];
      }
      if (masses[strata[row]] === 0) present[kinds++] = strata[row];
      shared[places[at + cells[row]]] += weight;
      masses[strata[row]] += weight;
      total += weight;
      if (isByRow) for (let cell = 0; cell < size; cell++) dues[at + cell] += weight * chances[row * size + cell];
    }
    for (let entry = first; entry < count; entry++) {
      let all = 0;
      for (let k = 0; k < kinds; k++) {
        const at = present[k] * size + entryCells[entry];
        const due = isByRow ? dues[at] : masses[present[k]] * chances[at];
        if (present[k] === entryStrata[entry])
          own[entry] = shared[entry] / ((due * total) / masses[present[k]] + anyway);
        all += due;
      }
      shared[entry] /= all + anyway;
    }
    for (let k = 0; k < kinds; k++) {
      masses[present[k]] = 0;
      if (isByRow) for (let at = present[k] * size; at < (present[k] + 1) * size; at++) dues[at] = 0;
    }
    ends[leaf + 1] = count;
  }
  return { starts: ends, cells: entryCells, strata: entryStrata, shared, own };
}

/** A stratum that fills half of a leaf counts as much in its own entries as all do in the shared ones. */
export const OWN_SCALE = 2;

/** A cell that holds the share s of all rows can have a factor of up to this over s. */
const MOST_SHARE = 4;
const MOST_UNITS = 0x7fff;

/** Sums each leaf's values by cell, and with `byStratum` by stratum too, as whole units. */
function pack(
  ratios: Ratios,
  values: Float64Array,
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
