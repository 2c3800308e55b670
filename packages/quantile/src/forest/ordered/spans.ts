// Where each training row lies in its own distribution.
import { runKernel } from "../../kernels/kernels.js";
import type { Sample } from "../sample.js";
import type { Ruler } from "./cuts.js";
import type { Target } from "./target.js";

/** Each row's location and scale. */
export interface Placement {
  readonly locations: Float64Array;
  readonly scales: Float64Array;
}

/** Each stratum's ruler and noise. */
export interface Shape {
  readonly rulers: readonly Ruler[];
  readonly noises: readonly Float64Array[];
}

/** The normal scores between which each row lies. They are equal unless its value is tied. */
export interface Spans {
  readonly lows: Float64Array;
  readonly highs: Float64Array;
}

/** They last only until the next kernel, whose first arguments they are. */
export function findSpans(
  { codes, fractions }: Target,
  { count, strata }: Sample,
  { rulers, noises }: Shape,
  { locations, scales }: Placement,
): Spans {
  return runKernel("findSpans", {
    lows: [Float64Array, count, "unset"],
    highs: [Float64Array, count, "unset"],
    codes,
    fractions,
    strata,
    locations,
    scales,
    cuts: rulers.map(({ cuts }) => cuts),
    reaches: rulers.map(({ reaches }) => reaches),
    noises,
  });
}
