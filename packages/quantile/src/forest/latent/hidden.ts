// The distribution of the hidden value over each stratum's rows, from which thresholds are read.
import { extrapolate } from "../../numeric/interpolate.js";
import { normalCdf, normalQuantile } from "../../numeric/normal.js";
import { dot, rowsByStratum, type Sample, sum } from "../sample.js";
import { clamp } from "../search.js";
import type { Placement } from "./latent.js";
import type { Mixture } from "./mixture.js";

/** Rows are merged into this many cells of location by this many of scale, each taken as one row. */
const CELLS = { location: 64, scale: 4 };
/** The distribution is known at this many points, which are closest in the middle and reach this many spreads out. */
const GRID = { points: 113, middle: 2.5, reach: 8 };
/** A slope this small keeps the line invertible where no row has any mass. */
const LEAST_RISE = 1e-7;
/** No level is trusted nearer to 0 or 1. */
const RAREST = 1e-9;

/** The hidden value's distribution function, as a broken line from values to normal scores. */
export interface Hidden {
  readonly values: Float64Array;
  readonly scores: Float64Array;
}

export function toScore(level: number): number {
  return normalQuantile(clamp(level, RAREST, 1 - RAREST));
}

export const scoreAt = ({ values, scores }: Hidden, value: number): number =>
  extrapolate(values, scores, clamp(value, values[0], values[values.length - 1]));
export const valueAt = ({ values, scores }: Hidden, score: number): number =>
  extrapolate(scores, values, clamp(score, scores[0], scores[scores.length - 1]));

function cellFinder(values: Float64Array, low: number, high: number, cells: number): (row: number) => number {
  const factor = cells / (high - low || 1);
  return (row) => clamp(Math.floor((values[row] - low) * factor), 0, cells - 1);
}

export function hiddenByStratum(sample: Sample, { locations, scales }: Placement, noise: Mixture): Hidden[] {
  const { weights } = sample;
  // Locations are bounded, so that one stray row cannot stretch the grid.
  const bounded = locations.map((location) => clamp(location, -2 * GRID.reach, 2 * GRID.reach));
  const center = dot(bounded, weights) / sum(weights);
  const squares = bounded.map((value, row) => (value - center) * (value - center) + scales[row] * scales[row]);
  const spread = Math.sqrt(dot(squares, weights) / sum(weights));
  const values = Float64Array.from({ length: GRID.points }, (_, i) => {
    const even = (2 * i) / (GRID.points - 1) - 1;
    return center + spread * even * (GRID.middle + (GRID.reach - GRID.middle) * even * even);
  });
  const range = (all: Float64Array): [number, number] => [
    all.reduce((a, b) => Math.min(a, b)),
    all.reduce((a, b) => Math.max(a, b)),
  ];
  const locationCell = cellFinder(bounded, ...range(bounded), CELLS.location);
  const scaleCell = cellFinder(scales, ...range(scales), CELLS.scale);
  return rowsByStratum(sample).map((rows) => {
    const sums = new Float64Array(5 * CELLS.location * CELLS.scale);
    let total = 0;
    for (const row of rows) {
      const at = 5 * (locationCell(row) * CELLS.scale + scaleCell(row));
      total += weights[row];
      sums[at] += weights[row];
      sums[at + 1] += weights[row] * (bounded[row] - center);
      sums[at + 2] += weights[row] * (bounded[row] - center) * (bounded[row] - center);
      sums[at + 3] += weights[row] * scales[row];
      sums[at + 4] += weights[row] * scales[row] * scales[row];
    }
    const levels = new Float64Array(GRID.points);
    for (let at = 0; at < sums.length; at += 5) {
      if (sums[at] === 0) continue;
      const [location, locationSquare, scale, scaleSquare] = sums
        .subarray(at + 1, at + 5)
        .map((part) => part / sums[at]);
      for (const { share, mean, spread } of noise) {
        const variance = Math.max(0, locationSquare - location * location) + scaleSquare * spread * spread;
        const [middle, precision] = [center + location + scale * mean, 1 / Math.sqrt(variance)];
        const part = (share * sums[at]) / total;
        for (let i = 0; i < levels.length; i++) levels[i] += part * normalCdf((values[i] - middle) * precision);
      }
    }
    return { values, scores: levels.map((level, i) => toScore(level) + i * LEAST_RISE) };
  });
}
