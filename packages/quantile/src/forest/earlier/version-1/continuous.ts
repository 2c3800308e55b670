// A target without spikes: a smooth model gives each value a rank, and trees may correct the ranks.
import { extrapolate } from "../../../numeric/interpolate.js";
import { logistic, logit } from "../../../portable-math.js";
import { readBlend } from "../histogram/blend.js";
import { massUpTo, rankAtMass } from "../histogram/ranks.js";
import { type HistogramReader, visitHistograms } from "../histogram/reader.js";
import type { NoiseTable } from "../latent/noise.js";
import { fromUnits, type Ruler, toUnits } from "../ruler.js";
import { pool, type Rows } from "../sample.js";
import { clamp } from "../search.js";
import { readTrees } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import { type LocationScale, place } from "./predictor.js";

export const RANK_BINS = 24;
/** The edges of the bins of ranks, closer together in the tails. */
const EDGES = /* @__PURE__ */ Float64Array.from({ length: RANK_BINS + 1 }, (_, i) => {
  const even = i / RANK_BINS;
  return even * even * (3 - 2 * even);
});
const WIDTHS = /* @__PURE__ */ Float64Array.from({ length: RANK_BINS }, (_, bin) => EDGES[bin + 1] - EDGES[bin]);

/** Trees that all strata share, and see the stratum as a parent, with each stratum's weight for them. */
interface Correction {
  readonly ensemble: Ensemble;
  readonly weights: Float64Array;
}

export interface ContinuousModel {
  readonly kind: "continuous";
  /** `choices` has each stratum's noise. */
  readonly smooth: LocationScale & { warp: Ruler; noises: readonly NoiseTable[]; choices: Int32Array };
  readonly correction?: Correction;
}

function readCorrection({ ensemble, weights }: Correction, rows: Rows): HistogramReader {
  const columns = [...rows.columns, { kind: "nominal" as const, values: new Float64Array(rows.strata) }];
  const trees = readTrees(ensemble, pool({ ...rows, columns }), WIDTHS, RANK_BINS);
  return readBlend(trees, (_, histogram) => histogram.set(WIDTHS), weights, rows.strata, RANK_BINS);
}

export function continuousCdf(
  { smooth, correction }: ContinuousModel,
  rows: Rows,
  lists: Float64Array[],
): Float64Array[] {
  const { locations, scales } = place(smooth, rows);
  const answers = lists.map((y) =>
    y.map((value, i) => {
      const { values, logOdds } = smooth.noises[smooth.choices[rows.strata[i]]];
      return logistic(extrapolate(values, logOdds, (toUnits(smooth.warp, value) - locations[i]) / scales[i]));
    }),
  );
  if (correction) {
    visitHistograms(correction, RANK_BINS, readCorrection, rows, (row, histogram) => {
      for (const ranks of answers) ranks[row] = massUpTo(EDGES, histogram, ranks[row]);
    });
  }
  return answers;
}

export function continuousQuantile({ smooth, correction }: ContinuousModel, rows: Rows, u: Float64Array): Float64Array {
  const ranks = u.slice();
  if (correction) {
    visitHistograms(correction, RANK_BINS, readCorrection, rows, (row, histogram) => {
      ranks[row] = rankAtMass(EDGES, histogram, u[row]);
    });
  }
  const { locations, scales } = place(smooth, rows);
  return ranks.map((rank, i) => {
    const { values, logOdds } = smooth.noises[smooth.choices[rows.strata[i]]];
    const noise = extrapolate(logOdds, values, clamp(logit(rank), -40, 40));
    return fromUnits(smooth.warp, locations[i] + scales[i] * noise);
  });
}
