// Each row's answer is a histogram from its own stratum's trees. For unordered classes, these only correct a model
// that all strata share.
import { differIn } from "../differences.js";
import type { Settings } from "../options.js";
import { type Rows, type Sample, thin } from "../sample.js";
import { type Classes, growEnsemble } from "../trees/ensemble.js";
import { readTrees, recallTrees } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import { sum } from "../vectors.js";
import { blendWeight, leanToTrees, readBlend, rowsToJudge } from "./blend.js";
import { type HistogramReader, visitHistograms } from "./reader.js";
import { fitTilted, readTilted, type Tilted } from "./tilted.js";

/** With fewer rows than this, strata cannot be compared, and each gets its plain forest. */
export const LEAST_SHARED_ROWS = 16;

/** It has trees by stratum, a shared model, or both. */
export interface Histograms {
  /** The number of classes or bins. */
  readonly size: number;
  /** Each stratum's overall shares. */
  readonly priors: Float64Array;
  /** Each stratum's weight for its own trees. */
  readonly weights: Float64Array;
  readonly ensemble?: Ensemble;
  readonly tilted?: Tilted;
  /** A shared model in place of `tilted`, which only a model of version 1 has. */
  readonly readShared?: (rows: Rows) => HistogramReader;
}

export interface NominalModel {
  readonly kind: "nominal";
  readonly histograms: Histograms;
}

function classTotals({ count, strata, strataCount, weights }: Sample, { classes, classCount }: Classes): Float64Array {
  const totals = new Float64Array(strataCount * classCount);
  for (let i = 0; i < count; i++) totals[strata[i] * classCount + classes[i]] += weights[i];
  return totals;
}

/** A class that nobody has gets a trace, so that its probability is never 0. */
function pooledShares(totals: Float64Array, size: number): Float64Array {
  const pooled = new Float64Array(size).fill(1e-9);
  for (let at = 0; at < totals.length; at++) pooled[at % size] += totals[at];
  const total = sum(pooled);
  return pooled.map((part) => part / total);
}

/** Each stratum's shares, with one row's worth of everyone's. */
function stratumShares(totals: Float64Array, shares: Float64Array): Float64Array {
  const size = shares.length;
  const priors = totals.map((part, at) => part + shares[at % size]);
  for (let from = 0; from < priors.length; from += size) {
    const total = sum(priors.subarray(from, from + size));
    for (let at = from; at < from + size; at++) priors[at] /= total;
  }
  return priors;
}

export function readHistograms(model: Histograms, rows: Rows, read: typeof readTrees = readTrees): HistogramReader {
  const { ensemble, priors, weights, size } = model;
  const shared = model.readShared?.(rows) ?? (model.tilted && readTilted(model.tilted, rows, read));
  const trees = ensemble && read(ensemble, rows, priors, size);
  return shared && trees
    ? readBlend(trees, shared, weights, rows.strata, size)
    : ((shared ?? trees) as HistogramReader);
}

export function visitRows(model: Histograms, rows: Rows, visit: (row: number, histogram: Float64Array) => void): void {
  visitHistograms(model, model.size, readHistograms, rows, visit);
}

function withoutTrees(
  sample: Sample,
  target: Classes,
): { plain: Histograms; totals: Float64Array; shares: Float64Array } {
  const totals = classTotals(sample, target);
  const shares = pooledShares(totals, target.classCount);
  const weights = new Float64Array(sample.strataCount).fill(1);
  return { plain: { size: target.classCount, priors: stratumShares(totals, shares), weights }, totals, shares };
}

/** A forest for each stratum. */
export async function fitSeparate(sample: Sample, target: Classes, settings: Settings): Promise<Histograms> {
  return { ...withoutTrees(sample, target).plain, ensemble: await growEnsemble(sample, target, settings, false) };
}

/** One forest for all strata, tilted to each one's shares. */
export async function fitPooled(sample: Sample, target: Classes, settings: Settings): Promise<Histograms> {
  const { plain, totals, shares } = withoutTrees(sample, target);
  return { ...plain, tilted: await fitTilted(sample, target, totals, shares, settings) };
}

/** The pooled forest, and the strata's own as far as those improve on it. The sample's target must hold the classes. */
export async function fitBlended(sample: Sample, target: Classes, settings: Settings): Promise<Histograms> {
  const isShareable = target.classCount > 1 && sample.count >= LEAST_SHARED_ROWS && sample.strataCount > 1;
  if (settings.smooth === false || !isShareable) return fitSeparate(sample, target, settings);
  const pooled = await fitPooled(sample, target, settings);
  if (settings.strataAlike || sample.columns.length === 0) return pooled;
  const separate = await fitSeparate(sample, target, settings);
  const judged = thin(sample, rowsToJudge(target.classCount), settings.seed);
  const best = blendWeight(
    judged,
    target.classCount,
    readHistograms(separate, judged, recallTrees),
    readHistograms(pooled, judged, recallTrees),
  );
  // Two forests always improve on one a little, so strata that hardly differ must show more than that.
  const weight = differIn(sample, sample.y, target.classCount)
    ? leanToTrees(best, "nominal")
    : Math.max(0, 2 * best - 1);
  return weight > 0 ? { ...pooled, weights: pooled.weights.map(() => weight), ensemble: separate.ensemble } : pooled;
}
