import type { Rows } from "../sample.js";
import { countBelow, cutPoints, sortPresent } from "../search.js";
import { straightWarp, symmetrizingWarp, type Warp, warp } from "./warp.js";

/** Screening groups a number into at most this many cells. */
const CELLS = 32;
const MOST_SORTED = 1024;

/** One way to read a column. A column may be read in several: as it is, as a logarithm, and as missing or not. */
export type Input =
  | { readonly column: number; readonly as: "number"; readonly warp: Warp }
  | { readonly column: number; readonly as: "missing" }
  | { readonly column: number; readonly as: "level"; readonly levels: number };

/** An input with its values in a sample. */
export interface Axis {
  readonly input: Input;
  readonly values: Float64Array;
  /** Each row's level, or its cell of nearby numbers. */
  readonly cells: Int32Array;
  /** Per cell: its mean value. */
  readonly centers: Float64Array;
  /** Per cell: its number of rows. */
  readonly counts: Float64Array;
  /** The rows in ascending order, once something has needed them. */
  order?: Int32Array;
}

export function chooseInputs({ kind, levels, values }: Rows["columns"][number], column: number): Input[] {
  if (kind === "nominal" && levels) return [{ column, as: "level", levels: levels.length + 1 }];
  const sorted = sortPresent(values);
  if (sorted.length === 0) return [];
  const warps = [straightWarp(sorted), levels ? undefined : symmetrizingWarp(sorted)];
  const inputs = warps.flatMap((found): Input[] => (found?.unit ? [{ column, as: "number", warp: found }] : []));
  return sorted.length < values.length ? [...inputs, { column, as: "missing" }] : inputs;
}

/** A missing level is the last one, and a missing number is 0. */
export function readInput(input: Input, raw: Float64Array): Float64Array {
  const values = new Float64Array(raw.length);
  for (let i = 0; i < raw.length; i++) {
    const value = raw[i];
    if (input.as === "number") values[i] = Number.isNaN(value) ? 0 : warp(input.warp, value);
    else if (input.as === "missing") values[i] = Number.isNaN(value) ? 1 : 0;
    else values[i] = value >= 0 && value < input.levels ? Math.floor(value) : input.levels - 1;
  }
  return values;
}

export function toAxis(input: Input, raw: Float64Array): Axis {
  const values = readInput(input, raw);
  const cuts = input.as === "level" ? undefined : cutPoints(values, CELLS, MOST_SORTED);
  const size = input.as === "level" ? input.levels : (cuts?.length ?? 0) + 1;
  const cells = new Int32Array(values.length);
  const sums = new Float64Array(size);
  const counts = new Float64Array(size);
  for (let i = 0; i < values.length; i++) {
    cells[i] = cuts ? countBelow(cuts, values[i]) : values[i];
    sums[cells[i]] += values[i];
    counts[cells[i]]++;
  }
  // No value need lie above the last cut.
  const filled = cuts && counts[size - 1] === 0 ? size - 1 : size;
  const centers = sums.subarray(0, filled).map((total, cell) => total / (counts[cell] || 1));
  return { input, values, cells, counts: counts.subarray(0, filled), centers };
}

export function ascendingRows(axis: Axis): Int32Array {
  if (axis.order) return axis.order;
  const sorted = axis.values.toSorted();
  const placed = new Int32Array(sorted.length);
  axis.order = new Int32Array(sorted.length);
  for (let row = 0; row < sorted.length; row++) {
    const first = countBelow(sorted, axis.values[row]);
    axis.order[first + placed[first]++] = row;
  }
  return axis.order;
}
