// A table holds one number for each level of a parent, or for each knot of a curve along it.
import { countBelow } from "@fair/core/internal";
import { allInUnits } from "../ruler.js";
import { FOLDS, type Rows } from "../sample.js";
import { clamp } from "../search.js";
import type { Axis } from "./inputs.js";

/** One stratum against the others. `share` is its part of all the weight. */
export interface Contrast {
  readonly stratum: number;
  readonly share: number;
}

export interface Table {
  readonly axis: Axis;
  /** Absent when all strata share the table. */
  readonly contrast?: Contrast;
  /** Its numbers without each fold in turn, and then with all rows. */
  readonly values: Float32Array;
}

/** Each row lies `fractions` of the way from its cell's number to the next. */
export interface Positions {
  readonly cells: Int32Array;
  readonly fractions: Float64Array;
}

/** A table of levels has one spare number at the end, so that every cell has a next. */
export function sizeOf(axis: Axis): number {
  return "knots" in axis ? axis.knots.length : axis.levels + 1;
}

function amongLevels(levels: number, codes: Float64Array): Positions {
  const cells = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) cells[row] = codes[row] < levels ? codes[row] : levels - 1;
  return { cells, fractions: new Float64Array(codes.length) };
}

/** It turns `units` into the fractions. */
function amongKnots(knots: Float64Array, units: Float64Array): Positions {
  const cells = new Int32Array(units.length);
  for (let row = 0; row < units.length; row++) {
    const cell = clamp(countBelow(knots, units[row]) - 1, 0, knots.length - 2);
    cells[row] = cell;
    units[row] = (units[row] - knots[cell]) / (knots[cell + 1] - knots[cell]);
  }
  return { cells, fractions: units };
}

export function positionsOn(axis: Axis, values: Float64Array): Positions {
  return "knots" in axis ? amongKnots(axis.knots, allInUnits(axis.ruler, values)) : amongLevels(axis.levels, values);
}

/** What a part counts for in a stratum. A contrast averages to 0, so it leaves alone what the strata share. */
export function factorIn(contrast: Contrast | undefined, stratum: number): number {
  return contrast ? Number(stratum === contrast.stratum) - contrast.share : 1;
}

export function addTable(
  { axis, contrast, values }: Table,
  rows: Rows,
  column: Float64Array,
  sums: Float64Array,
): void {
  const { cells, fractions } = positionsOn(axis, column);
  const size = values.length / (FOLDS + 1);
  for (let row = 0; row < sums.length; row++) {
    const at = rows.folds[row] * size + cells[row];
    sums[row] += factorIn(contrast, rows.strata[row]) * (values[at] + fractions[row] * (values[at + 1] - values[at]));
  }
}
