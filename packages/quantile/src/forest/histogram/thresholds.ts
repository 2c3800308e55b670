// The thresholds that cut a hidden normal value into bins, set so that the bins get the shares that were seen.

import { logistic, logit } from "../../portable-math.js";
import { normalCdf } from "../normal.js";
import type { Placement } from "../regression/location-scale.js";
import { clamp, interpolate } from "../search.js";

const LOCATION_CELLS = 48;
const SCALE_CELLS = 4;
const GRID = 64;
const RAREST = 1e-9;

/** The hidden value's distribution function over a set of rows, as a broken line in log odds. */
export interface Hidden {
  readonly values: Float64Array;
  readonly logOdds: Float64Array;
}

function cellFinder(values: Float64Array, rows: Int32Array, cells: number): (row: number) => number {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < rows.length; i++) {
    low = Math.min(low, values[rows[i]]);
    high = Math.max(high, values[rows[i]]);
  }
  const scale = cells / ((high - low) * 1.000123 + 1e-9);
  return (row) => Math.floor((values[row] - low) * scale);
}

/** Merges rows of like location and scale into one normal each. */
function mergeRows({ locations, scales }: Placement, weights: Float64Array, rows: Int32Array): number[][] {
  const locationCell = cellFinder(locations, rows, LOCATION_CELLS);
  const scaleCell = cellFinder(scales, rows, SCALE_CELLS);
  const sums = new Float64Array(3 * LOCATION_CELLS * SCALE_CELLS);
  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const at = 3 * (locationCell(row) * SCALE_CELLS + scaleCell(row));
    total += weights[row];
    sums[at] += weights[row];
    sums[at + 1] += weights[row] * locations[row];
    sums[at + 2] += weights[row] * (locations[row] * locations[row] + scales[row] * scales[row]);
  }
  const normals: number[][] = [];
  for (let at = 0; at < sums.length; at += 3) {
    if (sums[at] === 0) continue;
    const mean = sums[at + 1] / sums[at];
    normals.push([sums[at] / total, mean, Math.sqrt(Math.max(1e-8, sums[at + 2] / sums[at] - mean * mean))]);
  }
  return normals;
}

export function hiddenDistribution(placement: Placement, weights: Float64Array, rows: Int32Array): Hidden {
  const normals = mergeRows(placement, weights, rows);
  const center = normals.reduce((total, [share, mean]) => total + share * mean, 0);
  const spread = Math.sqrt(
    normals.reduce(
      (total, [share, mean, scale]) => total + share * ((mean - center) * (mean - center) + scale * scale),
      0,
    ),
  );
  const values = Float64Array.from({ length: GRID + 1 }, (_, i) => {
    const even = (2 * i) / GRID - 1;
    return center + spread * even * (2.5 + 3 * even * even);
  });
  const logOdds = values.map((value, i) => {
    let below = 0;
    for (const normal of normals) below += normal[0] * normalCdf((value - normal[1]) / normal[2]);
    // The small slope keeps the line invertible where no row has any mass.
    return logit(clamp(below, RAREST, 1 - RAREST)) + i * 1e-7;
  });
  return { values, logOdds };
}

/** The thresholds below which lie the given shares. */
export function thresholdsAt({ values, logOdds }: Hidden, shares: Float64Array): Float64Array {
  return shares.map((share) =>
    clamp(interpolate(logOdds, values, logit(clamp(share, RAREST, 1 - RAREST))), values[0], values[GRID]),
  );
}

/**
 * One stratum's thresholds: the common ones, moved towards giving its own shares as far as those differ beyond
 * chance, whether in single bins (Pearson's test) or over a range of them (Anderson and Darling's).
 */
export function ownThresholds(hidden: Hidden, common: Float64Array, totals: Float64Array): Float64Array {
  const total = totals.reduce((all, part) => all + part, 0);
  const expected = common.map((threshold) => logistic(interpolate(hidden.values, hidden.logOdds, threshold)));
  const seen = new Float64Array(common.length);
  let [pearson, freedom, drift] = [0, 0, 0];
  for (let bin = 0; bin < totals.length; bin++) {
    const due = total * ((expected[bin] ?? 1) - (expected[bin - 1] ?? 0));
    pearson += ((totals[bin] - due) * (totals[bin] - due)) / (due + 1);
    freedom += due / (due + 1);
    if (bin === common.length) break;
    seen[bin] = (seen[bin - 1] ?? 0) + totals[bin] / total;
    const gap = seen[bin] - expected[bin];
    const width = ((expected[bin + 1] ?? 1) - (expected[bin - 1] ?? 0)) / 2;
    drift += (total * gap * gap * width) / (expected[bin] * (1 - expected[bin]) + 1 / total);
  }
  const trust = Math.max(0, 1 - freedom / pearson, 1 - 0.7 / drift);
  if (!(trust > 0)) return common;
  return thresholdsAt(
    hidden,
    expected.map((share, bin) => share + trust * (seen[bin] - share)),
  );
}
