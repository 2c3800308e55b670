// Each row's answer is a histogram from its own stratum's trees. For unordered classes, these only correct a model
// that all strata share.
import type { Rows } from "../sample.js";
import { readTrees } from "../trees/predict.js";
import type { Ensemble } from "../trees/tree.js";
import { readBlend } from "./blend.js";
import { type HistogramReader, visitHistograms } from "./reader.js";
import { readTilted, type Tilted } from "./tilted.js";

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
