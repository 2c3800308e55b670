// The heart of the walk: u = F(v | own world), then v* = Q(u | twin's world).
import { deriveSeed, keyedUniform } from "@fair/core";
import { normalCdf, normalQuantile, takeValues } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import { hasTies, isAmong, type Support } from "../values/support.js";
import { insideUnit, type Journey, type Law } from "./law.js";

/** No learner is trusted with ranks nearer to 0 or 1 than this. Beyond, the map continues as a straight line. */
const TAIL = 1e-4;
/** A tie that holds this share of the ranks is no accident of rounding. */
const LARGE_SHARE = 0.05;
/** How far the slope in the tail may stray from the ratio of the groups' spreads. */
const MOST_SLOPE_FACTOR = 4;

/**
 * A tied value holds an interval of ranks. Taking its top would push everyone up, so one is drawn. A tie that is an
 * accident of rounding takes the middle, so that equal scores stay equal.
 */
export function findRanks(journey: Journey): Float64Array {
  const [below, upTo] = journey.own.ranks(journey.values);
  return drawRanks(journey, below, upTo);
}

function drawRanks({ own, values, keys, stream }: Journey, below: Float64Array, upTo: Float64Array): Float64Array {
  const ranks = new Float64Array(below.length);
  for (let row = 0; row < ranks.length; row++) {
    const width = upTo[row] - below[row];
    const { spikes } = own.support(row);
    const isDrawn = !spikes || width > LARGE_SHARE || isAmong(spikes, values[row]);
    ranks[row] = below[row] + width * (isDrawn ? keyedUniform(stream, keys[row]) : 0.5);
  }
  return ranks;
}

/** The twins' ranks. Their normal scores have the given correlation with the people's, so they are uniform too. */
function twinRanks({ keys, stream, rankCorrelation = 1 }: Journey, ranks: Float64Array): Float64Array {
  if (rankCorrelation === 1) return ranks;
  const [noise, rest] = [deriveSeed(stream, "loose rank"), Math.sqrt(1 - rankCorrelation ** 2)];
  return ranks.map((rank, row) =>
    normalCdf(
      rankCorrelation * normalQuantile(insideUnit(rank)) + rest * normalQuantile(keyedUniform(noise, keys[row])),
    ),
  );
}

function spreadRatios(isClosed: boolean, from: Float64Array, to: Float64Array): Float64Array {
  const ratios = new Float64Array(from.length);
  for (let row = 0; row < ratios.length; row++) {
    const ratio = to[row] / from[row];
    ratios[row] = ratio > 0 && Number.isFinite(ratio) && !isClosed ? ratio : 1;
  }
  return ratios;
}

function withinTails(ranks: Float64Array): Float64Array {
  const levels = new Float64Array(ranks.length);
  for (let row = 0; row < levels.length; row++) levels[row] = Math.min(Math.max(ranks[row], TAIL), 1 - TAIL);
  return levels;
}

/** Carries over how far a person lies beyond the last trusted quantile, so that two extreme people stay apart. */
function extendTails(
  support: Support,
  { own, values }: Journey,
  target: Law,
  lookup: { levels: Float64Array; slopes: Float64Array; answers: Float64Array },
): void {
  const { levels, slopes, answers } = lookup;
  if (!levels.includes(TAIL) && !levels.includes(1 - TAIL)) return;
  const rows = rowsWhere(levels.length, (row) => levels[row] === TAIL || levels[row] === 1 - TAIL);
  const edges = own.take(rows).at(takeValues(levels, rows));
  const halves = new Float64Array(rows.length).fill(0.5);
  const medians = hasTies(support) ? undefined : [own, target].map((law) => law.take(rows).at(halves));
  for (const [i, row] of rows.entries()) {
    const excess = values[row] - edges[i];
    if (excess * (levels[row] - 0.5) <= 0) continue;
    const local = medians ? (answers[row] - medians[1][i]) / (edges[i] - medians[0][i]) : Number.NaN;
    const slope = Math.min(Math.max(local, slopes[row] / MOST_SLOPE_FACTOR), slopes[row] * MOST_SLOPE_FACTOR);
    answers[row] += excess * (Number.isNaN(slope) ? slopes[row] : slope);
  }
}

/** The valid values in the target, for the twins of people who have these ranks. */
export function valuesAtRanks(support: Support, journey: Journey, ranks: Float64Array, target: Law): Float64Array {
  const levels = withinTails(twinRanks(journey, ranks));
  const slopes = spreadRatios(support.isClosed, journey.own.spreads(), target.spreads());
  const answers = target.at(levels);
  if (journey.rankCorrelation !== 0) extendTails(support, journey, target, { levels, slopes, answers });
  return target.settle(answers, journey.rankCorrelation === 0 ? answers.map(() => Number.NaN) : journey.values, slopes);
}
