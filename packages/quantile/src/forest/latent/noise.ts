import { takeValues } from "../../features.js";
import { extrapolate } from "../../numeric/interpolate.js";
import { normalCdf, normalQuantile } from "../../numeric/normal.js";
import { logistic, logit } from "../../portable-math.js";
import { rowsByStratum, type Sample } from "../sample.js";
import { clamp } from "../search.js";
import { sequence, sum } from "../vectors.js";
import { blankScores, type Scores } from "./latent-fit.js";
import {
  attribute,
  fitMixture,
  logLikelihood,
  logOdds,
  type Mixture,
  MOST_COMPONENTS,
  STANDARD_NORMAL,
  toPoints,
} from "./mixture.js";

/** Fewer rows say nothing of a shape beyond its level and spread. */
const LEAST_ROWS_FOR_OWN_NOISE = 40;
/** The evidence that a stratum must bring for a mixture of its own, beyond the cost of its components. */
const OWN_NOISE_COST = 3;
/** A row further than this many spreads from its component pulls no harder, so one stray value cannot move the fit. */
const FARTHEST = 4;
/** A table has this many points for each component, this many of its spreads apart. */
const TABLE = { points: 61, step: 1 / 6 };
/** A table ends at these log odds, and rises by at least this much from point to point, so that it can be inverted. */
const ODDS = { last: 16, leastRise: 1e-4 };
/** Beyond these log odds, a probability is 0 or 1 to a double. */
const FARTHEST_ODDS = 40;

/** The distribution of the standardized residuals. */
export interface Noise {
  /** The first is shared by all strata that have none of their own. */
  readonly mixtures: readonly Mixture[];
  /** Each stratum's mixture. */
  readonly choices: Int32Array;
}

/** A distribution function as a broken line from values to log odds, which can be inverted exactly. */
export interface NoiseTable {
  readonly values: Float64Array;
  readonly logOdds: Float64Array;
}

export function normalNoise(strataCount: number): Noise {
  return { mixtures: [STANDARD_NORMAL], choices: new Int32Array(strataCount) };
}

/** Strata share one shape, whose errors then cancel in a twin, unless the data show that theirs differ. */
export function fitNoise(sample: Sample, residuals: Float64Array): Noise {
  const { weights, strataCount } = sample;
  const pooled = fitMixture(toPoints(residuals, weights, sequence(sample.count)));
  const choices = new Int32Array(strataCount);
  const shared = { mixtures: [pooled.mixture], choices: choices.slice() };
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
  return merit > pooled.merit ? { mixtures: [(rest ?? pooled).mixture, ...own], choices } : shared;
}

/** For each mixture: its rows' weight, and their weighted squared pulls and curvatures. */
type Sums = Record<"totals" | "squares" | "bends", Float64Array>;

function scoreRows(
  { mixtures, choices }: Noise,
  { strata, weights }: Sample,
  residuals: Float64Array,
  { pulls, stretches }: Scores,
  { totals, squares, bends }: Sums,
): void {
  const parts = new Float64Array(MOST_COMPONENTS);
  for (let row = 0; row < residuals.length; row++) {
    const choice = choices[strata[row]];
    const mixture = mixtures[choice];
    if (mixture.length > 1) attribute(mixture, residuals[row], parts);
    else parts[0] = 1;
    let pull = 0;
    let bend = 0;
    let stretch = 0;
    for (let k = 0; k < mixture.length; k++) {
      const { mean, spread } = mixture[k];
      const distance = clamp((residuals[row] - mean) / spread, -FARTHEST, FARTHEST);
      pull += (parts[k] * distance) / spread;
      bend += (parts[k] * (1 - distance * distance)) / (spread * spread);
      stretch += parts[k] * distance * (distance + mean / spread);
    }
    pulls[row] = pull;
    stretches[row] = clamp(stretch, -FARTHEST * FARTHEST, FARTHEST * FARTHEST) - 1;
    totals[choice] += weights[row];
    squares[choice] += weights[row] * pull * pull;
    bends[choice] += weights[row] * (bend + pull * pull);
  }
}

/** Fisher scoring: every row of a mixture gets its mean curvature, since a row's own can be negative between modes. */
export function scoreNoise(noise: Noise, sample: Sample, residuals: Float64Array): Scores {
  const [totals, squares, bends] = [0, 1, 2].map(() => new Float64Array(noise.mixtures.length));
  const scores = blankScores(residuals.length);
  scoreRows(noise, sample, residuals, scores, { totals, squares, bends });
  // The two agree when the mixture fits. Otherwise the larger keeps steps short and tests honest.
  const information = totals.map((total, choice) => Math.max(squares[choice], bends[choice]) / total || 1);
  scores.curvatures.set(takeValues(takeValues(information, noise.choices), sample.strata));
  return scores;
}

export function tabulate(mixture: Mixture): NoiseTable {
  const around = ({ mean, spread }: Mixture[number]): number[] =>
    Array.from({ length: TABLE.points }, (_, i) => mean + spread * TABLE.step * (i - (TABLE.points - 1) / 2));
  const [values, odds]: number[][] = [[], []];
  for (const value of Float64Array.from(mixture.flatMap(around)).sort()) {
    const here = logOdds(mixture, value);
    if (Math.abs(here) > ODDS.last || here < odds[odds.length - 1] + ODDS.leastRise) continue;
    values.push(value);
    odds.push(here);
  }
  return { values: new Float64Array(values), logOdds: new Float64Array(odds) };
}

/** Whether a table is that of a single normal. */
export function isNormal({ values }: NoiseTable): boolean {
  return values.length <= TABLE.points;
}

/** The probability of noise up to a value. Without a table, the noise is standard normal. */
export function noiseCdf(table: NoiseTable | undefined, value: number): number {
  return table ? logistic(extrapolate(table.values, table.logOdds, value)) : normalCdf(value);
}

export function noiseQuantile(table: NoiseTable | undefined, level: number): number {
  return table
    ? extrapolate(table.logOdds, table.values, clamp(logit(level), -FARTHEST_ODDS, FARTHEST_ODDS))
    : normalQuantile(level);
}
