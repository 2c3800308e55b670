import { bandsRule, corruptModel, is, isListOf } from "@fair/core/internal";
import type { LoadOptions, TwinModel } from "@fair/transport";
import { loadWalkModel } from "@fair/transport/internal";
import { checkReference } from "./drift/reference.js";
import { scoringIn } from "./score/saved.js";
import type { AdaptSummary } from "./summary.js";

/** A fitted adaptation, which gives new rows their twins. */
export interface AdaptModel extends TwinModel {
  /** What the model assumes, and what it did to its training rows. */
  readonly summary: AdaptSummary;
  /** Counts of the training rows, for `monitorDrift`. Its shape is private. Models of format 1 have none. */
  readonly reference?: unknown;
}

function isSummary(summary: AdaptSummary): boolean {
  const lists = [summary.variables, summary.groups, summary.gaps, summary.warnings, summary.fairEdges];
  return (
    lists.every((list) => Array.isArray(list) && list.every(is.object.accepts)) &&
    summary.variables.every(({ levels = [] }) => is.texts.accepts(levels)) &&
    [summary.rules, summary.derived].every((list = []) => isListOf(list, (rule) => is.texts.accepts(rule?.columns))) &&
    [summary.graph, summary.rows].every(is.object.accepts) &&
    is.texts.accepts(summary.protectedAttribute) &&
    bandsRule.accepts(summary.bands ?? {}) &&
    is.text.accepts(summary.baseline)
  );
}

/** A file has the reference inside the summary, which people read and print without it. */
export function readSummary(saved: unknown): Pick<AdaptModel, "summary" | "reference"> {
  const { reference, ...summary } = Object(saved) as AdaptSummary & { reference?: unknown };
  if (!isSummary(summary)) throw corruptModel("its summary is malformed");
  scoringIn(summary);
  return { summary, ...(reference !== undefined && { reference: checkReference(reference, summary) }) };
}

/** Opens the bytes that `model.save()` gave. It needs neither the training data nor TensorFlow. */
export function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): AdaptModel {
  const model = loadWalkModel(bytes, options);
  return { ...model, ...readSummary(model.summary) };
}
