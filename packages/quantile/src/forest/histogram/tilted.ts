// The model that strata share for a nominal target: one forest for all, with each class made more or less
// common in each stratum. Where the strata do not differ, their probabilities are then equal, and nobody moves.
import type { Settings } from "../options.js";
import { pool, type Rows, rowsByStratum, type Sample, thin } from "../sample.js";
import { type Classes, growEnsemble } from "../trees/ensemble.js";
import { type readTrees, recallShares } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import { dot, sum } from "../vectors.js";
import { rowsToJudge } from "./blend.js";
import type { HistogramReader } from "./reader.js";

/** Each round about halves what is left to do. */
const RAKING_ROUNDS = 8;
/** Pearson's statistic must exceed its mean by this many standard deviations to show that rare classes differ. */
const PEARSON_MARGIN = 2;
/** A class with this share of a stratum is one of its main differences. */
const COMMON_SHARE = 0.05;
/** In rows: enough to keep a class possible, and enough to hold it where it is. */
const LEAST_STRENGTH = 0.5;
const MOST_STRENGTH = 1e9;

export interface Tilted {
  readonly ensemble: Ensemble;
  /** The classes' shares over all strata. */
  readonly shares: Float64Array;
  /** For each stratum, the factor on each class. */
  readonly tilts: Float64Array;
}

/** Adds a row's pooled probabilities, which start at `from`, as a share of their tilted total. */
function addShare(sums: Float64Array, pooled: Float64Array, from: number, weight: number, tilt: Float64Array): void {
  let mass = 0;
  for (let c = 0; c < sums.length; c++) mass += pooled[from + c] * tilt[c];
  const factor = weight / mass;
  for (let c = 0; c < sums.length; c++) sums[c] += factor * pooled[from + c];
}

/** The tilted probabilities of some rows, summed and scaled to the given total. */
function expectedTotals(
  pooled: Float64Array,
  rows: Int32Array,
  weights: Float64Array,
  tilt: Float64Array,
  total: number,
): Float64Array {
  const sums = new Float64Array(tilt.length);
  for (const row of rows) addShare(sums, pooled, row * tilt.length, weights[row], tilt);
  const scale = total / dot(sums, tilt);
  return sums.map((part, c) => part * tilt[c] * scale);
}

/**
 * Rakes towards the totals seen. Rare classes are shrunk, under a gamma prior whose strength comes from how far the
 * totals exceed chance. Common ones are not, unless the strata are `alike`.
 */
function rake(
  seen: Float64Array,
  expect: (tilt: Float64Array) => Float64Array,
  otherShare: number,
  alike: boolean,
): Float64Array {
  let tilt: Float64Array = new Float64Array(seen.length).fill(1);
  let expected = expect(tilt);
  const pearson = sum(expected.map((due, c) => ((seen[c] - due) * (seen[c] - due)) / (due + 1)));
  const freedom = sum(expected.map((due) => due / (due + 1)));
  // The pooled model has seen these rows too, so chance moves them from it only by the other strata's share.
  const excess = pearson / otherShare - freedom;
  const isShown = excess > PEARSON_MARGIN * Math.sqrt(2 * freedom);
  if (alike && !isShown) return tilt;
  const total = sum(seen);
  const strength = isShown ? Math.max(LEAST_STRENGTH, total / excess) : MOST_STRENGTH;
  const strengths = expected.map((due, c) =>
    Math.max(due, seen[c]) >= COMMON_SHARE * total ? LEAST_STRENGTH : strength,
  );
  for (let round = 0; round < RAKING_ROUNDS; round++) {
    if (round > 0) expected = expect(tilt);
    tilt = tilt.map((factor, c) => (seen[c] + strengths[c]) / (expected[c] / factor + strengths[c]));
  }
  return tilt;
}

/** `totals` holds each stratum's weight in each class. */
export async function fitTilted(
  sample: Sample,
  target: Classes,
  totals: Float64Array,
  shares: Float64Array,
  settings: Settings,
): Promise<Tilted> {
  const size = target.classCount;
  const ensemble = await growEnsemble(sample, target, settings, true);
  const judged = thin(sample, rowsToJudge(size), settings.seed);
  const pooled = recallShares(ensemble, pool(judged), shares, size);
  const tilts = new Float64Array(totals.length).fill(1);
  const everyone = sum(totals);
  for (const [stratum, rows] of rowsByStratum(judged).entries()) {
    if (rows.length === 0) continue;
    const seen = totals.subarray(stratum * size, (stratum + 1) * size);
    const expect = (tilt: Float64Array): Float64Array => expectedTotals(pooled, rows, judged.weights, tilt, sum(seen));
    tilts.set(rake(seen, expect, 1 - sum(seen) / everyone, Boolean(settings.strataAlike)), stratum * size);
  }
  return { ensemble, shares, tilts };
}

function applyTilt(histogram: Float64Array, tilts: Float64Array, from: number): void {
  let mass = 0;
  for (let c = 0; c < histogram.length; c++) mass += histogram[c] * tilts[from + c];
  const scale = 1 / mass;
  for (let c = 0; c < histogram.length; c++) histogram[c] *= tilts[from + c] * scale;
}

export function readTilted({ ensemble, shares, tilts }: Tilted, rows: Rows, read: typeof readTrees): HistogramReader {
  const readPooled = read(ensemble, pool(rows), shares, shares.length);
  return (row, histogram) => {
    readPooled(row, histogram);
    applyTilt(histogram, tilts, rows.strata[row] * histogram.length);
  };
}
