// The Frisch–Newton interior-point method (Portnoy and Koenker 1997), with Mehrotra's predictor and corrector.
// It solves the dual of quantile regression: maximise Σ w·y·a over 0 ≤ a ≤ 1, subject to XᵀW(a − (1 − level)) = 0.
// The coefficients are the multipliers of that constraint.
import { solveLower, solveUpper } from "../numeric/cholesky.js";
import { type SparseRows, times, transposeTimes } from "../sparse-rows.js";
import { factorize } from "./normal-equations.js";

/** A weighted regression, with its target in standard units. */
export interface Regression {
  readonly x: SparseRows;
  readonly y: Float64Array;
  readonly weights: Float64Array;
}

export interface Solution {
  readonly coefficients: Float64Array;
  readonly converged: boolean;
}

const MOST_ITERATIONS = 200;
/** The duality gap, which bounds the distance from the least loss, at which to stop: as a share of the loss. */
const RELATIVE_GAP = 1e-9;
/** The same per unit of weight, for a perfect fit. */
const ABSOLUTE_GAP = 1e-14;
/** How much of the way to the boundary a step goes. */
const STEP_SHARE = 0.9995;

export function residuals({ x, y }: Regression, coefficients: Float64Array): Float64Array {
  const result = new Float64Array(y.length);
  times(x, coefficients, result);
  for (let i = 0; i < y.length; i++) result[i] = y[i] - result[i];
  return result;
}

class InteriorPoint {
  readonly coefficients: Float64Array;
  readonly #problem: Regression;
  readonly #level: number;
  /** The dual variable a, and its slack 1 − a. */
  readonly #dual: Float64Array;
  readonly #slack: Float64Array;
  /** The two positive parts of each residual, which is `over - under`. */
  readonly #over: Float64Array;
  readonly #under: Float64Array;
  readonly #dualStep: Float64Array;
  readonly #overStep: Float64Array;
  readonly #underStep: Float64Array;
  readonly #curvature: Float64Array;
  readonly #scratch: Float64Array;

  constructor(problem: Regression, level: number, start: Float64Array) {
    const perRow = (value: number = 0): Float64Array => new Float64Array(problem.y.length).fill(value);
    const residual = residuals(problem, start);
    const margin = Math.max(1e-6, residual.reduce((sum, value) => sum + Math.abs(value), 0) / residual.length);
    this.coefficients = start.slice();
    this.#problem = problem;
    this.#level = level;
    this.#dual = perRow(1 - level);
    this.#slack = perRow(level);
    this.#over = residual.map((value) => Math.max(value, 0) + margin);
    this.#under = residual.map((value) => Math.max(-value, 0) + margin);
    this.#dualStep = perRow();
    this.#overStep = perRow();
    this.#underStep = perRow();
    this.#curvature = perRow();
    this.#scratch = perRow();
  }

