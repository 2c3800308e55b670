// Location and scale cannot describe modes that stay in place while people pass from one to the other. Histograms
// can, but they do not extrapolate, so they take over only when they are clearly better out of sample.
import { type ContinuousModel, continuousCdf } from "./continuous/continuous.js";
import { type TiedModel, tiedCdf } from "./histogram/tied.js";
import { type Sample, thin } from "./sample.js";

const MOST_JUDGED_ROWS = 4000;
const THRESHOLDS = 24;
/** The standard errors by which the histograms must lead. */
const LEAST_LEAD = 2;

/** Whether the histograms have the better ranked probability score. */
export function histogramsWin(sample: Sample, continuous: ContinuousModel, tied: TiedModel, seed: number): boolean {
  const judged = thin(sample, MOST_JUDGED_ROWS, seed);
  const { values } = tied.marginal;
  const step = (values[values.length - 1] - values[0]) / THRESHOLDS;
  // Even steps weigh an error by its size, so that the tails count, where histograms are weakest.
  const thresholds = Float64Array.from({ length: THRESHOLDS }, (_, k) => values[0] + (k + 0.5) * step);
  const lists = Array.from(thresholds, (threshold) => new Float64Array(judged.count).fill(threshold));
  const [smooth, binned] = [continuousCdf(continuous, judged, lists), tiedCdf(tied, judged, lists)];
  let total = 0;
  let squares = 0;
  for (let row = 0; row < judged.count; row++) {
    let lead = 0;
    for (let k = 0; k < THRESHOLDS; k++) {
      const seen = Number(judged.y[row] <= thresholds[k]);
      lead += (smooth[k][row] - binned[k][row]) * (smooth[k][row] + binned[k][row] - 2 * seen);
    }
    total += judged.weights[row] * lead;
    squares += judged.weights[row] * lead * lead;
  }
  return total > LEAST_LEAD * Math.sqrt(squares);
}
