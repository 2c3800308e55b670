// The distribution of the hidden value over each stratum's rows, from which thresholds are read.
import { extrapolate } from "../../numeric/interpolate.js";
import { normalCdf, normalQuantile } from "../../numeric/normal.js";
import type { Sample } from "../sample.js";
import { clamp } from "../search.js";
import { dot, sum } from "../vectors.js";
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

/** A cell sums its rows' weight, and their weighted locations and scales with the squares of both. */
const SUMS = 5;

/** For each row, which of `count` equal cells between the least and the greatest value it lies in. */
function cellsOf(values: Float64Array, count: number): Int32Array {
  let low = values[0];
  let high = values[0];
  for (let row = 0; row < values.length; row++) {
    low = Math.min(low, values[row]);
    high = Math.max(high, values[row]);
  }
  const factor = count / (high - low || 1);
  const cells = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) cells[row] = Math.min((values[row] - low) * factor, count - 1);
  return cells;
}

/** Locations are bounded, so that one stray row cannot stretch the grid, and measured from their mean. */
function centerLocations(locations: Float64Array, weights: Float64Array): { center: number; offsets: Float64Array } {
  const offsets = new Float64Array(locations.length);
  for (let row = 0; row < offsets.length; row++) offsets[row] = clamp(locations[row], -2 * GRID.reach, 2 * GRID.reach);
  const center = dot(offsets, weights) / sum(weights);
  for (let row = 0; row < offsets.length; row++) offsets[row] -= center;
  return { center, offsets };
}

/** The sums of all cells, stratum after stratum. */
function sumCells({ strata, strataCount, weights }: Sample, offsets: Float64Array, scales: Float64Array): Float64Array {
  const [across, down] = [cellsOf(offsets, CELLS.location), cellsOf(scales, CELLS.scale)];
  const sums = new Float64Array(SUMS * strataCount * CELLS.location * CELLS.scale);
  for (let row = 0; row < offsets.length; row++) {
    const at = SUMS * ((strata[row] * CELLS.location + across[row]) * CELLS.scale + down[row]);
    sums[at] += weights[row];
    sums[at + 1] += weights[row] * offsets[row];
    sums[at + 2] += weights[row] * offsets[row] * offsets[row];
    sums[at + 3] += weights[row] * scales[row];
    sums[at + 4] += weights[row] * scales[row] * scales[row];
  }
  return sums;
}

function addNormal(levels: Float64Array, values: Float64Array, part: number, middle: number, spread: number): void {
  const precision = 1 / spread;
  for (let i = 0; i < levels.length; i++) levels[i] += part * normalCdf((values[i] - middle) * precision);
}

/** One stratum's distribution function at `values`, from its cells. */
function levelsAt(values: Float64Array, sums: Float64Array, center: number, noise: Mixture): Float64Array {
  const levels = new Float64Array(values.length);
  let total = 0;
  for (let at = 0; at < sums.length; at += SUMS) total += sums[at];
  for (let at = 0; at < sums.length; at += SUMS) {
    const weight = sums[at];
    if (weight === 0) continue;
    const offset = sums[at + 1] / weight;
    const scatter = Math.max(0, sums[at + 2] / weight - offset * offset);
    for (const { share, mean, spread } of noise) {
      const middle = center + offset + (sums[at + 3] / weight) * mean;
      const variance = scatter + (sums[at + 4] / weight) * spread * spread;
      addNormal(levels, values, (share * weight) / total, middle, Math.sqrt(variance));
    }
  }
  return levels;
}

export function hiddenByStratum(sample: Sample, { locations, scales }: Placement, noise: Mixture): Hidden[] {
  const { weights, strataCount } = sample;
  const { center, offsets } = centerLocations(locations, weights);
  const sums = sumCells(sample, offsets, scales);
  let squares = 0;
  for (let at = 0; at < sums.length; at += SUMS) squares += sums[at + 2] + sums[at + 4];
  const spread = Math.sqrt(squares / sum(weights));
  const values = Float64Array.from({ length: GRID.points }, (_, i) => {
    const even = (2 * i) / (GRID.points - 1) - 1;
    return center + spread * even * (GRID.middle + (GRID.reach - GRID.middle) * even * even);
  });
  const size = sums.length / strataCount;
  return Array.from({ length: strataCount }, (_, stratum) => {
    const levels = levelsAt(values, sums.subarray(stratum * size, (stratum + 1) * size), center, noise);
    return { values, scores: levels.map((level, i) => toScore(level) + i * LEAST_RISE) };
  });
}
