// An ordered target, or a hidden value behind it, is location + scale × noise. All strata share the two functions, so
// their errors cancel between a person and their twin.
import { exp } from "../../../portable-math.js";
import { type Predictor, predict } from "../regression/predictor.js";
import { type Rows, takeRows } from "../sample.js";
import { clamp } from "../search.js";
import { sequence } from "../vectors.js";

export interface Latent {
  readonly location: Predictor;
  /** It reads the location as one more column. */
  readonly logScale: Predictor;
  /** The log scale stays within what training saw: an exponential must not be extrapolated. */
  readonly lowest: number;
  readonly highest: number;
}

/** Each row's location and scale. */
export interface Placement {
  readonly locations: Float64Array;
  readonly scales: Float64Array;
}

export function toScales(logScales: Float64Array, lowest: number, highest: number): Float64Array {
  const scales = new Float64Array(logScales.length);
  for (let row = 0; row < scales.length; row++) scales[row] = exp(clamp(logScales[row], lowest, highest));
  return scales;
}

/** Rows are placed this many at a time, so that their inputs stay in the processor's cache. */
const ROWS_PER_BLOCK = 2048;

function placeBlock({ location, logScale, lowest, highest }: Latent, rows: Rows): Placement {
  const columns = rows.columns.map(({ values }) => values);
  const locations = predict(location, rows, columns);
  return { locations, scales: toScales(predict(logScale, rows, [...columns, locations]), lowest, highest) };
}

function* placeBlocks(latent: Latent, rows: Rows, { locations, scales }: Placement): Generator<void> {
  const all = sequence(rows.count);
  for (let from = 0; from < rows.count; from += ROWS_PER_BLOCK) {
    const block = placeBlock(latent, takeRows(rows, all.subarray(from, from + ROWS_PER_BLOCK)));
    locations.set(block.locations, from);
    scales.set(block.scales, from);
    yield;
  }
}

const blank = ({ count }: Rows): Placement => ({ locations: new Float64Array(count), scales: new Float64Array(count) });

export function place(latent: Latent, rows: Rows): Placement {
  if (rows.count <= ROWS_PER_BLOCK) return placeBlock(latent, rows);
  const placement = blank(rows);
  Array.from(placeBlocks(latent, rows, placement));
  return placement;
}
