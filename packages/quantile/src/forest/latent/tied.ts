// A target with ties, or of any shape, is a hidden value cut into bins. Its answers keep every tie and every gap in
// the values. The hidden value is fitted as an ordered probit, or as the target itself where that does better.
import { normalCdf, normalDensity, normalQuantile } from "../../numeric/normal.js";
import { binValues, type Marginal, tally, toMarginal } from "../histogram/marginal.js";
import type { Sample } from "../sample.js";
import { clamp } from "../search.js";
import { hiddenByStratum, toScore, valueAt } from "./hidden.js";
import type { Latent, Placement } from "./latent.js";
import { blankScores, type Likelihood, type Scores } from "./latent-fit.js";
import { type Mixture, STANDARD_NORMAL } from "./mixture.js";
import { type NoiseTable, tabulate } from "./noise.js";
import { cumulativeShares, fitThresholds } from "./thresholds.js";

/** Coarse bins hold nearly all that the rows say about their parents. Fine ones keep each stratum's round numbers. */
const BINS = { fitting: 64, final: 1024 };
/** Below this share of the hidden value's spread, thresholds cannot be placed exactly enough. */
const LEAST_SCALE = 0.03;
/** A row further than this many scales from its bin pulls no harder. */
const FARTHEST = 4;
/** Stands for infinity, in scales. */
const OPEN_END = 1e3;
/** A narrower bin, in scales, says no more, and its mass would be mostly rounding. */
const NARROWEST = 0.1;
/** Rows that are certain of their bin still hold the fit in place, or a few that are not would throw it far. */
const LEAST_CURVATURE = 0.01;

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

/** Each stratum's weight in each bin. */
function binTotals({ strata, strataCount, weights }: Sample, bins: Uint16Array, size: number): Float64Array[] {
  const totals = Array.from({ length: strataCount }, () => new Float64Array(size));
  for (let row = 0; row < bins.length; row++) totals[strata[row]][bins[row]] += weights[row];
  return totals;
}

function scoreBins({ strata }: Sample, bins: Uint16Array, edges: Float64Array[], placement: Placement): Scores {
  const { locations, scales } = placement;
  const scores = blankScores(bins.length);
  const { pulls, curvatures, stretches } = scores;
  for (let row = 0; row < bins.length; row++) {
    const own = edges[strata[row]];
    const from = (own[bins[row]] - locations[row]) / scales[row];
    const to = (own[bins[row] + 1] - locations[row]) / scales[row];
    const excess = Math.max(0, from - FARTHEST) + Math.min(0, to + FARTHEST);
    const widening = Math.max(0, NARROWEST - (to - from)) / 2;
    const low = Math.max(-OPEN_END, from - excess - widening);
    const high = Math.min(OPEN_END, to - excess + widening);
    const mass = normalCdf(high) - normalCdf(low);
    const atLow = normalDensity(low) / mass;
    const atHigh = normalDensity(high) / mass;
    pulls[row] = atLow - atHigh;
    stretches[row] = low * atLow - high * atHigh;
    curvatures[row] = clamp(pulls[row] * pulls[row] - stretches[row], LEAST_CURVATURE, 1);
  }
  return scores;
}

/** While the parents' effects are fitted, each stratum has its own thresholds, so that its shape cannot distort them. */
export function tiedLikelihood(sample: Sample): Likelihood {
  const { edges: ranks, classes: bins } = binValues(tally(sample), BINS.fitting);
  const shares = binTotals(sample, bins, ranks.length - 1).map(cumulativeShares);
  let edges: Float64Array[] = [];
  return {
    leastScale: LEAST_SCALE,
    needsSpreads: false,
    refit(placement) {
      edges = hiddenByStratum(sample, placement, STANDARD_NORMAL).map((hidden, stratum) =>
        Float64Array.of(0, ...shares[stratum], 1).map((share) =>
          share > 0 && share < 1 ? valueAt(hidden, toScore(share)) : (share - 0.5) * Number.POSITIVE_INFINITY,
        ),
      );
    },
    score: (placement) => scoreBins(sample, bins, edges, placement),
  };
}

/** `placement` is out of sample, as that of new rows will be. */
export function finishTied(
  sample: Sample,
  { discrete, alike }: { readonly discrete: boolean; readonly alike: boolean },
  latent: Latent,
  placement: Placement,
  noise?: Mixture,
): TiedModel {
  const counted = tally(sample);
  const { edges, classes } = binValues(counted, BINS.final);
  const thresholds = fitThresholds(
    hiddenByStratum(sample, placement, noise ?? STANDARD_NORMAL),
    binTotals(sample, classes, edges.length - 1),
    alike,
  );
  const scores = edges.slice(1, -1).map(normalQuantile);
  return {
    kind: "tied",
    latent,
    marginal: toMarginal(counted, discrete),
    scores,
    thresholds,
    ...(noise && { noise: tabulate(noise) }),
  };
}
