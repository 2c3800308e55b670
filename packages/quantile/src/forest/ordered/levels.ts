// A number for each stratum, by Robinson's (1988) estimator: residuals count by membership less its chance. Errors of
// the shared model then matter only in their product with those of the chances.
import { log } from "../../portable-math.js";
import { asSquare } from "../evidence.js";
import type { Problem } from "../problem.js";
import type { Sample } from "../sample.js";
import { addByCode, addScaled, dot, scaled, sum } from "../vectors.js";
import type { Working } from "./scores.js";

/** Each row's squared residual in its own standard errors, on average. */
function dispersionOf({ residuals, weights }: Working, own: Float64Array): number {
  let total = 0;
  for (let row = 0; row < own.length; row++) total += weights[row] * residuals[row] * residuals[row];
  return total / sum(own);
}

/** Takes one stratum's step out of its residuals, and returns that and its variance. */
function stepOne(
  { residuals, weights }: Working,
  { strata, weights: own }: Sample,
  centered: Float64Array,
  stratum: number,
  dispersion: number,
): [number, number] {
  let score = 0;
  let information = Number.MIN_VALUE;
  let noise = 0;
  for (let row = 0; row < strata.length; row++) {
    const weight = centered[row] * weights[row];
    const pull = weight * residuals[row];
    score += pull;
    if (strata[row] === stratum) information += weight;
    // The mean of the sandwich, which few rows make too small, and the model's variance, which may be wrong.
    noise += ((pull * pull) / own[row] + weight * centered[row] * dispersion) / 2;
  }
  const step = score / information;
  for (let row = 0; row < strata.length; row++) if (strata[row] === stratum) residuals[row] -= step;
  return [step, noise / (information * information)];
}

/**
 * One Newton step for each of the `levels`. A stratum of fewer than `fewest` people gets the mean of the others.
 * Returns the evidence that they differ, as a squared normal score.
 */
export function stepLevels(
  levels: Float64Array,
  working: Working,
  { sample, overlap }: Problem,
  fewest: number,
): number {
  if (levels.length < 2) return 0;
  const counted = overlap.shares.map((share, stratum) => (sample.people[stratum] < fewest ? 0 : share));
  const shares = scaled(counted, 1 / (sum(counted) || 1));
  const dispersion = dispersionOf(working, sample.weights);
  const variances = levels.map((_, stratum) => {
    if (shares[stratum] === 0) return Number.POSITIVE_INFINITY;
    const [step, variance] = stepOne(working, sample, overlap.centered(stratum), stratum, dispersion);
    levels[stratum] += step;
    return variance;
  });
  const mean = dot(levels, shares);
  const resets = levels.map((level, stratum) => (shares[stratum] === 0 ? mean - level : 0));
  addScaled(levels, 1, resets);
  addByCode(working.residuals, sample.strata, resets, -1);
  const squares = levels.map(
    (level, g) => ((level - mean) * (level - mean)) / ((1 - shares[g]) * (1 - shares[g]) * variances[g]) || 0,
  );
  // One stratum that stands out among many must not be drowned by them.
  const alone = squares.reduce((most, square) => Math.max(most, square)) - 2 * log(levels.length);
  return Math.max(alone, asSquare(sum(squares) - dot(squares, shares), shares.filter(Boolean).length - 1));
}
