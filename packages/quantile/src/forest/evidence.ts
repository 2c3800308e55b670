// How far to believe in a part of a model. Parts are weighed by their evidence, and not switched on or off, so one
// person more or less changes little.
import { exp, log, logistic } from "../portable-math.js";
import { clamp } from "./vectors.js";

/** The log odds against each kind of part, before any evidence. A search among several adds the log of their number. */
export const COSTS = {
  /** An error in what all strata share mostly cancels between a person and their twin, so it is let in easily. */
  shared: 1,
  /** A false scale stretches a twin's whole residual. */
  scale: 1.5,
  /** A false difference between strata moves people for no reason. Shapes and leaves have the most ways to be wrong. */
  own: { spread: 0.7, effect: 1.2, shape: 2, leaves: 2 },
  /** What such a difference costs in addition where the strata's levels are alike. Opposite effects leave no level. */
  alike: { spread: 3, effect: 0.8, shape: 4, leaves: 4 },
} as const;

/** Weights this near to 0 or 1 become exactly that, which saves the work of parts that hardly count. */
const NEGLIGIBLE = 0.05;

/** The weight of a part, from the log odds that it is real. It is steeper than the chance, so that doubtful parts vanish. */
export function belief(logOdds: number): number {
  return clamp((logistic(2 * logOdds) - NEGLIGIBLE) / (1 - 2 * NEGLIGIBLE), 0, 1) || 0;
}

/** For log likelihoods of some equally likely choices: that of their mixture, and each one's posterior share. */
export function mix(merits: readonly number[]): { merit: number; shares: number[] } {
  const best = Math.max(...merits);
  const odds = merits.map((merit) => exp(merit - best));
  const total = odds.reduce((sum, one) => sum + one, 0);
  return { merit: best + log(total / merits.length), shares: odds.map((one) => one / total) };
}

/** A chi-squared statistic as the square of a normal one that is as surprising (Wilson and Hilferty 1931). */
export function asSquare(statistic: number, freedom: number): number {
  if (!(freedom > 0 && statistic > 0)) return 0;
  if (freedom <= 1) return statistic;
  const variance = 2 / (9 * freedom);
  const score = (exp(log(statistic / freedom) / 3) - 1 + variance) / Math.sqrt(variance);
  const root = Math.max(0, 7 / 9 + (score * Math.SQRT2) / 3);
  return root * root * root;
}

/** The log Bayes factor of an estimate of √`square` standard errors, for a prior variance of `size` squared ones. */
export function logFactor(square: number, size: number): number {
  return ((square * size) / (1 + size) - log(1 + size)) / 2;
}

const SIZES = [2, 8, 32, 128];

/** The same for an effect of unknown size. */
export function evidenceOf(square: number): number {
  return mix(SIZES.map((size) => logFactor(square, size))).merit;
}

/** The cost of a finer difference between strata whose levels have the evidence `square`. */
export function ownCost(part: keyof typeof COSTS.own, square: number): number {
  return COSTS.own[part] + COSTS.alike[part] * (1 - belief(evidenceOf(square) - COSTS.shared));
}
