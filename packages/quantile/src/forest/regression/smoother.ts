// Penalized least squares for one table, with the penalty chosen by marginal likelihood (Wahba 1985). Levels are
// pulled towards 0, and a curve towards a straight line, which is then taken out: lines are fitted together elsewhere.
import { log } from "../../portable-math.js";
import type { Axis } from "./inputs.js";
import { sizeOf } from "./table.js";

/** Three numbers for each cell: its weight, the weight that it shares with the next cell, and its weighted target. */
export const CELL_SUMS = 3;

/** Each slack that is tried is this many times the one before. The evidence is flat near its peak. */
const SLACK_FACTOR = 4;
/** The last slack over the first, which makes twelve in all. */
const SLACKEST = 4_194_304;
/** The first slack, at which a table starts to move: for a curve, a twentieth of the way to a parabola. */
const FIRST_SLACK = { curve: 30, perLevel: 0.02 };
/** At this share of the first slack, a table is as good as rigid. */
const RIGID = 1e-3;

/** The integral of a curve's squared second derivative, or the sum of squares, as three diagonals, cell after cell. */
function penaltyOf(axis: Axis): Float64Array {
  const bands = new Float64Array(3 * sizeOf(axis));
  if (!("knots" in axis)) return bands.map((_, at) => Number(at % 3 === 0));
  const { knots } = axis;
  const range = knots[knots.length - 1] - knots[0];
  for (let k = 0; k + 2 < knots.length; k++) {
    const [left, right] = [(knots[k + 1] - knots[k]) / range, (knots[k + 2] - knots[k + 1]) / range];
    const turn = [1 / left, -1 / left - 1 / right, 1 / right];
    for (let i = 0; i < 3; i++) {
      for (let j = i; j < 3; j++) bands[3 * (k + i) + j - i] += (2 * turn[i] * turn[j]) / (left + right);
    }
  }
  return bands;
}

/** The log marginal likelihood is `fit` less `complexity`, plus a constant. Both grow as a table slackens. */
interface Merit {
  readonly fit: number;
  readonly complexity: number;
}

export class Smoother {
  readonly #penalty: Float64Array;
  readonly #rank: number;
  readonly #firstSlack: number;
  readonly #factor: Float64Array;

  constructor(axis: Axis) {
    const size = sizeOf(axis);
    this.#penalty = penaltyOf(axis);
    this.#rank = "knots" in axis ? size - 2 : size;
    this.#firstSlack = "knots" in axis ? FIRST_SLACK.curve : FIRST_SLACK.perLevel * size;
    // Two empty cells at the start spare the loop its edge cases.
    this.#factor = new Float64Array(3 * (size + 2));
  }

  /** Factors the banded system by LDLᵀ and solves it halfway, into `values`. */
  #eliminate(sums: Float64Array, stiffness: number, values: Float64Array): Merit {
    const penalty = this.#penalty;
    const factor = this.#factor;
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
      // One logarithm for a few cells is cheaper than one each, and so few cannot overflow.
      if (k % 8 < 7 && k < size - 1) continue;
      logDeterminant += log(product);
      product = 1;
    }
    return { fit: explained / 2, complexity: (logDeterminant + (size - this.#rank) * log(stiffness)) / 2 };
  }

  #solve(sums: Float64Array, stiffness: number, values: Float64Array): void {
    const factor = this.#factor;
    this.#eliminate(sums, stiffness, values);
    for (let k = values.length - 3; k >= 0; k--) {
      values[k] -= factor[3 * k + 7] * values[k + 1] + factor[3 * k + 8] * values[k + 2];
    }
  }

  #rigidStiffness(sums: Float64Array): number {
    let weight = 0;
    for (let at = 0; at < sums.length; at += CELL_SUMS) weight += sums[at];
    return Math.max(weight, Number.EPSILON) / (RIGID * this.#firstSlack);
  }

  /** The best stiffness, unless the evidence for it over no table at all falls short of `cost`. */
  tune(sums: Float64Array, cost: number): number | undefined {
    const values = new Float64Array(sums.length / CELL_SUMS + 2);
    const rigid = this.#rigidStiffness(sums);
    const none = this.#eliminate(sums, rigid, values);
    const mostFit = this.#eliminate(sums, (rigid * RIGID) / SLACKEST, values).fit;
    let best: number | undefined;
    let bar = none.fit - none.complexity + cost;
    for (let slack = 1; slack <= SLACKEST; slack *= SLACK_FACTOR) {
      const stiffness = (rigid * RIGID) / slack;
      const { fit, complexity } = this.#eliminate(sums, stiffness, values);
      // No slacker table can do better than this, and most tables explain too little to get far.
      if (!(mostFit - complexity > bar)) break;
      if (!(fit - complexity > bar)) continue;
      best = stiffness;
      bar = fit - complexity;
    }
    return best;
  }

  /** The table at a stiffness, less the straight line in it. */
  fit(sums: Float64Array, stiffness: number): Float64Array {
    const size = sums.length / CELL_SUMS;
    const [values, line] = [new Float64Array(size + 2), new Float64Array(size + 2)];
    this.#solve(sums, stiffness, values);
    this.#solve(sums, this.#rigidStiffness(sums), line);
    return values.subarray(0, size).map((value, k) => value - line[k]);
  }
}
