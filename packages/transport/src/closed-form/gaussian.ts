import { FairError } from "@fair/core";
import { checkOptions, is } from "@fair/core/internal";
import { checkNumbers, checkRows, numbersRule, type Points, readPointWeights, sharesOf } from "../points.js";

/** A normal distribution in any number of dimensions. */
export interface Gaussian {
  /** The mean of each coordinate. */
  readonly mean: readonly number[];
  /** The covariance matrix, by rows: symmetric and positive semi-definite. */
  readonly covariance: readonly (readonly number[])[];
}

/** Options of `fitGaussian`. */
export interface FitGaussianOptions {
  /** One weight of at least 0 per point. Default: equal. */
  readonly weights?: ArrayLike<number>;
  /** Added to every variance, which makes a singular covariance usable. Default: nothing is added. */
  readonly regularization?: number;
}

const MOST_DIMENSIONS = 1000;

function checkDimension(dimension: number): void {
  if (dimension <= MOST_DIMENSIONS) return;
  const message = `Gaussian maps take up to ${MOST_DIMENSIONS} coordinates, but there are ${dimension}. Give one row per point, or use fewer coordinates.`;
  throw new FairError("problem-too-large", message);
}

function weightedProduct(shares: Float64Array, left: Float64Array, right: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < shares.length; i++) sum += shares[i] * left[i] * right[i];
  return sum;
}

/** The mean and unbiased covariance of points that are held by coordinate. The scale of the weights does not matter. */
export function momentsOf(coordinates: readonly Float64Array[], weights: Float64Array): Gaussian {
  checkDimension(coordinates.length);
  const shares = sharesOf(weights);
  const first = shares.findIndex((share) => share > 0);
  // Measured from one of the values, a constant has a variance of exactly 0.
  const mean = coordinates.map(
    (values) => values[first] + values.reduce((sum, value, i) => sum + shares[i] * (value - values[first]), 0),
  );
  const centered = coordinates.map((values, k) => values.map((value) => value - mean[k]));
  const freedom = shares.reduce((rest, share) => rest - share * share, 1);
  const lower = centered.map((left, a) =>
    centered.slice(0, a + 1).map((right) => (freedom > 0 ? weightedProduct(shares, left, right) / freedom : 0)),
  );
  return { mean, covariance: lower.map((_, a) => lower.map((_, b) => lower[Math.max(a, b)][Math.min(a, b)])) };
}

/** The mean and the unbiased covariance of a sample. */
export function fitGaussian(points: Points, options: FitGaussianOptions = {}): Gaussian {
  checkOptions("fitGaussian", options, { weights: numbersRule, regularization: is.positive });
  const length = checkRows(points, "point");
  const coordinates = Array.from({ length }, (_, k) => Float64Array.from(points, (point) => point[k]));
  const { mean, covariance } = momentsOf(coordinates, readPointWeights(options.weights, points.length, "weights"));
  const { regularization = 0 } = options;
  return { mean, covariance: covariance.map((row, k) => row.with(k, row[k] + regularization)) };
}

function checkSymmetric({ covariance }: Gaussian, side: string): void {
  for (const [a, row] of covariance.entries()) {
    for (let b = 0; b < a; b++) {
      const scale = Math.sqrt(Math.abs(row[a])) * Math.sqrt(Math.abs(covariance[b][b]));
      if (Math.abs(row[b] - covariance[b][a]) <= 1e-9 * scale) continue;
      const message = `The ${side} covariance is not symmetric: entry (${a}, ${b}) is ${row[b]}, but (${b}, ${a}) is ${covariance[b][a]}.`;
      throw new FairError("invalid-covariance", message);
    }
  }
}

function readGaussian(given: Gaussian | Points, side: string, dimension?: number): Gaussian {
  if (Array.isArray(given)) checkRows(given, `${side} point`, dimension);
  const gaussian = Array.isArray(given) ? fitGaussian(given) : (given as Gaussian);
  checkNumbers(gaussian?.mean, `The ${side} mean`, dimension);
  const { mean, covariance } = gaussian;
  checkDimension(mean.length);
  checkRows(covariance, `row of the ${side} covariance`, mean.length);
  if (covariance.length !== mean.length) {
    const message = `The ${side} covariance must be square, but is ${covariance.length} by ${mean.length}.`;
    throw new FairError("size-mismatch", message);
  }
  checkSymmetric(gaussian, side);
  return { mean: Array.from(mean), covariance };
}

/** Two checked Gaussians of one dimension, from parameters or from samples. */
export function readGaussians(source: Gaussian | Points, target: Gaussian | Points): [Gaussian, Gaussian] {
  const from = readGaussian(source, "source");
  return [from, readGaussian(target, "target", from.mean.length)];
}
