import { List } from "./list";

/**
 * Multiplies each row's chances by the factors of its bin among `lastBins`. Then it sums, for each of `bins` and each
 * stratum, the weight that is there and the weight that the chances give it.
 */
export function rake(
  chances: List<f64>,
  seen: List<f64>,
  due: List<f64>,
  lastBins: List<i32>,
  factors: List<f64>,
  bins: List<i32>,
  strata: List<i32>,
  weights: List<f64>,
  strataCount: i32,
): void {
  for (let row: i32 = 0, count: i32 = bins.length; row < count; row++) {
    const own: List<f64> = chances.from(row * strataCount);
    const steps: List<f64> = factors.from(lastBins[row] * strataCount);
    const at: i32 = bins[row] * strataCount;
    const weight: f64 = weights[row];
    let total: f64 = 0;
    for (let g: i32 = 0; g < strataCount; g++) total += own[g] * steps[g];
    const inverse: f64 = 1 / total;
    for (let g: i32 = 0; g < strataCount; g++) {
      const chance: f64 = own[g] * steps[g] * inverse;
      own[g] = chance;
      due[at + g] += weight * chance;
    }
    seen[at + strata[row]] += weight;
  }
}
