import type { Placement } from "../regression/location-scale.js";
import type { Working } from "../regression/regression.js";
import { rowsByStratum, type Sample, sequence, sum } from "../sample.js";
import { clamp } from "../search.js";
import { attribute, fitMixture, logLikelihood, logOdds, type Mixture, toPoints } from "./mixture.js";

const LEAST_ROWS_FOR_OWN_NOISE = 40;
/** The evidence that a stratum must bring for a mixture of its own, beyond the cost of its components. */
const OWN_NOISE_COST = 3;
/** Scores are capped, so that one stray row cannot pass for evidence. */
const LARGEST_SCALE_SCORE = 10;

/** The distribution of the standardized residuals. */
export interface Noise {
  /** The first is shared by all strata that have none of their own. */
  readonly mixtures: readonly Mixture[];
  /** Each stratum's mixture. */
  readonly choices: Int32Array;
  /** The log likelihood of the residuals, less the cost of the mixtures. */
  readonly merit: number;
}

/** A distribution function as a broken line from values to log odds, which can be inverted exactly. */
export interface NoiseTable {
  readonly values: Float64Array;
  readonly logOdds: Float64Array;
}

export function standardize(y: Float64Array, { locations, scales }: Placement): Float64Array {
  const residuals = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) residuals[i] = (y[i] - locations[i]) / scales[i];
  return residuals;
}

/** Strata share one shape, whose errors then cancel in a twin, unless the data show that theirs differ. */
export function fitNoise(sample: Sample, residuals: Float64Array): Noise {
  const { weights, strataCount } = sample;
  const pooled = fitMixture(toPoints(residuals, weights, sequence(sample.count)));
  const choices = new Int32Array(strataCount);
  const shared = { mixtures: [pooled.mixture], choices: choices.slice(), merit: pooled.merit };
  if (strataCount === 1) return shared;
  const own: Mixture[] = [];
  let merit = 0;
  for (const [stratum, rows] of rowsByStratum(sample).entries()) {
    const points = toPoints(residuals, weights, rows);
    if (sum(points.weights) < LEAST_ROWS_FOR_OWN_NOISE) continue;
    const fit = fitMixture(points);
    if (fit.merit - OWN_NOISE_COST <= logLikelihood(pooled.mixture, points)) continue;
    choices[stratum] = own.push(fit.mixture);
    merit += fit.merit - OWN_NOISE_COST;
  }
  if (own.length === 0) return shared;
  const others = sequence(sample.count).filter((row) => choices[sample.strata[row]] === 0);
  const points = toPoints(residuals, weights, others);
  const rest = sum(points.weights) < LEAST_ROWS_FOR_OWN_NOISE ? undefined : fitMixture(points);
  merit += rest?.merit ?? logLikelihood(pooled.mixture, points);
  return merit > pooled.merit ? { mixtures: [(rest ?? pooled).mixture, ...own], choices, merit } : shared;
}

/** Each row's derivative of the negative log density by its residual, and the second derivative. */
function slopes(noise: Noise, strata: Int32Array, residuals: Float64Array): [Float64Array, Float64Array] {
  const first = new Float64Array(residuals.length);
  const second = new Float64Array(residuals.length);
  const shares = new Float64Array(8).fill(1);
  for (let i = 0; i < residuals.length; i++) {
    const mixture = noise.mixtures[noise.choices[strata[i]]];
    if (mixture.length > 1) attribute(mixture, residuals[i], shares);
    else shares[0] = 1;
    for (let k = 0; k < mixture.length; k++) {
      const precision = 1 / (mixture[k].spread * mixture[k].spread);
      const pull = (residuals[i] - mixture[k].mean) * precision;
      first[i] += shares[k] * pull;
      second[i] += shares[k] * (precision - pull * pull);
    }
    second[i] += first[i] * first[i];
  }
  return [first, second];
}

/** Fisher scoring for the location. It weighs down heavy tails and locks on to sharp modes. */
export function locationWorking(noise: Noise, sample: Sample, y: Float64Array, placement: Placement): Working {
  const { strata, count } = sample;
  const [first, second] = slopes(noise, strata, standardize(y, placement));
  const [totals, squares, curvatures] = Array.from({ length: 3 }, () => new Float64Array(noise.mixtures.length));
  for (let i = 0; i < count; i++) {
    const choice = noise.choices[strata[i]];
    totals[choice] += sample.weights[i];
    squares[choice] += sample.weights[i] * first[i] * first[i];
    curvatures[choice] += sample.weights[i] * second[i];
  }
  // The two estimates agree when the mixture fits; the larger gives the shorter step.
  const informations = totals.map((total, choice) => Math.max(squares[choice], curvatures[choice], 1e-9) / total);
  const response = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const information = informations[noise.choices[strata[i]]];
    const scale = placement.scales[i];
    response[i] = placement.locations[i] + (scale * first[i]) / information;
    weights[i] = (sample.weights[i] * information) / (scale * scale);
  }
  return { response, weights };
}

export function scaleScores(noise: Noise, sample: Sample, residuals: Float64Array): Float64Array {
  const [scores] = slopes(noise, sample.strata, residuals);
  for (let i = 0; i < scores.length; i++) {
    scores[i] = clamp(scores[i] * residuals[i] - 1, -LARGEST_SCALE_SCORE, LARGEST_SCALE_SCORE);
  }
  return scores;
}

export function tabulate(mixture: Mixture): NoiseTable {
  const around = ({ mean, spread }: Mixture[number]): number[] =>
    Array.from({ length: 61 }, (_, i) => mean + (spread * (i - 30)) / 6);
  const values: number[] = [];
  const odds: number[] = [];
  for (const value of Float64Array.from(mixture.flatMap(around)).sort()) {
    const here = logOdds(mixture, value);
    if (Math.abs(here) > 16 || here < (odds.at(-1) ?? -17) + 1e-4) continue;
    values.push(value);
    odds.push(here);
  }
  return { values: new Float64Array(values), logOdds: new Float64Array(odds) };
}
