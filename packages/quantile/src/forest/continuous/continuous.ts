// A target without spikes: a smooth model gives each value a rank, and trees correct the ranks where they are
// not uniform given the parents.

import { logistic, logit } from "../../portable-math.js";
import { blendWeights, readBlend, rowsToJudge } from "../histogram/blend.js";
import { massUpTo, rankAtMass } from "../histogram/ranks.js";
import { type HistogramReader, visitHistograms } from "../histogram/reader.js";
import type { Settings } from "../options.js";
import { type Placement, place } from "../regression/location-scale.js";
import { unwarp, warp } from "../regression/warp.js";
import { pool, type Rows, type Sample, thin, varySample } from "../sample.js";
import { clamp, countBelow, interpolate } from "../search.js";
import { growEnsemble } from "../trees/ensemble.js";
import { readTrees } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import { fitSmoothModel, type SmoothModel } from "./smooth.js";

export const RANK_BINS = 24;
/** The edges of the bins of ranks, closer together in the tails. */
const EDGES = /* @__PURE__ */ Float64Array.from({ length: RANK_BINS + 1 }, (_, i) => {
  const even = i / RANK_BINS;
  return even * even * (3 - 2 * even);
});

const WIDTHS = /* @__PURE__ */ Float64Array.from({ length: RANK_BINS }, (_, bin) => EDGES[bin + 1] - EDGES[bin]);

export interface Correction {
  readonly ensemble: Ensemble;
  /** Each stratum's weight for the trees. */
  readonly weights: Float64Array;
}

export interface ContinuousModel {
  readonly kind: "continuous";
  readonly smooth: SmoothModel;
  /** Absent when the trees found nothing to correct. */
  readonly correction?: Correction;
}

/** Trees that all strata share see the stratum as a parent. The smooth model has already conditioned on it. */
function withStratum({ columns, strata }: Rows, strataCount: number): Rows["columns"] {
  const levels = Array.from({ length: strataCount }, () => "");
  return [...columns, { kind: "nominal", levels, values: new Float64Array(strata) }];
}

const readUniform: HistogramReader = (_, histogram) => histogram.set(WIDTHS);

function readRanks(ensemble: Ensemble, rows: Rows, strataCount: number): HistogramReader {
  return readTrees(ensemble, pool(rows, withStratum(rows, strataCount)), WIDTHS, RANK_BINS);
}

function smoothRanks(
  smooth: SmoothModel,
  { strata }: Rows,
  { locations, scales }: Placement,
  y: Float64Array,
): Float64Array {
  const ranks = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) {
    const { values, logOdds } = smooth.noises[smooth.choices[strata[i]]];
    ranks[i] = logistic(interpolate(values, logOdds, (warp(smooth.warp, y[i]) - locations[i]) / scales[i]));
  }
  return ranks;
}

function rankClasses(smooth: SmoothModel, sample: Sample): Uint16Array {
  const ranks = smoothRanks(smooth, sample, place(smooth, sample), sample.y);
  return new Uint16Array(ranks.map((rank) => clamp(countBelow(EDGES, rank) - 1, 0, RANK_BINS - 1)));
}

export async function fitContinuous(sample: Sample, settings: Settings): Promise<ContinuousModel> {
  const smooth = fitSmoothModel(sample, settings.seed);
  const target = { classes: rankClasses(smooth, sample), classCount: RANK_BINS, ordered: true };
  const ensemble = await growEnsemble(
    varySample(sample, { columns: withStratum(sample, sample.strataCount) }),
    target,
    settings,
    true,
  );
  const judged = thin(sample, 4 * rowsToJudge(RANK_BINS), settings.seed);
  const seen = { ...target, classes: rankClasses(smooth, judged) };
  const weights = blendWeights(judged, seen, readRanks(ensemble, judged, sample.strataCount), readUniform);
  return {
    kind: "continuous",
    smooth,
    ...(weights.some((weight) => weight > 0) && { correction: { ensemble, weights } }),
  };
}

function visitCorrections(
  { ensemble, weights }: Correction,
  rows: Rows,
  visit: (row: number, histogram: Float64Array) => void,
): void {
  const prepare = (batch: Rows): HistogramReader =>
    readBlend(readRanks(ensemble, batch, weights.length), readUniform, weights, batch.strata, RANK_BINS);
  visitHistograms(rows, RANK_BINS, prepare, visit);
}

/** The distribution function at each list of values. */
export function continuousCdf(
  { smooth, correction }: ContinuousModel,
  rows: Rows,
  lists: Float64Array[],
): Float64Array[] {
  const placement = place(smooth, rows);
  const answers = lists.map((y) => smoothRanks(smooth, rows, placement, y));
  if (correction) {
    visitCorrections(correction, rows, (row, histogram) => {
      for (const ranks of answers) ranks[row] = massUpTo(EDGES, histogram, ranks[row]);
    });
  }
  return answers;
}

export function continuousQuantile({ smooth, correction }: ContinuousModel, rows: Rows, u: Float64Array): Float64Array {
  const ranks = u.slice();
  if (correction) {
    visitCorrections(correction, rows, (row, histogram) => {
      ranks[row] = rankAtMass(EDGES, histogram, u[row]);
    });
  }
  const { locations, scales } = place(smooth, rows);
  return ranks.map((rank, i) => {
    const { values, logOdds } = smooth.noises[smooth.choices[rows.strata[i]]];
    const noise = interpolate(logOdds, values, clamp(logit(rank), -40, 40));
    return unwarp(smooth.warp, locations[i] + scales[i] * noise);
  });
}
