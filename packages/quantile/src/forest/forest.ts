import type { Saved } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import type { QuantileLearner, QuantileModel } from "../learner.js";
import { fitForest } from "./fit.js";
import { type ForestModel, toModel } from "./model.js";
import { type ForestOptions, forestOptionRules } from "./options.js";
import { readForestState } from "./saved/state.js";
import { loadVersion1 } from "./version-1/model.js";

/** A model of version 1 that is saved again keeps its state, inside a wrapper. */
function load(saved: Saved, version: string): QuantileModel {
  const wrapped = version === "1" ? saved : (saved as { version1?: Saved } | undefined)?.version1;
  if (version !== "1" && wrapped === undefined) return toModel(readForestState(saved, version));
  return { ...loadVersion1(wrapped), state: { version1: wrapped } } as ForestModel<Saved>;
}

/**
 * The default learner: one model of location, scale and class shares for all groups, from lines, curves and trees, in
 * which each group has its own level and spread. It takes weights, missing parents, ties and nominal targets.
 */
export function forest(options: ForestOptions = {}): QuantileLearner {
  checkOptions("forest", options, forestOptionRules);
  const chosen = { ...options };
  return {
    name: "forest",
    version: "2",
    olderVersions: ["1"],
    supports: { weights: true, strata: true, classes: true, outOfSample: true, ties: true },
    module: { url: import.meta.url, export: "forest", options: chosen },
    fit: (data, context) => fitForest(data, { ...context, ...chosen }),
    save: (model) => (model as ForestModel).state,
    load,
  };
}
