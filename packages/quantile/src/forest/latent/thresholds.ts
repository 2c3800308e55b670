// The last word on a tied target: where each stratum's hidden value passes from one bin to the next. Strata share the
// shape of their thresholds. Each has its own level and spread, never shrunk, and its own shape if its rows insist.
import { extrapolate } from "../../numeric/interpolate.js";
import { normalCdf, normalDensity } from "../../numeric/normal.js";
import { exp, log } from "../../portable-math.js";
import { clamp } from "../search.js";
import { sum } from "../vectors.js";
import { type Hidden, scoreAt, toScore, valueAt } from "./hidden.js";

/** Turns between the shared thresholds and the strata's levels. Each about halves what is left to do. */
const ROUNDS = 12;
/** The longest step of a level or a log spread in one turn. */
const LONGEST_STEP = 0.75;
/** A spread leaves no gap behind, so it is fitted only from this squared score on, as for a continuous target. */
const LEAST_SPREAD_SCORE = 3.2;
/** A spread rests on the few rows in the tails, and is held at 1 by this much information. */
const SPREAD_PRIOR = 4;
/** Pearson's statistic must exceed its mean by this many standard deviations. */
const PEARSON_MARGIN = 3.5;
/** The mean and the 0.5% point of Anderson and Darling's statistic, with a level fitted and without. */
const DRIFT = { shifted: { mean: 0.48, critical: 1.8 }, alike: { mean: 1, critical: 4.5 } };
/** A stratum's range is its own if rows like everyone's would stay inside it with less than this chance. */
const RANGE_CHANCE = 0.002;

/** One stratum's normal scores are `level + spread ×` those that the shared thresholds would give it. */
interface Shift {
  level: number;
  spread: number;
}

/** The weight at or below each bin but the last, as a share. */
export function cumulativeShares(totals: Float64Array): Float64Array {
  const total = sum(totals);
  let below = 0;
  return totals.slice(0, -1).map((part) => {
    below += part;
    return total > 0 ? below / total : 0.5;
  });
}

/** One step of Fisher scoring for a normal that was seen in bins. Returns the squared score of its spread. */
function improveShift(shift: Shift, scores: Float64Array, totals: Float64Array, hasSpread: boolean): number {
  const total = sum(totals);
  let [levelPull, spreadPull, levels, cross, spreads] = [0, 0, Number.EPSILON, 0, 0];
  let [below, density, moment] = [0, 0, 0];
  for (let bin = 0; bin < totals.length; bin++) {
    const stretched = shift.spread * (scores[bin] ?? 0);
    const upTo = bin < scores.length ? normalCdf(shift.level + stretched) : 1;
    const height = bin < scores.length ? normalDensity(shift.level + stretched) : 0;
    const [byLevel, bySpread] = [height - density, height * stretched - moment];
    // A bin that is all but ruled out would pull without bound.
    const mass = upTo - below + 0.01 / (total * totals.length);
    const surplus = totals[bin] - total * (upTo - below);
    levelPull += (surplus * byLevel) / mass;
    spreadPull += (surplus * bySpread) / mass;
    levels += (total * byLevel * byLevel) / mass;
    cross += (total * byLevel * bySpread) / mass;
    spreads += (total * bySpread * bySpread) / mass;
    [below, density, moment] = [upTo, height, height * stretched];
  }
  const information = spreads - (cross * cross) / levels;
  const left = spreadPull - (cross * levelPull) / levels;
  const pull = hasSpread ? left + SPREAD_PRIOR * (1 / shift.spread - 1) : 0;
  const spreadStep = clamp(pull / (information + SPREAD_PRIOR), -LONGEST_STEP, LONGEST_STEP);
  shift.level += clamp((levelPull - cross * spreadStep) / levels, -LONGEST_STEP, LONGEST_STEP);
  shift.spread *= exp(spreadStep);
  return (left * left) / (information + SPREAD_PRIOR);
}

/** The thresholds that give all rows together their shares. */
function sharedThresholds(
  hidden: readonly Hidden[],
  shifts: readonly Shift[],
  sizes: number[],
  pooled: Float64Array,
): Float64Array {
  const [{ values }, everyone] = [hidden[0], sum(sizes)];
  let last = Number.NEGATIVE_INFINITY;
  const scores = values.map((_, i) => {
    const parts = shifts.map(({ level, spread }, k) => sizes[k] * normalCdf(level + spread * hidden[k].scores[i]));
    last = Math.max(toScore(sum(parts) / everyone), last + 1e-9);
    return last;
  });
  return pooled.map((score) => extrapolate(scores, values, clamp(score, scores[0], last)));
}

