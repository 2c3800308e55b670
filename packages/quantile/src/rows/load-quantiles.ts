import type { ColumnSchema } from "@fair/core";
import { FairError, type Saved } from "@fair/core";
import { checkOptions, corruptModel, is, isNotation, readModelFile } from "@fair/core/internal";
import type { AnyQuantileLearner, AnyQuantileModel } from "../learner.js";
import { checkLearner } from "../learner-input.js";
import { findLoader } from "../registry/loader.js";
import { isSignature } from "../signature.js";
import { createPredictor, MODEL_KIND, type Outline, type QuantilePredictor } from "./predictor.js";

interface Content extends Outline {
  readonly kind: string;
  readonly learner: { readonly name: string; readonly version: string };
  readonly state: Saved;
}

/** Options of `loadQuantiles`. */
export interface LoadQuantilesOptions {
  /** The learner that the model was fitted with, if that is a plug-in or `mlRandomForest()`. */
  readonly learners?: readonly AnyQuantileLearner[];
}

/** Opens what a `QuantilePredictor` saved. */
export function loadQuantiles(bytes: Uint8Array | ArrayBuffer, options: LoadQuantilesOptions = {}): QuantilePredictor {
  checkOptions("loadQuantiles", options, { learners: is.list });
  const { kind, inputs, conformal, learner: saved, state } = (readModelFile(bytes) ?? {}) as unknown as Content;
  if (kind !== MODEL_KIND) throw new FairError("wrong-model-kind", "This model was not fitted by fitQuantiles.");
  if (
    !isSignature(inputs) ||
    inputs.some(({ notation }: ColumnSchema) => notation !== undefined && !isNotation(notation))
  )
    throw corruptModel("its inputs are invalid");
  if (conformal !== undefined && !(is.fraction.accepts(conformal?.level) && Number.isFinite(conformal.margin))) {
    throw corruptModel("its conformal interval is invalid");
  }
  if (![saved?.name, saved?.version].every(is.text.accepts)) throw corruptModel("it does not name its learner");
  const learner = findLoader(saved.name, saved.version, (options.learners ?? []).map(checkLearner));
  return createPredictor({ inputs, conformal }, learner, learner.load?.(state, saved.version) as AnyQuantileModel);
}
