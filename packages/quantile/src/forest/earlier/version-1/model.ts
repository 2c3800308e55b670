import { FairError, type Saved } from "@fair/core";
import { plural } from "@fair/core/internal";
import type { QuantileModel } from "../../../learner.js";
import { normalCdf } from "../../../numeric/normal.js";
import { nominalAnswers, orderedAnswers, type RowReader, readRows } from "../answers.js";
import { binnedCdf, binnedQuantile } from "../histogram/binned.js";
import type { HistogramReader } from "../histogram/reader.js";
import type { Rows } from "../sample.js";
import { continuousCdf, continuousQuantile } from "./continuous.js";
import { place } from "./predictor.js";
import { type Probit, readFirstState } from "./state.js";

function readProbit(probit: Probit, rows: Rows): HistogramReader {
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

/** Version 1 did not record its columns' names, so it takes them by position. */
export function loadVersion1(saved: Saved): QuantileModel {
  const { seed, columnCount, strataCount, fitted } = readFirstState(saved);
  const read: RowReader = (x) => {
    if (x.columns.length === columnCount) return readRows(x, seed, strataCount);
    const message = `The forest was fitted to ${plural(columnCount, "column")}, but is asked about ${x.columns.length}.`;
    throw new FairError("invalid-features", `${message} Pass the same columns in the same order.`);
  };
  if (fitted.kind === "continuous") return orderedAnswers(fitted, continuousCdf, continuousQuantile, read);
  const { probit } = fitted.histograms;
  const histograms = { ...fitted.histograms, readShared: probit && ((rows: Rows) => readProbit(probit, rows)) };
  if (fitted.kind === "nominal") return nominalAnswers(histograms, read);
  return orderedAnswers({ ...fitted, histograms }, binnedCdf, binnedQuantile, read);
}
