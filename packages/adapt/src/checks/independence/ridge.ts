// One step of projection pursuit (Friedman and Stuetzle). A curve along a weighted sum of the given variables, as
// in a logistic or log-linear mechanism, is what terms in one or two variables at a time fit worst.
import { type Adjustment, type Fit, fitAdjustment, innerProduct } from "./adjustment.js";
import { alongKnots, type Basis, basisOf } from "./basis.js";
import { leadingDirection } from "./leading-direction.js";

const MOST_MEASURES = 40;
const MOST_PIECES = 24;
const MOST_TURNS = 8;
const MOST_BACKFITS = 4;

interface Problem extends Adjustment {
  readonly weights: Float64Array;
  readonly measures: readonly Float64Array[];
}

interface Ridge extends Fit {
  readonly direction: readonly number[];
  /** The curve's derivative at each row. */
  readonly gradient: Float64Array;
}

/** Akaike's criterion. */
function costOf({ weights }: Problem, { residuals, rank }: Fit): number {
  return weights.length * Math.log(innerProduct(residuals, residuals, weights)) + 2 * rank;
}

/** The slopes of a regression on the measures, each row multiplied by its scale. */
function slopesOn({ measures, weights }: Problem, scales: Float64Array, target: Float64Array): number[] {
  const width = measures.length + 1;
  const basis: Basis = {
    width,
    termEnds: [width],
    starts: new Int32Array(target.length + 1).map((_, row) => row * width),
    indices: new Uint16Array(target.length * width),
    values: new Float32Array(target.length * width),
  };
  for (let row = 0, k = 0; row < target.length; row++) {
    for (let j = 0; j < width; j++, k++) {
      basis.indices[k] = j;
      basis.values[k] = j === 0 ? scales[row] : scales[row] * measures[j - 1][row];
    }
  }
  return Array.from(fitAdjustment(basis, weights).fitAll(target).slopes.subarray(1));
}

function fitCurve({ measures, weights }: Problem, unscaled: readonly number[], target: Float64Array): Ridge {
  const length = Math.hypot(...unscaled) || 1;
  const direction = unscaled.map((value) => value / length);
  const index = new Float64Array(target.length);
  for (const [j, measure] of measures.entries()) {
    for (let row = 0; row < index.length; row++) index[row] += direction[j] * measure[row];
  }
  // Knots evenly spaced in asinh are dense in the middle and still reach a long tail.
  const width = Math.min(MOST_PIECES, Math.ceil(1.5 * Math.cbrt(index.length)));
  const { positions, range } = alongKnots(index.map(Math.asinh), width);
  const { residuals, slopes, rank } = fitAdjustment(basisOf([[{ width, positions }]], index.length), weights).fitAll(
    target,
  );
  const gradient = positions.map((position, row) => {
    const knot = Math.min(Math.floor(position), width - 1);
    const rise = slopes[knot + 1] - (knot > 0 ? slopes[knot] : 0);
    return (rise * width) / range / Math.sqrt(1 + index[row] * index[row]);
  });
  return { direction, gradient, residuals, rank: rank + measures.length };
}

/** Turns the direction by Gauss–Newton steps for as long as the fit gains. */
function turn(problem: Problem, start: Ridge, target: Float64Array): Ridge {
  let ridge = start;
  for (let round = 0; round < MOST_TURNS; round++) {
    const step = slopesOn(problem, ridge.gradient, ridge.residuals);
    const next = fitCurve(
      problem,
      ridge.direction.map((value, j) => value + step[j]),
      target,
    );
    const gain = costOf(problem, ridge) - costOf(problem, next);
    if (gain > 0) ridge = next;
    if (!(gain > problem.measures.length)) break;
  }
  return ridge;
}

/** The linear fit finds a rising curve, and Li's principal Hessian direction a symmetric one. */
function firstRidge(problem: Problem, target: Float64Array): Ridge {
  const { measures, weights } = problem;
  const ones = new Float64Array(target.length).fill(1);
  const mean = innerProduct(target, ones, weights);
  const tilted = target.map((value, row) => weights[row] * (value - mean));
  const hessian = measures.map((a) => measures.map((b) => innerProduct(a, b, tilted)));
  const starts = [slopesOn(problem, ones, target), leadingDirection(hessian).direction];
  const [first, second] = starts.map((direction) => fitCurve(problem, direction, target));
  return turn(problem, costOf(problem, second) < costOf(problem, first) ? second : first, target);
}

/** The basis alone, or the basis and a ridge fitted in turn, whichever does better. */
export function fitWithRidge(problem: Problem, target: Float64Array): Fit {
  let best = problem.fit(target);
  if (problem.measures.length < 2 || problem.measures.length > MOST_MEASURES) return best;
  let ridge = firstRidge(problem, target);
  let goal = target;
  for (let round = 0; round < MOST_BACKFITS; round++) {
    const curve = goal.map((value, row) => value - ridge.residuals[row]);
    const rest = problem.fit(target.map((value, row) => value - curve[row]));
    const joint = { residuals: rest.residuals, rank: rest.rank + ridge.rank };
    const gain = costOf(problem, best) - costOf(problem, joint);
    if (gain > 0) best = joint;
    if (!(gain > problem.measures.length)) break;
    goal = curve.map((value, row) => value + rest.residuals[row]);
    ridge = turn(problem, fitCurve(problem, ridge.direction, goal), goal);
  }
  return best;
}
