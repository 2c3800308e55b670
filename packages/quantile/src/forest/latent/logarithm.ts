// Box and Cox's (1964) choice of a shifted logarithm, given a fit that says roughly where each row lies.
import { cholesky, solveLower } from "../../numeric/cholesky.js";
import { log } from "../../portable-math.js";
import { straightRuler } from "../regression/inputs.js";
import { type Ruler, toUnits } from "../ruler.js";
import { dot, type Sample, sum } from "../sample.js";
import { sortedSample } from "../search.js";

/** From a barely bent ruler to the logarithm of the distance from the least value, in steps of this factor. */
const BENDS = { least: 1 / 8, most: 300, factor: Math.SQRT2 };
/** The evidence that a logarithm must bring to be tried in full. */
const LEAST_EVIDENCE = 8;
/** Columns of the cubic that earlier ones explain but for this share are left out. */
const COLLINEAR = 1e-9;

/** What a cubic in the locations leaves of any target's sum of squares. */
function cubicFit({ weights }: Sample, locations: Float64Array): (target: Float64Array) => number {
  const ruler = straightRuler(sortedSample(locations));
  // Squeezed, so that the few rows far out do not decide.
  const squeezed = locations.map((location) => {
    const units = ruler.unit > 0 ? toUnits(ruler, location) : 0;
    return units / Math.sqrt(1 + Math.abs(units));
  });
  const powers = [weights.map(() => 1)];
  for (let power = 0; power < 3; power++) powers.push(powers[power].map((value, row) => value * squeezed[row]));
  const weighted = powers.map((values) => values.map((value, row) => value * weights[row]));
  const factor = Float64Array.from(weighted.flatMap((first) => powers.map((second) => dot(first, second))));
  cholesky(factor, powers.length, COLLINEAR);
  return (target) => {
    const explained = solveLower(
      factor,
      Float64Array.from(weighted, (values) => dot(values, target)),
    );
    const total = dot(
      target.map((value) => value * value),
      weights,
    );
    return Math.max(total - dot(explained, explained), Number.EPSILON * total);
  };
}

/** The best logarithmic ruler, or undefined if none is clearly better than the straight one. */
export function findLogarithm(
  sample: Sample,
  straight: Ruler,
  origin: number,
  locations: Float64Array,
): Ruler | undefined {
  const unit = straight.origin - origin;
  if (!(unit > 0)) return undefined;
  const { y, weights } = sample;
  const unexplained = cubicFit(sample, locations);
  const merit = (ruler: Ruler): number => {
    const units = y.map((value) => toUnits(ruler, value));
    // The ruler's slope makes likelihoods on different rulers comparable.
    const logSlope = -ruler.bend * dot(units, weights) - sum(weights) * log(ruler.unit);
    return logSlope - (sum(weights) * log(unexplained(units))) / 2;
  };
  let best: { ruler?: Ruler; merit: number } = { merit: merit(straight) + LEAST_EVIDENCE };
  for (let bend = BENDS.least; bend < BENDS.most; bend *= BENDS.factor) {
    const tried = { ruler: { origin, unit, bend }, merit: merit({ origin, unit, bend }) };
    if (tried.merit > best.merit) best = tried;
  }
  return best.ruler;
}
