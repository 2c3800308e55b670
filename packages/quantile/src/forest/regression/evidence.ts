// How much a block of terms raises the marginal likelihood of a linear model, with its prior variance at its
// best: Tipping and Faul's "Fast marginal likelihood maximisation for sparse Bayesian models", for blocks.
import { log } from "../../portable-math.js";
import { cholesky, dot, forwardSolve, halfLogDeterminant } from "./cholesky.js";

/** What the data say of a block's coefficients once all other blocks have had their say. */
export interface Signal {
  readonly score: Float64Array;
  readonly information: Float64Array;
}

export interface Evidence {
  /** The gain in log marginal likelihood. */
  readonly gain: number;
  /** The prior variance of each coefficient that gives it. */
  readonly variance: number;
}

const NONE: Evidence = { gain: 0, variance: 0 };

function gainAt({ score, information }: Signal, variance: number): number {
  const size = score.length;
  const precision = information.slice();
  for (let i = 0; i < size; i++) precision[i * size + i] += 1 / variance;
  const factor = cholesky(precision, size);
  const whitened = forwardSolve(factor, score);
  return dot(whitened, whitened) / 2 - halfLogDeterminant(factor, size) - (size * log(variance)) / 2;
}

export function weighEvidence(signal: Signal): Evidence {
  const { score, information } = signal;
  let trace = 0;
  for (let i = 0; i < score.length; i++) trace += information[i * score.length + i];
  if (!(trace > 1e-9)) return NONE;
  if (score.length === 1) {
    const ratio = (score[0] * score[0]) / trace;
    return ratio > 1 ? { gain: (ratio - 1 - log(ratio)) / 2, variance: (ratio - 1) / trace } : NONE;
  }
  let best = NONE;
  for (let strength = 0.5; strength < 1e10; strength *= 3) {
    const gain = gainAt(signal, strength / trace);
    if (gain > best.gain) best = { gain, variance: strength / trace };
    else if (gain < best.gain - 8) break;
  }
  return best;
}
