import { exp, log } from "../portable-math.js";
import { addOuterProduct, rowTimes, type SparseRows, transposeTimes } from "../sparse-rows.js";
import type { Objective } from "./lbfgs.js";

/** A weighted classification, with classes numbered from 0 that all occur. */
export interface Classification {
  readonly x: SparseRows;
  readonly classes: Int32Array;
  readonly weights: Float64Array;
  /** Each class's share of the weight. */
  readonly shares: Float64Array;
}

/** Turns scores into probabilities in place, and returns the logarithm of the sum of their exponentials. */
export function softmax(scores: Float64Array): number {
  let largest = scores[0];
  for (let k = 1; k < scores.length; k++) if (scores[k] > largest) largest = scores[k];
  let total = 0;
  for (let k = 0; k < scores.length; k++) {
    scores[k] = exp(scores[k] - largest);
    total += scores[k];
  }
  for (let k = 0, factor = 1 / total; k < scores.length; k++) scores[k] *= factor;
  return largest + log(total);
}

/** The negative log-likelihood, plus half the penalty times the squares of all coefficients but the intercepts. */
export function penalizedLikelihood({ x, classes, weights, shares }: Classification, penalty: number): Objective {
  const classCount = shares.length;
  const scores = new Float64Array(classCount);
  const squares = transposeTimes({ ...x, values: x.values.map((value) => value * value) }, weights);
  return {
    // Rare classes and rare levels curve thousands of times less than common ones.
    curvature: new Float64Array(x.columnCount * classCount).map(
      (_, cell) => squares[Math.floor(cell / classCount)] * shares[cell % classCount] + penalty,
    ),
    evaluate(coefficients: Float64Array, gradient: Float64Array): number {
      let loss = 0;
      for (let cell = classCount; cell < coefficients.length; cell++) {
        gradient[cell] = penalty * coefficients[cell];
        loss += (gradient[cell] * coefficients[cell]) / 2;
      }
      for (let row = 0; row < x.rowCount; row++) {
        const weight = weights[row];
        rowTimes(x, row, coefficients, scores);
        const own = scores[classes[row]];
        loss += weight * (softmax(scores) - own);
        scores[classes[row]] -= 1;
        if (weight !== 1) for (let k = 0; k < classCount; k++) scores[k] *= weight;
        addOuterProduct(x, row, scores, gradient);
      }
      return loss;
    },
  };
}
