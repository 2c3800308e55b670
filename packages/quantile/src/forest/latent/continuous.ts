// A target without spikes is its own latent value, on a straight or a logarithmic ruler.
import { extrapolate } from "../../numeric/interpolate.js";
import { logistic, logit } from "../../portable-math.js";
import { fromUnits, type Ruler, toUnits } from "../ruler.js";
import type { Rows, Sample } from "../sample.js";
import { clamp } from "../search.js";
import { type Latent, type Placement, place } from "./latent.js";
import type { Likelihood } from "./latent-fit.js";
import { fitNoise, type NoiseTable, normalNoise, scoreNoise, tabulate } from "./noise.js";

/** In units of the target's spread. A target that its parents determine would otherwise get infinite weights. */
const LEAST_SCALE = 1e-4;
/** Beyond these log odds, a probability is 0 or 1 to a double. */
const FARTHEST_ODDS = 40;

export interface ContinuousModel {
  readonly kind: "continuous";
  readonly latent: Latent;
  readonly ruler: Ruler;
  readonly noises: readonly NoiseTable[];
  /** Each stratum's noise. */
  readonly choices: Int32Array;
}

function standardize(units: Float64Array, { locations, scales }: Placement): Float64Array {
  const residuals = new Float64Array(units.length);
  for (let row = 0; row < units.length; row++) residuals[row] = (units[row] - locations[row]) / scales[row];
  return residuals;
}

export function continuousLikelihood(sample: Sample, ruler: Ruler): Likelihood {
  const units = sample.y.map((value) => toUnits(ruler, value));
  let noise = normalNoise(sample.strataCount);
  return {
    leastScale: LEAST_SCALE,
    needsSpreads: true,
    refit(placement, isShaped) {
      if (isShaped) noise = fitNoise(sample, standardize(units, placement));
    },
    score: (placement) => scoreNoise(noise, sample, standardize(units, placement)),
  };
}

/** The noise comes from out-of-sample residuals, which are as wide as those of new rows will be. */
export function finishContinuous(sample: Sample, ruler: Ruler, latent: Latent, placement: Placement): ContinuousModel {
  const units = sample.y.map((value) => toUnits(ruler, value));
  const { mixtures, choices } = fitNoise(sample, standardize(units, placement));
  return { kind: "continuous", latent, ruler, noises: mixtures.map(tabulate), choices };
}

/** The distribution function at each list of values. */
export function continuousCdf(model: ContinuousModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const { locations, scales } = place(model.latent, rows);
  return lists.map((list) =>
    list.map((value, row) => {
      const { values, logOdds } = model.noises[model.choices[rows.strata[row]]];
      return logistic(extrapolate(values, logOdds, (toUnits(model.ruler, value) - locations[row]) / scales[row]));
    }),
  );
}

export function continuousQuantile(model: ContinuousModel, rows: Rows, u: Float64Array): Float64Array {
  const { locations, scales } = place(model.latent, rows);
  return u.map((level, row) => {
    const { values, logOdds } = model.noises[model.choices[rows.strata[row]]];
    const noise = extrapolate(logOdds, values, clamp(logit(level), -FARTHEST_ODDS, FARTHEST_ODDS));
    return fromUnits(model.ruler, locations[row] + scales[row] * noise);
  });
}
