// The noise of a continuous target is a mixture of a few normals, which covers skew, heavy tails and two modes.

import { normalCdf } from "../../numeric/normal.js";
import { exp, log } from "../../portable-math.js";
import { clamp } from "../search.js";
import { sum } from "../vectors.js";

export interface Component {
  readonly share: number;
  readonly mean: number;
  readonly spread: number;
}

export type Mixture = readonly Component[];

/** Residuals merged with their near neighbors, in ascending order. */
export interface Points {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

export interface MixtureFit {
  readonly mixture: Mixture;
  /** The log likelihood, less the cost of the components. */
  readonly merit: number;
}

export const STANDARD_NORMAL: Mixture = [{ share: 1, mean: 0, spread: 1 }];

/** Enough for two modes, each with a tail. */
export const MOST_COMPONENTS = 4;
/** The evidence that a component, with its three numbers, must bring. */
const COMPONENT_COST = 6;
/** In units of the residuals' spread. A narrower component would be chasing a few rows. */
const LEAST_SPREAD = 0.06;
/** Residuals are merged into this many cells, so that a fit costs the same for any number of rows. */
const CELLS = 128;
/** A residual counts as at most this many scales, so that one stray value cannot widen the tails without bound. */
const FARTHEST = 50;
/** Steps to compare the ways of splitting a component, and then to finish the best. */
const ITERATIONS = { trial: 6, full: 40 };

/** Cells are narrow near 0 and widen outwards, so that any tail fits. */
export function toPoints(residuals: Float64Array, weights: Float64Array, rows: Int32Array): Points {
  const sums = new Float64Array(CELLS);
  const totals = new Float64Array(CELLS);
  for (let i = 0; i < rows.length; i++) {
    const residual = clamp(residuals[rows[i]], -FARTHEST, FARTHEST);
    const cell = Math.min(CELLS - 1, Math.floor((CELLS / 2) * (1 + residual / (3 + Math.abs(residual)))));
    sums[cell] += weights[rows[i]] * residual;
    totals[cell] += weights[rows[i]];
  }
  const filled = (_: number, cell: number): boolean => totals[cell] > 0;
  return { values: sums.map((total, cell) => total / totals[cell]).filter(filled), weights: totals.filter(filled) };
}

/** Writes each component's density at a value into `shares`, as a multiple of `exp(-n)`, and returns that `n`. */
function writeDensities(mixture: Mixture, value: number, shares: Float64Array): number {
  let nearest = Number.POSITIVE_INFINITY;
  for (let k = 0; k < mixture.length; k++) {
    const distance = (value - mixture[k].mean) / mixture[k].spread;
    shares[k] = (distance * distance) / 2;
    if (shares[k] < nearest) nearest = shares[k];
  }
  for (let k = 0; k < mixture.length; k++) {
    shares[k] = (mixture[k].share / mixture[k].spread) * (shares[k] === nearest ? 1 : exp(nearest - shares[k]));
  }
  return nearest;
}

/** Writes each component's share of the density at a value into `shares`. */
export function attribute(mixture: Mixture, value: number, shares: Float64Array): void {
  writeDensities(mixture, value, shares);
  let total = 0;
  for (let k = 0; k < mixture.length; k++) total += shares[k];
  for (let k = 0; k < mixture.length; k++) shares[k] /= total;
}

/** Plus a constant. */
export function logLikelihood(mixture: Mixture, { values, weights }: Points): number {
  const shares = new Float64Array(mixture.length);
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    const nearest = writeDensities(mixture, values[i], shares);
    total += weights[i] * (log(sum(shares)) - nearest);
  }
  return total;
}

/** Each component's weight, and its weighted values and their squares. */
function sumShares(mixture: Mixture, { values, weights }: Points): Float64Array {
  const shares = new Float64Array(mixture.length);
  const sums = new Float64Array(3 * mixture.length);
  for (let i = 0; i < values.length; i++) {
    attribute(mixture, values[i], shares);
    for (let k = 0; k < mixture.length; k++) {
      const weight = weights[i] * shares[k];
      sums[3 * k] += weight;
      sums[3 * k + 1] += weight * values[i];
      sums[3 * k + 2] += weight * values[i] * values[i];
    }
  }
  return sums;
}

/** One step of expectation-maximization. */
function improve(mixture: Mixture, points: Points): Mixture {
  const sums = sumShares(mixture, points);
  const total = sum(points.weights);
  return mixture.map((_, k) => {
    const weight = sums[3 * k] + 1e-9;
    const mean = sums[3 * k + 1] / weight;
    // Half a row of spread 1 keeps a component of a few rows wide.
    const variance = (Math.max(0, sums[3 * k + 2] - weight * mean * mean) + 0.5) / (weight + 0.5);
    return { share: weight / total, mean, spread: Math.max(LEAST_SPREAD, Math.sqrt(variance)) };
  });
}

function converge(start: Mixture, points: Points, iterations: number): MixtureFit {
  let mixture = start;
  for (let i = 0; i < iterations; i++) mixture = improve(mixture, points);
  return { mixture, merit: logLikelihood(mixture, points) - COMPONENT_COST * (mixture.length - 1) };
}

/** Each way to split a component in two: side by side, or a core within a tail. */
function splits(mixture: Mixture): Mixture[] {
  return mixture.flatMap(({ share, mean, spread }, k) => {
    const others = mixture.toSpliced(k, 1);
    const part = (portion: number, shift: number, width: number): Component => ({
      share: share * portion,
      mean: mean + shift * spread,
      spread: spread * width,
    });
    return [
      [...others, part(0.5, -0.8, 0.6), part(0.5, 0.8, 0.6)],
      [...others, part(0.8, 0, 0.6), part(0.2, 0, 1.9)],
    ];
  });
}

/** Adds components while they pay. */
export function fitMixture(points: Points): MixtureFit {
  let best = converge(STANDARD_NORMAL, points, 1);
  while (best.mixture.length < MOST_COMPONENTS) {
    const starts = splits(best.mixture).map((start) => converge(start, points, ITERATIONS.trial));
    const start = starts.reduce((leader, fit) => (fit.merit > leader.merit ? fit : leader));
    const larger = converge(start.mixture, points, ITERATIONS.full);
    if (!(larger.merit > best.merit)) break;
    best = larger;
  }
  return best;
}

/** The log odds that the noise is at most a value. */
export function logOdds(mixture: Mixture, value: number): number {
  let below = 0;
  let above = 0;
  for (const { share, mean, spread } of mixture) {
    below += share * normalCdf((value - mean) / spread);
    above += share * normalCdf((mean - value) / spread);
  }
  return log(below / above);
}
