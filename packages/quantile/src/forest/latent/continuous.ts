// A target without spikes is its own latent value, on a straight or a logarithmic ruler.
import { fromUnits, type Ruler, toUnits } from "../ruler.js";
import type { Rows, Sample } from "../sample.js";
import { sequence } from "../vectors.js";
import { type Latent, type Placement, place } from "./latent.js";
import type { Likelihood } from "./latent-fit.js";
import { fitMixture, type Mixture, toPoints } from "./mixture.js";
import { fitNoise, type NoiseTable, noiseCdf, noiseQuantile, normalNoise, scoreNoise, tabulate } from "./noise.js";

/** In units of the target's spread. A target that its parents determine would otherwise get infinite weights. */
const LEAST_SCALE = 1e-4;
/** In multiples of the range seen. */
const CEILING = 3;

export interface ContinuousModel {
  readonly kind: "continuous";
  readonly latent: Latent;
  readonly ruler: Ruler;
  /** The value from which a logarithmic ruler continues straight, since an exponential must not be extrapolated far. */
  readonly ceiling: number;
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
  const ceiling = ruler.origin + CEILING * sample.y.reduce((most, value) => Math.max(most, value - ruler.origin), 0);
  const { mixtures, choices } = fitNoise(sample, standardize(units, placement));
  return { kind: "continuous", latent, ruler, ceiling, noises: mixtures.map(tabulate), choices };
}

/** The one shape that suits all strata best. */
export function sharedNoise(sample: Sample, ruler: Ruler, placement: Placement): Mixture {
  const residuals = standardize(
    sample.y.map((value) => toUnits(ruler, value)),
    placement,
  );
  return fitMixture(toPoints(residuals, sample.weights, sequence(sample.count))).mixture;
}

/** How many of the target's own units one of the ruler's holds at the ceiling. */
const slopeAtCeiling = ({ ruler: { origin, unit, bend }, ceiling }: ContinuousModel): number =>
  unit + bend * (ceiling - origin);

function measure(model: ContinuousModel, value: number): number {
  const { ruler, ceiling } = model;
  return value > ceiling ? toUnits(ruler, ceiling) + (value - ceiling) / slopeAtCeiling(model) : toUnits(ruler, value);
}

function valueAt(model: ContinuousModel, units: number): number {
  const { ruler, ceiling } = model;
  const value = fromUnits(ruler, units);
  return value > ceiling ? ceiling + (units - toUnits(ruler, ceiling)) * slopeAtCeiling(model) : value;
}

/** The distribution function at each list of values. */
export function continuousCdf(model: ContinuousModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const { locations, scales } = place(model.latent, rows);
  return lists.map((list) =>
    list.map((value, row) => {
      const table = model.noises[model.choices[rows.strata[row]]];
      return noiseCdf(table, (measure(model, value) - locations[row]) / scales[row]);
    }),
  );
}

export function continuousQuantile(model: ContinuousModel, rows: Rows, u: Float64Array): Float64Array {
  const { locations, scales } = place(model.latent, rows);
  return u.map((level, row) => {
    const noise = noiseQuantile(model.noises[model.choices[rows.strata[row]]], level);
    return valueAt(model, locations[row] + scales[row] * noise);
  });
}
