// A parent is read once, as a small whole code for each row. Regressions, trees and the overlap all work on the codes.
import { countBelow } from "@fair/core/internal";
import { clamp, largest } from "./vectors.js";

/**
 * For a number, code 2k + 1 is knot k, even codes lie around the knots, and the last is a missing value. For
 * categories, `codes` has each level's and then a missing one's, and code 0 stands for all that too few people have.
 */
export type Binning = { readonly knots: Float64Array } | { readonly codes: Int32Array };

export interface Binned {
  readonly codes: Int32Array;
  /** For a number: how far each row is from the knot below to the next. Beyond the ends, the end intervals continue. */
  readonly fractions?: Float64Array;
}

export function sizeOf(binning: Binning): number {
  return "knots" in binning ? 2 * binning.knots.length + 2 : 1 + largest(binning.codes);
}

/** The first of the two knots that an even code's fractions refer to. */
export function intervalOf(code: number, knots: number): number {
  return clamp((code >> 1) - 1, 0, knots - 2);
}

function binNumbers(knots: Float64Array, values: Float64Array): Binned {
  const codes = new Int32Array(values.length);
  const fractions = new Float64Array(values.length);
  const count = knots.length;
  // Nothing is carried further than one more range, so that one wild cell has bounded influence.
  const range = count > 1 ? knots[count - 1] - knots[0] : 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const below = countBelow(knots, value);
    if (Number.isNaN(value)) codes[row] = 2 * count + 1;
    else if (below < count && knots[below] === value) codes[row] = 2 * below + 1;
    else {
      codes[row] = 2 * below;
      if (count < 2) continue;
      const k = clamp(below - 1, 0, count - 2);
      fractions[row] =
        (clamp(value, knots[0] - range, knots[count - 1] + range) - knots[k]) / (knots[k + 1] - knots[k]);
    }
  }
  return { codes, fractions };
}

function binLevels(known: Int32Array, values: Float64Array): Binned {
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++)
    codes[row] = known[values[row] >= 0 ? values[row] | 0 : known.length - 1];
  return { codes };
}

export function binColumn(binning: Binning, values: Float64Array): Binned {
  return "knots" in binning ? binNumbers(binning.knots, values) : binLevels(binning.codes, values);
}

/** Adds a table's value to each row's sum. From `offset` on, a table has a value and a slope for each code. */
export function addTable(
  sums: Float64Array,
  { codes, fractions }: Binned,
  tables: Float64Array,
  offset: number = 0,
): void {
  if (!fractions) for (let row = 0; row < sums.length; row++) sums[row] += tables[offset + 2 * codes[row]];
  else {
    for (let row = 0; row < sums.length; row++) {
      const at = offset + 2 * codes[row];
      sums[row] += tables[at] + fractions[row] * tables[at + 1];
    }
  }
}

/** The same where each row picks one of several tables, which may be absent. */
export function addPicked(
  sums: Float64Array,
  { codes, fractions }: Binned,
  tables: readonly (Float64Array | undefined)[],
  picks: Int32Array,
  offset: number = 0,
): void {
  for (let row = 0; row < sums.length; row++) {
    const table = tables[picks[row]];
    const at = offset + 2 * codes[row];
    if (table) sums[row] += fractions ? table[at] + fractions[row] * table[at + 1] : table[at];
  }
}
