// What each row says about its location and scale: the first two derivatives of its likelihood, on normal scores.
import { normalCdf, normalDensity } from "../../numeric/normal.js";
import type { Sample } from "../sample.js";
import { sharpness } from "./noise.js";
import type { Spans } from "./spans.js";

/** A row further out than this pulls no harder. */
const FARTHEST = 3;
/** Rows that are certain of their value still hold the fit in place. */
export const LEAST_CURVATURE = 1e-3;

export interface Scores {
  /** The mean of the row's normal score. */
  readonly pulls: Float64Array;
  /** One less its variance, which is how much the row tells. */
  readonly curvatures: Float64Array;
  /** Its mean square, less one. */
  readonly stretches: Float64Array;
  /** How much the row tells of its scale. It is never less than the stretch, which keeps a step within 1. */
  readonly stiffnesses: Float64Array;
}

export function scoreRows({ lows, highs }: Spans): Scores {
  const pulls = new Float64Array(lows.length);
  const curvatures = new Float64Array(lows.length);
  const stretches = new Float64Array(lows.length);
  const stiffnesses = new Float64Array(lows.length);
  for (let row = 0; row < lows.length; row++) {
    const excess = Math.max(0, lows[row] - FARTHEST) + Math.min(0, highs[row] + FARTHEST);
    const low = Math.max(-8, lows[row] - excess);
    const high = Math.min(8, highs[row] - excess);
    if (high - low < 0.05) {
      pulls[row] = (low + high) / 2;
      curvatures[row] = 1;
      stretches[row] = pulls[row] * pulls[row] - 1;
      stiffnesses[row] = stretches[row] + 2;
      continue;
    }
    const mass = normalCdf(high) - normalCdf(low);
    const atLow = normalDensity(low) / mass;
    const atHigh = normalDensity(high) / mass;
    pulls[row] = atLow - atHigh;
    stretches[row] = low * atLow - high * atHigh;
    curvatures[row] = Math.min(1, Math.max(LEAST_CURVATURE, pulls[row] * pulls[row] - stretches[row]));
    const observed = stretches[row] * (stretches[row] + 1) - low * low * low * atLow + high * high * high * atHigh;
    stiffnesses[row] = Math.max(Math.abs(stretches[row]), observed / 2 + curvatures[row]);
  }
  return { pulls, curvatures, stretches, stiffnesses };
}

/** A weighted least-squares problem. Each part that is fitted takes what it explains out of `residuals`. */
export interface Working {
  readonly residuals: Float64Array;
  readonly weights: Float64Array;
}

/** The Newton step for the locations, with each row's precision as its weight. */
export function workingOf(
  { pulls, curvatures }: Scores,
  sample: Sample,
  noises: readonly Float64Array[],
  scales: Float64Array,
): Working {
  const sharp = noises.map(sharpness);
  const [residuals, weights] = [new Float64Array(pulls.length), new Float64Array(pulls.length)];
  for (let row = 0; row < pulls.length; row++) {
    const slope = sharp[sample.strata[row]] / scales[row];
    residuals[row] = pulls[row] / (slope * curvatures[row]);
    weights[row] = sample.weights[row] * slope * slope * curvatures[row];
  }
  return { residuals, weights };
}
