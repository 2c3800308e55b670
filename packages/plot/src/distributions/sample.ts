// Weighted summaries of one column in one group.
import { weightedQuantile } from "@fair/core/internal";
import type { Range } from "../drawing/numbers.js";

export interface Sample {
  /** The values that are present and have weight, ascending. */
  readonly values: Float64Array;
  /** The share of each value. They sum to 1. */
  readonly shares: Float64Array;
  /** The share of the group's weight that has no value. */
  readonly missing: number;
}

export function takeSample(column: ArrayLike<number>, members: Iterable<number>, weights?: ArrayLike<number>): Sample {
  const weightOf = (row: number): number => (weights ? weights[row] : 1);
  const rows = [...members];
  const present = rows.filter((row) => Number.isFinite(column[row]) && weightOf(row) > 0);
  present.sort((a, b) => column[a] - column[b]);
  const total = present.reduce((sum, row) => sum + weightOf(row), 0);
  const absent = rows.reduce((sum, row) => sum + (Number.isFinite(column[row]) ? 0 : weightOf(row)), 0);
  return {
    values: Float64Array.from(present, (row) => column[row]),
    shares: Float64Array.from(present, (row) => weightOf(row) / total),
    missing: absent && absent / (absent + total),
  };
}

export function mean({ values, shares }: Sample): number {
  // Summing differences from the first value keeps the digits of values near 1e9.
  return values.reduce((sum, value, i) => sum + (value - values[0]) * shares[i], 0) + values[0];
}

export function quantile({ values, shares }: Sample, level: number): number {
  return weightedQuantile(values, shares, level);
}

export function shareOutside({ values, shares }: Sample, [low, high]: Range): number {
  return values.reduce((sum, value, i) => sum + (value < low || value > high ? shares[i] : 0), 0);
}

/** The share in each of `count` bins, from `first` up. A value on a boundary belongs to the bin above it. */
export function binShares({ values, shares }: Sample, first: number, count: number, step: number = 1): Float64Array {
  const totals = new Float64Array(count);
  for (let i = 0; i < values.length; i++) {
    const index = Math.floor((values[i] - first) / step + 1e-9);
    if (index >= 0 && index < count) totals[index] += shares[i];
  }
  return totals;
}

/** The greatest share that one value holds. */
export function largestTie({ values, shares }: Sample): number {
  let [run, largest] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    run = shares[i] + (values[i] === values[i - 1] ? run : 0);
    largest = Math.max(largest, run);
  }
  return largest;
}

/** Silverman's rule of thumb, with the effective size of a weighted sample. `exponent` is 1/5 on a line. */
export function bandwidth(sample: Sample, exponent: number = 1 / 5): number {
  const { values, shares } = sample;
  const center = mean(sample);
  const deviation = Math.sqrt(values.reduce((sum, value, i) => sum + shares[i] * (value - center) ** 2, 0));
  const spread = Math.min(deviation, (quantile(sample, 0.75) - quantile(sample, 0.25)) / 1.34 || deviation);
  return 0.9 * spread * shares.reduce((sum, share) => sum + share * share, 0) ** exponent;
}

const DENSITY_POINTS = 91;

/**
 * A Gaussian kernel density at evenly spaced points of `range`. Mass that the kernel would push past
 * `support` is reflected back, so that the curve does not sag at a bound such as zero.
 */
export function density(sample: Sample, range: Range, support: Range, smoothing: number): [number, number][] {
  const step = (range[1] - range[0]) / (DENSITY_POINTS - 1);
  const sigma = Math.max(0.8, smoothing / step);
  const reach = Math.ceil(4 * Math.min(sigma, DENSITY_POINTS));
  const bins = new Float64Array(DENSITY_POINTS + 2 * reach);
  for (const [i, value] of sample.values.entries()) {
    for (const image of [value, 2 * support[0] - value, 2 * support[1] - value]) {
      const position = (image - range[0]) / step + reach;
      const bin = Math.floor(position);
      if (!(bin >= 0 && bin < bins.length - 1)) continue;
      bins[bin] += sample.shares[i] * (1 - position + bin);
      bins[bin + 1] += sample.shares[i] * (position - bin);
    }
  }
  const scale = 1 / (Math.sqrt(2 * Math.PI) * sigma * step);
  return Array.from({ length: DENSITY_POINTS }, (_, point) => [
    range[0] + point * step,
    scale * bins.reduce((sum, mass, bin) => sum + mass * Math.exp(-0.5 * ((bin - reach - point) / sigma) ** 2), 0),
  ]);
}
