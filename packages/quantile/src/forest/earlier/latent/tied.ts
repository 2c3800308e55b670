// A target with ties, or of any shape, is a hidden value cut into bins. Its answers keep every tie and every gap in
// the values. The hidden value is fitted as an ordered probit, or as the target itself where that does better.
import type { Marginal } from "../histogram/marginal.js";
import type { Latent } from "./latent.js";
import type { NoiseTable } from "./noise.js";

export interface TiedModel {
  readonly kind: "tied";
  readonly latent: Latent;
  /** Absent for a standard normal. */
  readonly noise?: NoiseTable;
  readonly marginal: Marginal;
  /** The normal scores of the overall ranks at which one bin gives way to the next. */
  readonly scores: Float64Array;
  /** For each stratum, the hidden values at which it does. */
  readonly thresholds: Float64Array;
}
