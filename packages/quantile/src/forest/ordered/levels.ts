// A number for each stratum, by Robinson's (1988) estimator: residuals count by membership less its chance. Errors of
// the shared model then matter only in their product with those of the chances.
import { log } from "../../portable-math.js";
import { asSquare } from "../evidence.js";
import type { Problem } from "../problem.js";
import type { Sample } from "../sample.js";
import { addByCode, addScaled, dot, scaled, sum, sumSquares } from "../vectors.js";
import type { Working } from "./scores.js";

/** A stratum's score, its information, and the two variances of the score. */
function sumScores(
  sums: Float64Array,
  { residuals, weights }: Working,
  { strata, weights: own }: Sample,
  centered: Float64Array,
  stratum: number,
): void {
  for (let row = 0; row < strata.length; row++) {
    const weight = centered[row] * weights[row];
    const pull = weight * residuals[row];
    sums[0] += pull;
    sums[1] += weight * Number(strata[row] === stratum);
    sums[2] += (pull * pull) / own[row];
    sums[3] += weight * centered[row];
  }
}

/** Takes one stratum's step out of its residuals, and returns that and its variance. */
function stepOne(
  working: Working,
  sample: Sample,
  centered: Float64Array,
  stratum: number,
  dispersion: number,
): [number, number] {
  const sums = Float64Array.of(0, Number.MIN_VALUE, 0, 0);
  sumScores(sums, working, sample, centered, stratum);
  const [score, information, sandwich, modelled] = sums;
  const steps = new Float64Array(sample.strataCount).fill(score / information, stratum, stratum + 1);
  addByCode(working.residuals, sample.strata, steps, -1);
  // The mean of the sandwich, which few rows make too small, and the model's variance, which may be wrong.
  return [steps[stratum], (sandwich + modelled * dispersion) / 2 / (information * information)];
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
  // Each row's squared residual in its own standard errors, on average.
  const dispersion = sumSquares(working.weights, working.residuals) / sum(sample.weights);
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
