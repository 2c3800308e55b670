// The heart of the walk: u = F(v | own world), then v* = Q(u | twin's world).
import { keyedUniform } from "@fair/core";
import type { Features } from "@fair/quantile";
import { takeFeatures, takeValues } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import type { CheckedModel } from "./checked-model.js";
import type { Mechanism } from "./mechanism.js";
import { cellsOf, hasTies, isAtom, toValid } from "./support.js";
import { across } from "./warp.js";

/** Rows about to move, as they are and as their twins are so far. Both sets of features carry strata. */
export interface Worlds {
  readonly own: Features;
  readonly twin: Features;
  readonly values: Float64Array;
  readonly keys: Float64Array;
  /** The seed of this variable's draws. */
  readonly stream: number;
}

/** No learner is trusted with ranks nearer to 0 or 1 than this. Beyond, the map continues as a straight line. */
const TAIL = 1e-4;
/** How far the slope in the tail may stray from the ratio of the groups' spreads. */
const MOST_SLOPE_FACTOR = 4;

function warped({ warps }: Mechanism, x: Features, values: Float64Array, toLearner: boolean): Float64Array {
  if (!warps) return values;
  return values.map((value, row) => {
    const warp = warps[(x.strata as Int32Array)[row]];
    if (!warp) return value;
    return toLearner ? across(warp.values, warp.learned, value) : across(warp.learned, warp.values, value);
  });
}

function quantiles(mechanism: Mechanism, model: CheckedModel, x: Features, levels: Float64Array): Float64Array {
  return warped(mechanism, x, model.quantile(x, levels), false);
}

/** A tied value holds an interval of ranks. Taking its top would push everyone up, so one is drawn. */
function findRanks(mechanism: Mechanism, model: CheckedModel, { own, values, keys, stream }: Worlds): Float64Array {
  const { support } = mechanism;
  if (!hasTies(support)) return model.cdf(own, values);
  const [low, high] = cellsOf(support, values).map((edge) => warped(mechanism, own, edge, true));
  const [below, upTo] = model.cdfPair(own, low, high);
  const [startsTied, endsTied] = [isAtom(support, support.min), isAtom(support, support.max)];
  return values.map((value, row) => {
    const from = startsTied && value === support.min ? 0 : below[row];
    const to = endsTied && value === support.max ? 1 : upTo[row];
    return from + (to - from) * keyedUniform(stream, keys[row]);
  });
}

function spreadRatios({ spreads, support }: Mechanism, { own, twin, values }: Worlds): Float64Array {
  return values.map((_, row) => {
    const ratio = spreads[(twin.strata as Int32Array)[row]] / spreads[(own.strata as Int32Array)[row]];
    return ratio > 0 && Number.isFinite(ratio) && !support.isClosed ? ratio : 1;
  });
}

/** Carries over how far a person lies beyond the last trusted quantile, so that two extreme people stay apart. */
function extendTails(
  mechanism: Mechanism,
  model: CheckedModel,
  worlds: Worlds,
  lookup: { levels: Float64Array; slopes: Float64Array; answers: Float64Array },
): void {
  const { levels, slopes, answers } = lookup;
  const rows = rowsWhere(levels.length, (row) => levels[row] === TAIL || levels[row] === 1 - TAIL);
  if (rows.length === 0) return;
  const own = takeFeatures(worlds.own, rows);
  const edges = quantiles(mechanism, model, own, takeValues(levels, rows));
  const halves = new Float64Array(rows.length).fill(0.5);
  const medians = hasTies(mechanism.support)
    ? undefined
    : [own, takeFeatures(worlds.twin, rows)].map((x) => quantiles(mechanism, model, x, halves));
  for (const [i, row] of rows.entries()) {
    const excess = worlds.values[row] - edges[i];
    if (excess * (levels[row] - 0.5) <= 0) continue;
    const local = medians ? (answers[row] - medians[1][i]) / (edges[i] - medians[0][i]) : Number.NaN;
    const slope = Math.min(Math.max(local, slopes[row] / MOST_SLOPE_FACTOR), slopes[row] * MOST_SLOPE_FACTOR);
    answers[row] += excess * (Number.isNaN(slope) ? slopes[row] : slope);
  }
}

function matchOrdered(mechanism: Mechanism, model: CheckedModel, worlds: Worlds): [Float64Array, Float64Array] {
  const ranks = findRanks(mechanism, model, worlds);
  const levels = ranks.map((rank) => Math.min(Math.max(rank, TAIL), 1 - TAIL));
  const slopes = spreadRatios(mechanism, worlds);
  const answers = quantiles(mechanism, model, worlds.twin, levels);
  extendTails(mechanism, model, worlds, { levels, slopes, answers });
  return [answers.map((answer, row) => toValid(mechanism.support, answer, worlds.values[row], slopes[row])), ranks];
}

/** The place of each level code in an order of the levels. */
export function placesIn(order: Int32Array): Int32Array {
  const places = new Int32Array(order.length);
  for (const [place, code] of order.entries()) places[code] = place;
  return places;
}

/** The twins' values, and the ranks that led to them. */
export function matchRanks(mechanism: Mechanism, model: CheckedModel, worlds: Worlds): [Float64Array, Float64Array] {
  const { order } = mechanism;
  if (!order) return matchOrdered(mechanism, model, worlds);
  const places = placesIn(order);
  const [twins, ranks] = matchOrdered(mechanism, model, {
    ...worlds,
    values: worlds.values.map((code) => places[code]),
  });
  return [twins.map((place) => order[place]), ranks];
}
