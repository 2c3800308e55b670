// Where the fit starts: the scale on which the parents' effects add up best, after Box and Cox (1964).
import { normalQuantile } from "../../numeric/normal.js";
import { log } from "../../portable-math.js";
import type { Location } from "../additive/location.js";
import { mix } from "../evidence.js";
import { knotAt } from "../knots.js";
import type { Sample } from "../sample.js";
import { addScaled, clamp, dot, scaled, sum, sumByCode, sumProductsByCode, times } from "../vectors.js";
import type { Target } from "./target.js";

/** From the values themselves to nearly the logarithm of their distance from the first knot. */
const BENDS = [0, 0.3, 0.8, 2, 5, 12, 40];
/** Any other scale must beat the values themselves by this much, since those are safest beyond the data. */
const BENT_COST = { fixed: 4, perRow: 0.005 };
/** Scales are mixed as if judged on this many rows at most, and at half the evidence, so that the mix changes smoothly. */
const JUDGED_ROWS = 2000;
/** From this chance that two rows tie on, only the order of the values is used. */
const COARSE = 0.05;
/** Residuals are counted in bins of this many spreads, this many to each side. */
const HISTOGRAM = { step: 0.3, reach: 60 };
/** A stratum's spread is shrunk as if this many rows of all had joined it. */
const PRIOR_ROWS = 5;

/** Each row's hidden value, or the middle of those that it may have. None lies further than 1 beyond the cuts. */
export function hiddenValues(target: Target, cuts: Float64Array): Float64Array {
  const { codes, fractions } = target;
  const { reaches } = target.ruler(cuts);
  const hidden = new Float64Array(codes.length);
  for (let row = 0, last = cuts.length; row < codes.length; row++) {
    const code = codes[row];
    const isLow = code === 0;
    hidden[row] =
      isLow || code === last
        ? cuts[isLow ? 0 : last - 1] + clamp(fractions[row] / reaches[isLow ? 0 : 1], -1, 1)
        : cuts[code - 1] + (code % 2 ? 0.5 : fractions[row]) * (cuts[code] - cuts[code - 1]);
  }
  return hidden;
}

function standardized({ knots: { people } }: Target, cuts: Float64Array): Float64Array {
  const middles = people.map((_, k) => (cuts[2 * k] + cuts[2 * k + 1]) / 2);
  const mean = dot(middles, people) / sum(people);
  const deviations = middles.map((middle) => middle - mean);
  const spread = Math.sqrt(dot(times(deviations, deviations), people) / sum(people));
  return cuts.map((cut) => (cut - mean) / (middles.length > 1 && spread > 0 ? spread : 1));
}

function bentCuts(target: Target, bend: number): Float64Array {
  const origin = target.knots.values[0];
  const unit = knotAt(target.knots, 0.5) - origin || target.unit;
  const cuts = target.edges.map((edge) => {
    const size = (edge - origin) / unit;
    return bend > 0 && size > 0 ? log(1 + bend * size) / bend : size;
  });
  return standardized(target, cuts);
}

/** Cuts at which the target is normal. */
function normalCuts(target: Target): Float64Array {
  const { shares } = target;
  const least = Math.min(...shares.filter(Boolean)) / 8;
  const cuts = new Float64Array(shares.length - 1);
  for (let cut = 0, below = shares[0]; cut < cuts.length; below += shares[++cut]) {
    cuts[cut] = normalQuantile(clamp(below, least, 1 - least));
  }
  return standardized(target, cuts);
}

/** Each stratum's standard deviation of some residuals. */
export function spreadsOf(residuals: Float64Array, { strata, strataCount, weights }: Sample): Float64Array {
  const masses = sumByCode(strata, strataCount, weights);
  const squares = sumProductsByCode(strata, strataCount, times(residuals, residuals), weights);
  const prior = (PRIOR_ROWS * sum(squares)) / sum(masses);
  return squares.map((own, g) => Math.sqrt((own + prior) / (masses[g] + PRIOR_ROWS)) + 1e-9);
}

/** The entropy of residuals that have their stratum's spread and any shape, so that skewed noise is not taken for a bend. */
function entropy(residuals: Float64Array, sample: Sample): number {
  const { strata, strataCount, weights } = sample;
  const masses = sumByCode(strata, strataCount, weights);
  const [mass, spreads] = [sum(masses), spreadsOf(residuals, sample)];
  const { step, reach } = HISTOGRAM;
  const shares = new Float64Array(2 * reach + 2);
  for (let row = 0; row < residuals.length; row++) {
    const place = reach + clamp(residuals[row] / (spreads[strata[row]] * step), -reach, reach);
    const bin = place | 0;
    shares[bin] += ((1 + bin - place) * weights[row]) / mass;
    shares[bin + 1] += ((place - bin) * weights[row]) / mass;
  }
  return dot(masses, spreads.map(log)) / mass - sum(shares.map((share) => share && share * log(share)));
}

/** The mean log slope of a scale over the rows, up to a constant. The ends are read from their neighbours. */
function meanLogSlope({ shares }: Target, cuts: Float64Array): number {
  const widthAt = (code: number): number => {
    if (code === 0) return cuts[6] - cuts[1];
    return code === cuts.length ? cuts[code - 2] - cuts[code - 7] : cuts[code] - cuts[code - 1];
  };
  return sum(shares.map((share, code) => share && share * log(Math.max(widthAt(code), Number.MIN_VALUE))));
}

/** A mixture of the values themselves, their logarithms and their normal scores, each by its likelihood. */
export function chooseCuts(target: Target, sample: Sample, location: Location): Float64Array {
  const normal = normalCuts(target);
  const coarse = Math.min(1, (target.clash / COARSE) * (target.clash / COARSE));
  if (coarse === 1) return normal;
  const candidates = [...BENDS.map((bend) => bentCuts(target, bend)), normal];
  const knots = target.knots.values.length;
  if (knots < 4) return candidates[0];
  // Every scale gets the curves and products that the values themselves show.
  const plain = hiddenValues(target, candidates[0]);
  const { parts, variance } = location.settle(plain, true, new Float64Array(sample.strataCount));
  const weights = scaled(sample.weights, 1 / variance);
  location.search(parts, plain, weights);
  location.weigh(weights, parts);
  const rows = sum(sample.weights);
  const merits = candidates.map((cuts, k) => {
    const residuals = hiddenValues(target, cuts);
    location.settle(residuals, false, new Float64Array(sample.strataCount));
    // The normal scores were set on these very rows, one for each knot.
    const cost = (k > 0 ? BENT_COST.fixed + BENT_COST.perRow * rows : 0) + (cuts === normal ? knots : 0);
    return (
      ((rows * (meanLogSlope(target, cuts) - entropy(residuals, sample)) - cost) / 2) * Math.min(1, JUDGED_ROWS / rows)
    );
  });
  const cuts = scaled(normal, coarse);
  for (const [k, share] of mix(merits).shares.entries()) addScaled(cuts, (1 - coarse) * share, candidates[k]);
  return cuts;
}
