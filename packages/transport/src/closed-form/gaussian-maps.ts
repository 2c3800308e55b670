// Maps between Gaussians. With covariances LLᵀ and MMᵀ, every M·R·L⁻¹ with an orthogonal R carries one onto the other.
// Working on these factors, and not on square roots of products of covariances, keeps columns of very different
// scales accurate.
import { FairError } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import { type Matrix, SingularValueDecomposition } from "ml-matrix";
import { checkNumbers, type Points } from "../points.js";
import { divideByLower, lowerFactor } from "./cholesky.js";
import { type Gaussian, readGaussians } from "./gaussian.js";

/** The map x ↦ targetMean + matrix · (x − sourceMean). */
export interface AffineMap {
  /** The linear part, by rows. */
  readonly matrix: readonly (readonly number[])[];
  /** The source's mean. */
  readonly sourceMean: readonly number[];
  /** The target's mean. */
  readonly targetMean: readonly number[];
  /** Where a point goes. */
  map(point: ArrayLike<number>): number[];
}

export type AffineParameters = Omit<AffineMap, "map">;

/** Options of `knotheRosenblattMap`. */
export interface KnotheRosenblattOptions {
  /** Every coordinate's index, in the order in which they move. Default: 0, 1, 2 and so on. */
  readonly order?: readonly number[];
}

export function applyAffine({ matrix, sourceMean, targetMean }: AffineParameters, point: ArrayLike<number>): number[] {
  return matrix.map(
    (row, a) => targetMean[a] + row.reduce((sum, slope, b) => sum + slope * (point[b] - sourceMean[b]), 0),
  );
}

function affineMap(matrix: number[][], source: Gaussian, target: Gaussian): AffineMap {
  const parameters = { matrix, sourceMean: source.mean, targetMean: target.mean };
  const map = (point: ArrayLike<number>): number[] => {
    checkNumbers(point, "The point", matrix.length);
    return applyAffine(parameters, point);
  };
  return { ...parameters, map };
}

const naturalOrder = ({ mean }: Gaussian): number[] => [...mean.keys()];

/** The first coordinate that is constant or a linear function of earlier ones, or -1. */
export function firstDependent(gaussian: Gaussian): number {
  return lowerFactor(gaussian, naturalOrder(gaussian), "source").diag().indexOf(0);
}

function invertibleFactor(source: Gaussian, order: readonly number[]): Matrix {
  const factor = lowerFactor(source, order, "source");
  const dependent = factor.diag().indexOf(0);
  if (dependent < 0) return factor;
  const message = `The source covariance is singular: coordinate ${order[dependent]} is constant or a linear function of others, and no map can spread it out. Leave it out, or give fitGaussian a "regularization".`;
  throw new FairError("singular-covariance", message);
}

/** The target's factor, turned to lie as near the source's as it can (the orthogonal Procrustes problem). */
function alignedFactor(target: Gaussian, sourceFactor: Matrix): Matrix {
  const factor = lowerFactor(target, naturalOrder(target), "target");
  const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(
    factor.transpose().mmul(sourceFactor),
  );
  return factor.mmul(leftSingularVectors).mmul(rightSingularVectors.transpose());
}

/** The optimal map between two Gaussians under squared Euclidean cost. Each is given by parameters or by a sample. */
export function gaussianMap(source: Gaussian | Points, target: Gaussian | Points): AffineMap {
  const [from, to] = readGaussians(source, target);
  const factor = invertibleFactor(from, naturalOrder(from));
  return affineMap(divideByLower(alignedFactor(to, factor), factor), from, to);
}

/** The 2-Wasserstein distance (not its square) between two Gaussians, either of which may be singular. */
export function buresWasserstein(source: Gaussian | Points, target: Gaussian | Points): number {
  const [from, to] = readGaussians(source, target);
  const factor = lowerFactor(from, naturalOrder(from), "source");
  const shape = alignedFactor(to, factor).sub(factor).norm("frobenius");
  return Math.hypot(shape, ...from.mean.map((mean, k) => to.mean[k] - mean));
}

/** The sequential map between two Gaussians: each coordinate in turn keeps its rank, given those before it. */
export function knotheRosenblattMap(
  source: Gaussian | Points,
  target: Gaussian | Points,
  options: KnotheRosenblattOptions = {},
): AffineMap {
  checkOptions("knotheRosenblattMap", options, { order: is.list });
  const [from, to] = readGaussians(source, target);
  const { order = naturalOrder(from) } = options;
  const places = naturalOrder(from).map((coordinate) => order.indexOf(coordinate));
  if (order.length !== places.length || places.includes(-1)) {
    const message = `The option "order" must list each index from 0 to ${places.length - 1} once, but is ${quote(order)}.`;
    throw new FairError("invalid-option", message);
  }
  const triangular = divideByLower(lowerFactor(to, order, "target"), invertibleFactor(from, order));
  return affineMap(
    places.map((a) => places.map((b) => triangular[a][b])),
    from,
    to,
  );
}
