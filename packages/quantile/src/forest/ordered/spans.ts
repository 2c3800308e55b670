// Where each training row lies in its own distribution.
import type { Sample } from "../sample.js";
import { type Ruler, toHidden } from "./cuts.js";
import { toScore } from "./noise.js";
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

export function findSpans(
  { codes }: Target,
  { y, strata }: Sample,
  { rulers, noises }: Shape,
  { locations, scales }: Placement,
): Spans {
  const lows = new Float64Array(y.length);
  const highs = new Float64Array(y.length);
  for (let row = 0; row < y.length; row++) {
    const ruler = rulers[strata[row]];
    const noise = noises[strata[row]];
    const code = codes[row];
    const top = code % 2 ? ruler.cuts[code] : toHidden(ruler, y[row]);
    highs[row] = toScore(noise, (top - locations[row]) / scales[row]);
    lows[row] = code % 2 ? toScore(noise, (ruler.cuts[code - 1] - locations[row]) / scales[row]) : highs[row];
  }
  return { lows, highs };
}
