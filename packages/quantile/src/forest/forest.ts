import { checkOptions } from "@fair/core/internal";
import type { QuantileLearner } from "../learner.js";
import { fitForest } from "./fit.js";
import { type ForestModel, toModel } from "./model.js";
import { type ForestOptions, forestOptionRules } from "./options.js";
import { readForestState } from "./saved/state.js";

/**
 * The default learner: a quantile regression forest (Meinshausen 2006), blended with a smooth model that the groups
 * share as far as out-of-sample loss supports. It takes weights, missing parents, ties and nominal targets.
 */
export function forest(options: ForestOptions = {}): QuantileLearner {
  checkOptions("forest", options, forestOptionRules);
  const chosen = { ...options };
  return {
    name: "forest",
    version: "1",
    supports: { weights: true, strata: true, classes: true, outOfSample: true, ties: true },
    module: { url: import.meta.url, export: "forest", options: chosen },
    fit: async (data, context) => toModel(await fitForest(data, { ...context, ...chosen })),
    save: (model) => (model as ForestModel).state,
    load: (saved, version) => toModel(readForestState(saved, version)),
  };
}
