import { FairError } from "@fair/core";
import { plural } from "@fair/core/internal";
import type { Features, QuantileModel } from "../learner.js";
import { checkCdfQuery, checkFeatures, checkQuantileQuery } from "../learner-input.js";
import { type ContinuousModel, continuousCdf, continuousQuantile } from "./continuous/continuous.js";
import { type Histograms, readHistograms } from "./histogram/histogram.js";
import { type Marginal, marginalQuantile, marginalRank } from "./histogram/marginal.js";
import { massUpTo, rankAtMass } from "./histogram/ranks.js";
import { visitHistograms } from "./histogram/reader.js";
import { type Rows, toRows } from "./sample.js";

/** An ordered target with ties, as histograms over bins of its overall ranks. */
export interface TiedModel {
  readonly kind: "tied";
  readonly marginal: Marginal;
  readonly edges: Float64Array;
  readonly histograms: Histograms;
}

export interface NominalModel {
  readonly kind: "nominal";
  readonly histograms: Histograms;
}

/** Everything that was fitted, as plain data. It is also the saved form. */
export interface ForestState {
  /** Deals clusters into folds. */
  readonly seed: number;
  readonly columnCount: number;
  readonly strataCount: number;
  readonly fitted: ContinuousModel | TiedModel | NominalModel;
}

export interface ForestModel extends QuantileModel {
  readonly state: ForestState;
}

function readRows({ seed, columnCount, strataCount }: ForestState, x: Features): Rows {
  if (x.columns.length !== columnCount) {
    const message = `The forest was fitted to ${plural(columnCount, "column")}, but is asked about ${x.columns.length}.`;
    throw new FairError("invalid-features", `${message} Pass the same columns in the same order.`);
  }
  if (
    x.strata ? x.strata.some((stratum) => stratum < 0 || stratum >= strataCount) : strataCount > 1 && x.rowCount > 0
  ) {
    const message = `The forest was fitted to strata 0 to ${strataCount - 1}. Give each row one of them in x.strata.`;
    throw new FairError("invalid-features", message);
  }
  return toRows(x, seed);
}

function visitRows(histograms: Histograms, rows: Rows, visit: (row: number, histogram: Float64Array) => void): void {
  visitHistograms(rows, histograms.size, (batch) => readHistograms(histograms, batch), visit);
}

function tiedCdf({ marginal, edges, histograms }: TiedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const answers = lists.map(() => new Float64Array(rows.count));
  visitRows(histograms, rows, (row, histogram) => {
    for (let k = 0; k < lists.length; k++)
      answers[k][row] = massUpTo(edges, histogram, marginalRank(marginal, lists[k][row]));
  });
  return answers;
}

function tiedQuantile({ marginal, edges, histograms }: TiedModel, rows: Rows, u: Float64Array): Float64Array {
  const values = new Float64Array(rows.count);
  visitRows(histograms, rows, (row, histogram) => {
    values[row] = marginalQuantile(marginal, rankAtMass(edges, histogram, u[row]));
  });
  return values;
}

function probabilities({ histograms }: NominalModel, state: ForestState, x: Features): Float64Array {
  checkFeatures(x);
  const rows = readRows(state, x);
  const all = new Float64Array(rows.count * histograms.size);
  visitRows(histograms, rows, (row, histogram) => all.set(histogram, row * histograms.size));
  return all;
}

function refuseQuantiles(): never {
  throw new FairError("nominal-target", "A nominal target has no quantiles. Ask for its probabilities.");
}

export function toModel(state: ForestState): ForestModel {
  const { fitted } = state;
  if (fitted.kind === "nominal") {
    return { state, quantile: refuseQuantiles, probabilities: (x) => probabilities(fitted, state, x) };
  }
  const cdfs = (x: Features, lists: Float64Array[]): Float64Array[] => {
    checkCdfQuery(x, ...lists);
    const rows = readRows(state, x);
    return fitted.kind === "tied" ? tiedCdf(fitted, rows, lists) : continuousCdf(fitted, rows, lists);
  };
  return {
    state,
    quantile(x, u) {
      checkQuantileQuery(x, u);
      const rows = readRows(state, x);
      return fitted.kind === "tied" ? tiedQuantile(fitted, rows, u) : continuousQuantile(fitted, rows, u);
    },
    cdf: (x, y) => cdfs(x, [y])[0],
    cdfPair: (x, low, high) => cdfs(x, [low, high]) as [Float64Array, Float64Array],
  };
}
