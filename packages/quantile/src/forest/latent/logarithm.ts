// Box and Cox's (1964) choice of a shifted logarithm, given where each row lies on a scale that suits the target.
import { log } from "../../portable-math.js";
import { straightRuler } from "../regression/inputs.js";
import { type Ruler, toUnits } from "../ruler.js";
import type { Sample } from "../sample.js";
import { sortedSample } from "../search.js";
import { dot, sum } from "../vectors.js";

/** From a barely bent ruler to the logarithm of the distance from the least value, in steps of this factor. */
const BENDS = { least: 1 / 8, most: 300, factor: 1.25 };
/** The evidence that a logarithm must bring to be tried in full. */
const LEAST_EVIDENCE = 8;

/** The values less their stratum's mean, times the root of their weight. */
function centered({ strata, strataCount, weights }: Sample, values: Float64Array): Float64Array {
  const [sizes, totals] = [new Float64Array(strataCount), new Float64Array(strataCount)];
  for (let row = 0; row < values.length; row++) {
    sizes[strata[row]] += weights[row];
    totals[strata[row]] += weights[row] * values[row];
  }
  return values.map((value, row) => Math.sqrt(weights[row]) * (value - totals[strata[row]] / sizes[strata[row]]));
}

/** The best logarithmic ruler from the least value `origin`, or undefined if none clearly beats the straight one. */
export function findLogarithm(
  sample: Sample,
  straight: Ruler,
  origin: number,
  locations: Float64Array,
): Ruler | undefined {
  const unit = straight.origin - origin;
  if (!(unit > 0)) return undefined;
  const { y, weights } = sample;
  const guide = centered(sample, locations);
  const merit = (ruler: Ruler): number => {
    const units = y.map((value) => toUnits(ruler, value));
    const target = centered(sample, units);
    const [total, cross] = [dot(target, target), dot(target, guide)];
    const unexplained = Math.max(
      total - (cross * cross) / (dot(guide, guide) + Number.EPSILON),
      Number.EPSILON * total,
    );
    // The ruler's slope makes likelihoods on different rulers comparable.
    return -ruler.bend * dot(units, weights) - sum(weights) * (log(ruler.unit) + log(unexplained) / 2);
  };
  let best = { bend: 0, merit: merit(straight) + LEAST_EVIDENCE };
  for (let bend = BENDS.least; bend < BENDS.most; bend *= BENDS.factor) {
    const tried = { bend, merit: merit({ origin, unit, bend }) };
    if (tried.merit > best.merit) best = tried;
  }
  if (best.bend === 0) return undefined;
  // The same logarithm, in units of its own spread.
  const spread = straightRuler(sortedSample(y).map((value) => toUnits({ origin, unit, bend: best.bend }, value))).unit;
  return { origin, unit: unit * spread, bend: best.bend * spread };
}
