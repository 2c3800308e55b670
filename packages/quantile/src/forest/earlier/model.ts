import type { QuantileModel } from "../../learner.js";
import { matchFeatures, type Signature } from "../../signature.js";
import { nominalAnswers, orderedAnswers, type RowReader, readRows } from "./answers.js";
import { type BinnedModel, binnedCdf, binnedQuantile } from "./histogram/binned.js";
import type { NominalModel } from "./histogram/histogram.js";
import { type ContinuousModel, continuousCdf, continuousQuantile } from "./latent/continuous.js";
import { type CorrectedModel, correctedCdf, correctedQuantile } from "./latent/corrected-answers.js";
import type { TiedModel } from "./latent/tied.js";
import { tiedCdf, tiedQuantile } from "./latent/tied-answers.js";
import { type Offset, withOffsets } from "./offsets.js";
import { hasContrasts } from "./regression/predictor.js";

/** Everything that was fitted, as plain data. It is also the saved form. */
export interface ForestState {
  /** Deals clusters into folds. */
  readonly seed: number;
  readonly columns: Signature;
  readonly strataCount: number;
  readonly offsets: readonly Offset[];
  readonly fitted: ContinuousModel | TiedModel | CorrectedModel | BinnedModel | NominalModel;
}

export interface ForestModel<State = ForestState> extends QuantileModel {
  readonly state: State;
}

function formOf(fitted: ForestState["fitted"]): string {
  if (fitted.kind === "nominal" && fitted.histograms.tilted) {
    return fitted.histograms.ensemble ? "shared trees and trees by group" : "shared trees";
  }
  if (fitted.kind === "nominal" || fitted.kind === "binned") return "trees by group";
  const { location, logScale } = fitted.latent;
  const parts = [
    fitted.kind !== "continuous" && (fitted.noise ? "regression with ties" : "ordered probit"),
    fitted.kind === "continuous" && (fitted.ruler.bend > 0 ? "log regression" : "regression"),
    location.tables.length > 0 && "curves",
    location.groves.length > 0 && "boosted trees",
    fitted.kind === "corrected" && (fitted.histograms.tilted ? "shared trees" : "trees by group"),
    [location, logScale].some(hasContrasts) && "effects by group",
  ];
  return parts.filter(Boolean).join(", ");
}

function answersOf(fitted: ForestState["fitted"], read: RowReader): QuantileModel {
  if (fitted.kind === "nominal") return nominalAnswers(fitted.histograms, read);
  if (fitted.kind === "binned") return orderedAnswers(fitted, binnedCdf, binnedQuantile, read);
  if (fitted.kind === "corrected") return orderedAnswers(fitted, correctedCdf, correctedQuantile, read);
  if (fitted.kind === "tied") return orderedAnswers(fitted, tiedCdf, tiedQuantile, read);
  return orderedAnswers(fitted, continuousCdf, continuousQuantile, read);
}

export function toModel(state: ForestState): ForestModel {
  const { seed, columns, strataCount, offsets, fitted } = state;
  const read: RowReader = (x) => withOffsets(readRows(matchFeatures(columns, x), seed, strataCount), offsets);
  return { ...answersOf(fitted, read), state, form: formOf(fitted) };
}
