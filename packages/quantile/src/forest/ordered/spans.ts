// Where each training row lies in its own distribution.
import { normalPairs } from "../../numeric/normal.js";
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

/** What the kernels find each row's ranks from. */
export interface Spans extends Placement {
  readonly codes: Int32Array;
  readonly fractions: Float64Array;
  readonly strata: Int32Array;
  readonly cuts: readonly Float64Array[];
  readonly reaches: readonly Float64Array[];
  readonly noises: readonly Float64Array[];
  readonly normal: Float64Array;
}

export function spansOf(
  { codes, fractions }: Target,
  { strata }: Sample,
  { rulers, noises }: Shape,
  { locations, scales }: Placement,
): Spans {
  const [cuts, reaches] = [rulers.map((ruler) => ruler.cuts), rulers.map((ruler) => ruler.reaches)];
  return { codes, fractions, strata, locations, scales, cuts, reaches, noises, normal: normalPairs() };
}
