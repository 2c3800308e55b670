import type { Saved } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import { isTrusted, trust } from "../answering/views.js";
import type { QuantileLearner, QuantileModel, SaveOptions } from "../learner.js";
import { loadEarlier } from "./earlier/load.js";
import { fitForest } from "./fit.js";
import { toModel } from "./model.js";
import { type ForestOptions, forestOptionRules } from "./options.js";
import type { ForestState } from "./state.js";
import { readForestState } from "./state-checks.js";
import { weighStates } from "./weigh.js";

/** A state of an earlier version that is saved again keeps its fields, inside this wrapper. */
interface Wrapped {
  readonly earlier: Saved;
  readonly version: string;
}

export interface ForestModel extends QuantileModel {
  readonly state: ForestState | Wrapped;
}

function modelOf(state: ForestState): ForestModel {
  return trust({ ...toModel(state), state });
}

/** A model that a plug-in has copied and changed must not be rebuilt from its state. */
const isJustFitted = (model: QuantileModel): boolean => isTrusted(model) && "training" in (model as ForestModel).state;

function load(saved: Saved, version: string): ForestModel {
  const wrapped = (["1", "2"].includes(version) ? { earlier: saved, version } : saved) as Partial<Wrapped> | undefined;
  if (wrapped?.version === undefined) return modelOf(readForestState(saved, version));
  return { ...loadEarlier(wrapped.earlier, wrapped.version), state: wrapped as Wrapped };
}

function save(model: QuantileModel, { isForFile }: SaveOptions = {}): Saved {
  const { training, ...lasting } = (model as ForestModel).state as ForestState;
  return (isForFile || !training ? lasting : { ...lasting, training }) as Saved;
}

function reconcile(models: readonly QuantileModel[]): QuantileModel[] {
  const fitted = models.filter(isJustFitted) as ForestModel[];
  const states = weighStates(fitted.map(({ state }) => state as ForestState));
  return models.map((model) => (isJustFitted(model) ? modelOf(states[fitted.indexOf(model as ForestModel)]) : model));
}

/**
 * The default learner: one regression and one forest for all groups, whose differences are measured among people with
 * like parents. It takes weights, missing parents, ties and nominal targets.
 */
export function forest(options: ForestOptions = {}): QuantileLearner {
  checkOptions("forest", options, forestOptionRules);
  const chosen = { ...options };
  return {
    name: "forest",
    version: "3",
    olderVersions: ["1", "2"],
    supports: { weights: true, strata: true, classes: true, outOfSample: true, ties: true },
    module: { url: import.meta.url, export: "forest", options: chosen },
    fit: async (data, context) => modelOf(await fitForest(data, { ...context, ...chosen })),
    reconcile,
    save,
    load,
  };
}
