import { corruptModel, is, isListOf } from "@fair/core/internal";
import type { LoadOptions, TwinModel } from "@fair/transport";
import { loadWalkModel } from "@fair/transport/internal";
import type { AdaptSummary } from "./summary.js";

/** A fitted adaptation, which gives new rows their twins. */
export interface AdaptModel extends TwinModel {
  /** What the model assumes, and what it did to its training rows. */
  readonly summary: AdaptSummary;
}

function isSummary(summary: AdaptSummary | undefined): summary is AdaptSummary {
  if (!summary) return false;
  const lists = [summary.variables, summary.groups, summary.gaps, summary.warnings, summary.fairEdges];
  return (
    lists.every((list) => Array.isArray(list) && list.every(is.object.accepts)) &&
    [summary.rules, summary.derived].every((list = []) => isListOf(list, (rule) => is.texts.accepts(rule?.columns))) &&
    [summary.graph, summary.rows].every(is.object.accepts) &&
    is.texts.accepts(summary.protectedAttribute) &&
    is.text.accepts(summary.baseline)
  );
}

/** Opens the bytes that `model.save()` gave. It needs neither the training data nor TensorFlow. */
export function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): AdaptModel {
  const model = loadWalkModel(bytes, options);
  const summary = model.summary as AdaptSummary | undefined;
  if (!isSummary(summary)) throw corruptModel("its summary is malformed");
  return { ...model, summary };
}
