// The model that strata share for a target with ties: an ordered probit with a fitted location and scale.

import { normalCdf, normalDensity } from "../normal.js";
import { type LocationScale, LocationScaleFit, place, sortByFold } from "../regression/location-scale.js";
import type { Working } from "../regression/regression.js";
import { type Rows, rowsByStratum, type Sample, sequence, thin } from "../sample.js";
import { clamp } from "../search.js";
import type { HistogramReader } from "./reader.js";
import { hiddenDistribution, ownThresholds, thresholdsAt } from "./thresholds.js";

const MOST_SEARCH_ROWS = 2500;
const MOST_FIT_ROWS = 10_000;
const MOST_ROUNDS = 8;
/** A row further than this many scales from its bin pulls no harder. */
const FARTHEST = 4;
const LARGEST_SCALE_SCORE = 10;

export interface Probit extends LocationScale {
  /** For each stratum, the hidden values at which one bin gives way to the next. */
  readonly thresholds: Float64Array;
}

/** The weight in each bin. The sample's target must hold bins. */
function binTotals({ y, weights }: Sample, rows: Int32Array, size: number): Float64Array {
  const totals = new Float64Array(size);
  for (let i = 0; i < rows.length; i++) totals[y[rows[i]]] += weights[rows[i]];
  return totals;
}

/** The share at or below each bin but the last, with a trace in every bin so that none is closed. */
function cumulativeShares(totals: Float64Array): Float64Array {
  const total = totals.reduce((all, part) => all + part + 0.01, 0);
  let below = 0;
  return totals.slice(0, -1).map((part) => {
    below += part + 0.01;
    return below / total;
  });
}

/** Each row's Newton step for the location and score for the scale, given that it fell between two thresholds. */
function derivatives(fit: LocationScaleFit, thresholds: Float64Array): Working & { scaleScores: Float64Array } {
  const { sample, locations, scales } = fit;
  const [response, weights, scaleScores] = Array.from({ length: 3 }, () => new Float64Array(sample.count));
  for (let i = 0; i < sample.count; i++) {
    const bin = sample.y[i];
    let low = bin > 0 ? (thresholds[bin - 1] - locations[i]) / scales[i] : -1e3;
    let high = bin < thresholds.length ? (thresholds[bin] - locations[i]) / scales[i] : 1e3;
    const excess = Math.max(0, low - FARTHEST) + Math.min(0, high + FARTHEST);
    low -= excess;
    high = Math.max(high - excess, low + 0.1);
    const mass = normalCdf(high) - normalCdf(low);
    const atLow = normalDensity(low) / mass;
    const atHigh = normalDensity(high) / mass;
    const pull = atLow - atHigh;
    const stretch = low * atLow - high * atHigh;
    const information = clamp(pull * pull - stretch, 1e-4, 1);
    response[i] = locations[i] + (scales[i] * pull) / information;
    weights[i] = (sample.weights[i] * information) / (scales[i] * scales[i]);
    scaleScores[i] = Math.min(stretch, LARGEST_SCALE_SCORE);
  }
  return { response, weights, scaleScores };
}

function takeTurns(fit: LocationScaleFit, size: number, scaled: boolean, search?: "extend" | "revisit"): number {
  const rows = sequence(fit.sample.count);
  const shares = cumulativeShares(binTotals(fit.sample, rows, size));
  const current = (): ReturnType<typeof derivatives> =>
    derivatives(fit, thresholdsAt(hiddenDistribution(fit, fit.sample.weights, rows), shares));
  // Two bins cannot tell a change of scale from one of location.
  const gained = scaled && size > 2 ? fit.stepScale(current().scaleScores, search) : 0;
  return gained + fit.stepLocation(current(), search);
}

/** The sample's target must hold bins, from 0 up to `size`. */
export function fitProbit(sample: Sample, size: number, seed: number): Probit {
  const fit = new LocationScaleFit(sortByFold(thin(sample, MOST_SEARCH_ROWS, seed)));
  takeTurns(fit, size, false);
  takeTurns(fit, size, false, "extend");
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (takeTurns(fit, size, true, round === 1 ? "revisit" : "extend") < 3 && round > 0) break;
  }
  if (fit.sample.count < sample.count) fit.moveTo(sortByFold(thin(sample, MOST_FIT_ROWS, seed)));
  takeTurns(fit, size, true);
  const model = fit.finish();
  const placement = place(model, sample);
  const all = sequence(sample.count);
  const shares = cumulativeShares(binTotals(sample, all, size));
  const common = thresholdsAt(hiddenDistribution(placement, sample.weights, all), shares);
  const thresholds = new Float64Array(sample.strataCount * (size - 1));
  for (const [stratum, rows] of rowsByStratum(sample).entries()) {
    const own =
      rows.length > 0 && sample.strataCount > 1
        ? ownThresholds(hiddenDistribution(placement, sample.weights, rows), common, binTotals(sample, rows, size))
        : common;
    thresholds.set(own, stratum * (size - 1));
  }
  return { ...model, thresholds };
}

export function readProbit(probit: Probit, rows: Rows): HistogramReader {
  const { locations, scales } = place(probit, rows);
  const { thresholds } = probit;
  return (row, histogram) => {
    const last = histogram.length - 1;
    const from = rows.strata[row] * last;
    const precision = 1 / scales[row];
    let below = 0;
    for (let bin = 0; bin < last; bin++) {
      const upTo = Math.max(below, normalCdf((thresholds[from + bin] - locations[row]) * precision));
      histogram[bin] = upTo - below;
      below = upTo;
    }
    histogram[last] = 1 - below;
  };
}
