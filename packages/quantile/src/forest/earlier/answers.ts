// What the models of every version have in common: checks of the question, and one shape of answer.
import { FairError } from "@fair/core";
import type { Features, QuantileModel } from "../../learner.js";
import { checkCdfQuery, checkFeatures, checkQuantileQuery } from "../../learner-input.js";
import { writeAll } from "./batches.js";
import { type Histograms, readHistograms } from "./histogram/histogram.js";
import { type Rows, toRows } from "./sample.js";

export type RowReader = (x: Features) => Rows;

export function readRows(x: Features, seed: number, strataCount: number): Rows {
  if (x.strata ? x.strata.some((stratum) => stratum >= strataCount) : strataCount > 1 && x.rowCount > 0) {
    const message = `The forest was fitted to strata 0 to ${strataCount - 1}. Give each row one of them in x.strata.`;
    throw new FairError("invalid-features", message);
  }
  return toRows(x, seed);
}

export function nominalAnswers(histograms: Histograms, read: RowReader): QuantileModel {
  return {
    quantile() {
      throw new FairError("nominal-target", "A nominal target has no quantiles. Ask for its probabilities.");
    },
    probabilities(x) {
      checkFeatures(x);
      return writeAll(histograms, histograms.size, readHistograms, read(x));
    },
  };
}

export function orderedAnswers<Fitted>(
  fitted: Fitted,
  cdf: (fitted: Fitted, rows: Rows, lists: Float64Array[]) => Float64Array[],
  quantile: (fitted: Fitted, rows: Rows, u: Float64Array) => Float64Array,
  read: RowReader,
): QuantileModel {
  const cdfs = (x: Features, ...lists: Float64Array[]): Float64Array[] => {
    checkCdfQuery(x, ...lists);
    return cdf(fitted, read(x), lists);
  };
  return {
    quantile(x, u) {
      checkQuantileQuery(x, u);
      return quantile(fitted, read(x), u);
    },
    cdf: (x, y) => cdfs(x, y)[0],
    cdfPair: (x, low, high) => cdfs(x, low, high) as [Float64Array, Float64Array],
  };
}
