// A target without spikes is its own latent value, on a straight or a logarithmic ruler.
import { fromUnits, type Ruler, toUnits } from "../ruler.js";
import type { Rows } from "../sample.js";
import { type Latent, place } from "./latent.js";
import { type NoiseTable, noiseCdf, noiseQuantile } from "./noise.js";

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
