import { FairError } from "@fair/core";
import { plural } from "@fair/core/internal";
import type { Features, QuantileModel } from "../learner.js";
import { checkCdfQuery, checkFeatures, checkQuantileQuery } from "../learner-input.js";
import { type ContinuousModel, continuousCdf, continuousQuantile } from "./continuous/continuous.js";
import { type Histograms, visitRows } from "./histogram/histogram.js";
import { type TiedModel, tiedCdf, tiedQuantile } from "./histogram/tied.js";
import { type Rows, toRows } from "./sample.js";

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
