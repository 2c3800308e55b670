import { log } from "../../portable-math.js";
import { dot } from "../regression/cholesky.js";
import { type LocationScale, LocationScaleFit, place, sortByFold } from "../regression/location-scale.js";
import type { Working } from "../regression/regression.js";
import { quantileOf, straightWarp, type Warp, warp } from "../regression/warp.js";
import { type Sample, sum, thin } from "../sample.js";
import { clamp } from "../search.js";
import { fitNoise, locationWorking, type NoiseTable, scaleScores, standardize, tabulate } from "./noise.js";

const MOST_SEARCH_ROWS = 4000;
const MOST_FIT_ROWS = 40_000;
const MOST_ROUNDS = 10;
/** Below this much new evidence in a round, the search has settled. */
const SETTLED = 1;
/** The evidence that a logarithm must bring. */
const WARP_COST = 4;
const LEAST_SCALE = 1e-4;

/** warp(y) = location + scale × noise. */
export interface SmoothModel extends LocationScale {
  readonly warp: Warp;
  readonly noises: readonly NoiseTable[];
  /** Each stratum's noise. */
  readonly choices: Int32Array;
}

interface Attempt {
  readonly fit: LocationScaleFit;
  readonly warp: Warp;
  readonly merit: number;
}

function warpAll(chosen: Warp, y: Float64Array): Float64Array {
  return y.map((value) => warp(chosen, value));
}

/** The logarithm of the warp's slope, summed over the rows. It makes likelihoods under different warps comparable. */
function logJacobian({ unit, bend }: Warp, { weights }: Sample, warped: Float64Array): number {
  return warped.reduce((total, value, i) => total - weights[i] * (bend * Math.max(0, value) + log(unit)), 0);
}

/** Least squares with far residuals pulled in, for the start, when nothing is known of the noise. */
function robustWorking(fit: LocationScaleFit, y: Float64Array): Working {
  const { locations, sample } = fit;
  const residuals = y.map((value, i) => value - locations[i]);
  const reach = 2.5 * Math.max(quantileOf(residuals.map(Math.abs).sort(), 0.8), LEAST_SCALE);
  const pulled = residuals.map((residual) => clamp(residual, -reach, reach));
  const squares = pulled.reduce((total, residual, i) => total + sample.weights[i] * residual * residual, 0);
  const variance = Math.max(squares / sum(sample.weights), LEAST_SCALE * LEAST_SCALE);
  fit.scales.fill(Math.sqrt(variance));
  return {
    response: pulled.map((residual, i) => locations[i] + residual),
    weights: sample.weights.map((weight) => weight / variance),
  };
}

function startFit(sample: Sample, y: Float64Array): LocationScaleFit {
  const fit = new LocationScaleFit(sample);
  fit.locations.fill(quantileOf(y.toSorted(), 0.5));
  fit.stepLocation(robustWorking(fit, y));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (fit.stepLocation(robustWorking(fit, y), round === 2 ? "revisit" : "extend") < 5 * SETTLED) break;
  }
  robustWorking(fit, y);
  return fit;
}

/** One turn each for the noise, the scale and the location. */
function takeTurns(fit: LocationScaleFit, y: Float64Array, search?: "extend" | "revisit"): number {
  const residuals = standardize(y, fit);
  const noise = fitNoise(fit.sample, residuals);
  const gained = fit.stepScale(scaleScores(noise, fit.sample, residuals), search);
  return gained + fit.stepLocation(locationWorking(noise, fit.sample, y, fit), search);
}

function attempt(sample: Sample, chosen: Warp, fit: LocationScaleFit): Attempt {
  const y = warpAll(chosen, sample.y);
  // Uneven spread would pass for heavy tails, and hide there, if the noise had the first turn.
  for (let round = 0; round < 3; round++) {
    const sizes = standardize(y, fit).map((residual) => Math.min(Math.abs(residual), 4));
    fit.stepScale(
      sizes.map((size) => 1.4 * (size / 0.8 - 1)),
      round > 0 ? "extend" : undefined,
    );
  }
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (takeTurns(fit, y, round % 3 === 1 ? "revisit" : "extend") < SETTLED && round > 1) break;
  }
  takeTurns(fit, y);
  const logScales = dot(fit.scales.map(log), sample.weights);
  const likelihood = fitNoise(sample, standardize(y, fit)).merit - logScales + logJacobian(chosen, sample, y);
  return { fit, warp: chosen, merit: likelihood - fit.complexity() };
}

/** Box and Cox's profile likelihood over shifted logarithms, with a started fit's terms. Undefined if none helps. */
function bestLogarithm({ sample, location }: LocationScaleFit, straight: Warp): Warp | undefined {
  const origin = sample.y.reduce((a, b) => Math.min(a, b));
  const unit = straight.origin - origin;
  if (!(unit > 0)) return undefined;
  const profile = (tried: Warp): number => {
    const y = warpAll(tried, sample.y);
    return logJacobian(tried, sample, y) - (sum(sample.weights) * log(location.model.unexplained(y))) / 2;
  };
  let best: { warp?: Warp; merit: number } = { merit: profile(straight) + 2 * WARP_COST };
  for (let bend = 1 / 8; bend < 300; bend *= Math.SQRT2) {
    const merit = profile({ origin, unit, bend });
    if (merit > best.merit) best = { warp: { origin, unit, bend }, merit };
  }
  return best.warp;
}

function chooseAttempt(sample: Sample, straight: Warp): Attempt {
  const start = (chosen: Warp): LocationScaleFit => startFit(sample, warpAll(chosen, sample.y));
  const started = start(straight);
  const guess = bestLogarithm(started, straight);
  const plain = attempt(sample, straight, started);
  if (!guess) return plain;
  const guessed = start(guess);
  const logarithm = bestLogarithm(guessed, straight) ?? guess;
  const logged = attempt(sample, logarithm, logarithm.bend === guess.bend ? guessed : start(logarithm));
  return logged.merit - WARP_COST > plain.merit ? logged : plain;
}

export function fitSmoothModel(sample: Sample, seed: number): SmoothModel {
  const searched = sortByFold(thin(sample, MOST_SEARCH_ROWS, seed));
  const { fit, warp: chosen } = chooseAttempt(searched, straightWarp(sample.y.toSorted()));
  if (searched.count < sample.count) {
    fit.moveTo(sortByFold(thin(sample, MOST_FIT_ROWS, seed)));
    const y = warpAll(chosen, fit.sample.y);
    for (const search of ["extend", "extend", undefined] as const) takeTurns(fit, y, search);
  }
  const model = fit.finish();
  // Residuals out of sample are as wide as those of new rows will be.
  const { mixtures, choices } = fitNoise(sample, standardize(warpAll(chosen, sample.y), place(model, sample)));
  return { ...model, warp: chosen, noises: mixtures.map(tabulate), choices };
}