  /** The duality gap after steps of the given lengths. */
  gap(dualLength: number = 0, primalLength: number = 0): number {
    const { weights } = this.#problem;
    let sum = 0;
    for (let i = 0; i < weights.length; i++) {
      const shift = dualLength * this.#dualStep[i];
      const under = this.#under[i] + primalLength * this.#underStep[i];
      const over = this.#over[i] + primalLength * this.#overStep[i];
      sum += weights[i] * ((this.#dual[i] + shift) * under + (this.#slack[i] - shift) * over);
    }
    return sum;
  }

  loss(): number {
    const { weights } = this.#problem;
    let sum = 0;
    for (let i = 0; i < weights.length; i++)
      sum += weights[i] * (this.#level * this.#over[i] + (1 - this.#level) * this.#under[i]);
    return sum;
  }

  /** One predictor and corrector, which share a factorisation. */
  advance(gap: number, totalWeight: number): void {
    const factors = this.#factorize();
    this.#aim(0, 0);
    this.#findStep(factors);
    const predicted = this.gap(...this.#stepLengths());
    const progress = predicted / gap;
    this.#aim((progress * progress * progress * gap) / (2 * totalWeight), 1);
    const step = this.#findStep(factors);
    this.#move(step, ...this.#stepLengths());
  }

  #factorize(): Float64Array {
    const { x, weights } = this.#problem;
    for (let i = 0; i < weights.length; i++) {
      this.#curvature[i] =
        (this.#dual[i] * this.#slack[i]) / (this.#under[i] * this.#slack[i] + this.#over[i] * this.#dual[i]);
      this.#scratch[i] = weights[i] * this.#curvature[i];
    }
    return factorize(x, this.#scratch);
  }

  /** Sets the steps that would bring each product to the barrier if the dual stayed, less the last step's second-order error. */
  #aim(barrier: number, correction: 0 | 1): void {
    for (let i = 0; i < this.#dual.length; i++) {
      const shift = correction * this.#dualStep[i];
      this.#underStep[i] = (barrier - shift * this.#underStep[i]) / this.#dual[i] - this.#under[i];
      this.#overStep[i] = (barrier + shift * this.#overStep[i]) / this.#slack[i] - this.#over[i];
    }
  }

  /** Completes the Newton step, and returns its part for the coefficients. */
  #findStep(factors: Float64Array): Float64Array {
    const { x, weights } = this.#problem;
    const scratch = this.#scratch;
    for (let i = 0; i < weights.length; i++) {
      this.#dualStep[i] = this.#curvature[i] * (this.#underStep[i] - this.#overStep[i]);
      scratch[i] = weights[i] * (this.#dualStep[i] + this.#dual[i] - 1 + this.#level);
    }
    const step = solveUpper(factors, solveLower(factors, transposeTimes(x, scratch)));
    times(x, step, scratch);
    for (let i = 0; i < weights.length; i++) {
      const shift = this.#dualStep[i] - this.#curvature[i] * scratch[i];
      this.#dualStep[i] = shift;
      this.#underStep[i] -= (this.#under[i] * shift) / this.#dual[i];
      this.#overStep[i] += (this.#over[i] * shift) / this.#slack[i];
    }
    return step;
  }

  #stepLengths(): [dual: number, primal: number] {
    let dual = 1 / STEP_SHARE;
    let primal = 1 / STEP_SHARE;
    for (let i = 0; i < this.#dual.length; i++) {
      const shift = this.#dualStep[i];
      if (this.#dual[i] + dual * shift < 0) dual = -this.#dual[i] / shift;
      if (this.#slack[i] - dual * shift < 0) dual = this.#slack[i] / shift;
      if (this.#under[i] + primal * this.#underStep[i] < 0) primal = -this.#under[i] / this.#underStep[i];
      if (this.#over[i] + primal * this.#overStep[i] < 0) primal = -this.#over[i] / this.#overStep[i];
    }
    return [STEP_SHARE * dual, STEP_SHARE * primal];
  }

  #move(step: Float64Array, dualLength: number, primalLength: number): void {
    for (let j = 0; j < step.length; j++) this.coefficients[j] += primalLength * step[j];
    for (let i = 0; i < this.#dual.length; i++) {
      this.#dual[i] += dualLength * this.#dualStep[i];
      this.#slack[i] -= dualLength * this.#dualStep[i];
      this.#under[i] += primalLength * this.#underStep[i];
      this.#over[i] += primalLength * this.#overStep[i];
    }
  }
}

/** The coefficients with the least weighted pinball loss at one level. The start affects only the time taken. */
export function frischNewton(problem: Regression, level: number, start: Float64Array): Solution {
  const point = new InteriorPoint(problem, level, start);
  const totalWeight = problem.weights.reduce((sum, weight) => sum + weight, 0);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const gap = point.gap();
    if (gap <= RELATIVE_GAP * point.loss() + ABSOLUTE_GAP * totalWeight)
      return { coefficients: point.coefficients, converged: true };
    point.advance(gap, totalWeight);
  }
  return { coefficients: point.coefficients, converged: false };
}