/**
 * How far to follow a stratum's own shares: not at all, unless they differ from those expected beyond chance, in single
 * bins (Pearson) or over a range of them (Anderson and Darling). `others` is the other strata's part of all rows.
 */
function trustIn(
  totals: Float64Array,
  expected: Float64Array,
  others: number,
  chanceDrift: typeof DRIFT.alike,
): number {
  const [total, seen] = [sum(totals), cumulativeShares(totals)];
  let [pearson, freedom, drift] = [0, 0, 0];
  for (let bin = 0; bin < totals.length; bin++) {
    const due = total * ((expected[bin] ?? 1) - (expected[bin - 1] ?? 0));
    pearson += ((totals[bin] - due) * (totals[bin] - due)) / (due + 1) / others;
    freedom += due / (due + 1);
    if (bin === expected.length) break;
    const gap = seen[bin] - expected[bin];
    const width = ((expected[bin + 1] ?? 1) - (expected[bin - 1] ?? 0)) / 2;
    drift += (total * gap * gap * width) / (expected[bin] * (1 - expected[bin]) + 1 / total) / others;
  }
  const chance = Math.min(
    pearson > freedom + PEARSON_MARGIN * Math.sqrt(2 * freedom) ? freedom / pearson : 1,
    drift > chanceDrift.critical ? chanceDrift.mean / drift : 1,
  );
  return 1 - chance * chance;
}

/** Ends a stratum's shares where its values end and others' go on, or a rare rank would lead into their range. */
function withinOwnRange(shares: Float64Array, totals: Float64Array, pooledScores: Float64Array): Float64Array {
  const [first, last] = [totals.findIndex((part) => part > 0), totals.findLastIndex((part) => part > 0)];
  const isEnd = (score: number): boolean => exp(sum(totals) * log(normalCdf(score))) < RANGE_CHANCE;
  const ended = shares.slice();
  if (first > 0 && isEnd(-pooledScores[first - 1])) ended.fill(0, 0, first);
  if (last >= 0 && last < shares.length && isEnd(pooledScores[last])) ended.fill(1, last);
  return ended;
}

/** `totals` holds each stratum's weight in each bin. Returns the thresholds, stratum after stratum. */
export function fitThresholds(
  hidden: readonly Hidden[],
  totals: readonly Float64Array[],
  alike: boolean,
): Float64Array {
  const sizes = totals.map(sum);
  const pooled = cumulativeShares(totals[0].map((_, bin) => sum(totals.map((own) => own[bin])))).map(toScore);
  const shifts = totals.map((): Shift => ({ level: 0, spread: 1 }));
  const others = sizes.map((size) => 1 - size / sum(sizes));
  const hasSpread = totals.map(() => false);
  let scores: Float64Array[] = [];
  for (let round = 0; round < (alike ? 1 : ROUNDS); round++) {
    const shared = sharedThresholds(hidden, shifts, sizes, pooled);
    scores = hidden.map((own) => shared.map((threshold) => scoreAt(own, threshold)));
    for (const [k, shift] of shifts.entries()) {
      if (alike || sizes[k] === 0) continue;
      const score = improveShift(shift, scores[k], totals[k], hasSpread[k]);
      // The levels settle first.
      if (round === ROUNDS / 3) hasSpread[k] = score > LEAST_SPREAD_SCORE * others[k];
    }
  }
  const thresholds = new Float64Array(totals.length * pooled.length);
  for (const [k, { level, spread }] of shifts.entries()) {
    const expected = scores[k].map((score) => normalCdf(level + spread * score));
    const trust =
      others[k] > 0 && sizes[k] > 0 ? trustIn(totals[k], expected, others[k], alike ? DRIFT.alike : DRIFT.shifted) : 0;
    const shares = cumulativeShares(totals[k]).map((seen, bin) => expected[bin] + trust * (seen - expected[bin]));
    let last = Number.NEGATIVE_INFINITY;
    for (const [bin, share] of withinOwnRange(shares, totals[k], pooled).entries()) {
      last = Math.max(last, valueAt(hidden[k], toScore(share)));
      thresholds[k * pooled.length + bin] = last;
    }
  }
  return thresholds;
}
