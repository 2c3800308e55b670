// What each row says about its location and scale: the first two derivatives of its likelihood, on normal scores.
import { runKernel } from "../../kernels/kernels.js";
import { normalPairs } from "../../numeric/normal.js";
import type { Sample } from "../sample.js";
import { sharpness } from "./noise.js";
import type { Spans } from "./spans.js";

/** Rows that are certain of their value still hold the fit in place. */
export const LEAST_CURVATURE = 1e-3;

/**
 * For the location: the mean of the row's normal score, and one less its variance, which is how much the row tells. For
 * the scale: its mean square less one, and a curvature that is never less than that, which keeps a step within 1.
 */
export interface Scores {
  readonly pulls: Float64Array;
  readonly curvatures: Float64Array;
}

export function scoreRows({ lows, highs }: Spans, part: "location" | "scale", into: Scores): Scores {
  const { pulls, curvatures } = runKernel("scoreRows", {
    pulls: lows,
    curvatures: highs,
    normal: normalPairs(),
    LEAST_CURVATURE,
    isForScale: Number(part === "scale"),
  });
  into.pulls.set(pulls);
  into.curvatures.set(curvatures);
  return into;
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
  { residuals, weights }: Working,
): Working {
  const sharp = noises.map(sharpness);
  for (let row = 0; row < pulls.length; row++) {
    const slope = sharp[sample.strata[row]] / scales[row];
    residuals[row] = pulls[row] / (slope * curvatures[row]);
    weights[row] = sample.weights[row] * slope * slope * curvatures[row];
  }
  return { residuals, weights };
}
