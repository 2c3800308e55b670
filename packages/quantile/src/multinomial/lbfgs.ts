// Limited-memory BFGS (Nocedal 1980) with a diagonal preconditioner, for a smooth convex function.
import { checkpoint } from "@fair/core/internal";
import type { FitContext } from "../learner.js";

/** A function to minimise. */
export interface Objective {
  /** Returns the value at a point, and writes the gradient there. */
  evaluate(point: Float64Array, gradient: Float64Array): number;
  /** An estimate of the diagonal of the second derivative; positive. */
  readonly curvature: Float64Array;
}

interface Correction {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly product: number;
}

const MEMORY = 8;
const SUFFICIENT_DECREASE = 1e-4;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addMultiple(target: Float64Array, factor: number, addend: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * addend[i];
  return target;
}

/** The gradient times the estimated inverse of the second derivative. `history` has the newest correction first. */
function newtonDirection(
  gradient: Float64Array,
  curvature: Float64Array,
  history: readonly Correction[],
): Float64Array {
  const direction = gradient.slice();
  const shares = history.map(({ step, change, product }) => {
    const share = dot(step, direction) / product;
    addMultiple(direction, -share, change);
    return share;
  });
  const [newest] = history;
  const size = newest
    ? newest.product / newest.change.reduce((sum, value, i) => sum + (value * value) / curvature[i], 0)
    : 1;
  for (let i = 0; i < direction.length; i++) direction[i] *= size / curvature[i];
  for (let k = history.length - 1; k >= 0; k--) {
    const { step, change, product } = history[k];
    addMultiple(direction, shares[k] - dot(change, direction) / product, step);
  }
  return direction;
}

/** Descends until less than `tolerance` is left to gain, or the evaluations run out. `remaining` estimates what is left. */
export async function minimize(
  objective: Objective,
  start: Float64Array,
  { tolerance, evaluations }: { tolerance: number; evaluations: number },
  context: FitContext,
): Promise<{ point: Float64Array; remaining: number }> {
  let point = start;
  let gradient = new Float64Array(start.length);
  let value = objective.evaluate(point, gradient);
  let history: Correction[] = [];
  let direction = newtonDirection(gradient, objective.curvature, history);
  let length = 1;
  for (let done = 1; done <= evaluations && dot(gradient, direction) > tolerance; done++) {
    await checkpoint(context.signal);
    const trial = addMultiple(point.slice(), -length, direction);
    const trialGradient = new Float64Array(start.length);
    const trialValue = objective.evaluate(trial, trialGradient);
    context.onProgress?.({ stage: "Fitting class probabilities", done, total: evaluations });
    if (!(trialValue <= value - SUFFICIENT_DECREASE * length * dot(gradient, direction))) {
      length /= 3;
      continue;
    }
    const step = addMultiple(trial.slice(), -1, point);
    const change = addMultiple(trialGradient.slice(), -1, gradient);
    const product = dot(step, change);
    if (product > 0) history = [{ step, change, product }, ...history.slice(0, MEMORY - 1)];
    [point, gradient, value, length] = [trial, trialGradient, trialValue, 1];
    direction = newtonDirection(gradient, objective.curvature, history);
  }
  return { point, remaining: dot(gradient, direction) };
}
