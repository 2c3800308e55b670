// A smoothing spline through a parent's knots (Wahba 1985), as a banded system.
import { log } from "../../portable-math.js";

/** The integral of a curve's squared second derivative, as three diagonals, knot after knot. */
function penaltyOf(units: Float64Array): Float64Array {
  const bands = new Float64Array(3 * units.length);
  const range = units[units.length - 1] - units[0];
  for (let k = 0; k + 2 < units.length; k++) {
    const [left, right] = [(units[k + 1] - units[k]) / range, (units[k + 2] - units[k + 1]) / range];
    const turn = [1 / left, -1 / left - 1 / right, 1 / right];
    for (let i = 0; i < 3; i++) {
      for (let j = i; j < 3; j++) bands[3 * (k + i) + j - i] += (2 * turn[i] * turn[j]) / (left + right);
    }
  }
  return bands;
}

/** Its `sums` have three numbers a knot: its weight, the weight that it shares with the next, and its weighted target. */
export class Spline {
  readonly #penalty: Float64Array;
  readonly #factor: Float64Array;
  readonly #values: Float64Array;

  constructor(units: Float64Array) {
    this.#penalty = penaltyOf(units);
    // Two empty knots spare the loops their edge cases.
    this.#factor = new Float64Array(3 * (units.length + 2));
    this.#values = new Float64Array(units.length + 2);
  }

  /** The log marginal likelihood, up to a constant. It factors the system by LDLᵀ and solves it halfway. */
  merit(sums: Float64Array, stiffness: number): number {
    const penalty = this.#penalty;
    const factor = this.#factor;
    const values = this.#values;
    const size = values.length - 2;
    let explained = 0;
    let logDeterminant = 0;
    let product = 1;
    let last = 0;
    let beforeLast = 0;
    for (let k = 0, at = 6; k < size; k++, at += 3) {
      const near = factor[at - 2];
      const far = factor[at - 4];
      const diagonal = sums[3 * k] + stiffness * penalty[3 * k];
      const rest = diagonal - near * near * factor[at - 3] - far * far * factor[at - 6];
      const pivot = Math.max(rest, Number.EPSILON * diagonal);
      factor[at] = pivot;
      factor[at + 1] =
        (sums[3 * k + 1] + stiffness * penalty[3 * k + 1] - factor[at - 1] * near * factor[at - 3]) / pivot;
      factor[at + 2] = (stiffness * penalty[3 * k + 2]) / pivot;
      const forward = sums[3 * k + 2] - near * last - far * beforeLast;
      beforeLast = last;
      last = forward;
      values[k] = forward / pivot;
      explained += forward * values[k];
      product *= pivot / stiffness;
      // One logarithm for a few knots is cheaper than one each, and so few cannot overflow.
      if (k % 16 < 15 && k < size - 1) continue;
      logDeterminant += log(product);
      product = 1;
    }
    return (explained - logDeterminant) / 2 - log(stiffness);
  }

  /** The curve's values at the knots. */
  solve(sums: Float64Array, stiffness: number): Float64Array {
    const factor = this.#factor;
    const values = this.#values;
    this.merit(sums, stiffness);
    for (let k = values.length - 3; k >= 0; k--) {
      values[k] -= factor[3 * k + 7] * values[k + 1] + factor[3 * k + 8] * values[k + 2];
    }
    return values.slice(0, -2);
  }
}
