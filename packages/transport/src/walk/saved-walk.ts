import type { Saved } from "@fair/core";
import type { QuantileLearner, QuantileModel } from "@fair/quantile";
import { findLoader, requireSavable } from "./learners.js";
import { blame } from "./mechanism/checked-model.js";
import { NO_FOLD } from "./mechanism/fit-jobs.js";
import type { FittedShare, Mechanism, MechanismData } from "./mechanism/mechanism.js";
import { checkSavedWalk } from "./saved-checks.js";
import type { Walk } from "./walk.js";

export interface SavedMechanism extends MechanismData {
  readonly learner: { readonly name: string; readonly version: string };
  readonly shares: readonly FittedShare<Saved>[];
}

export interface SavedWalk extends Omit<Walk, "mechanisms"> {
  readonly mechanisms: readonly SavedMechanism[];
}

export function saveLearnerModel(learner: QuantileLearner, model: QuantileModel, variable: string): Saved {
  requireSavable(learner);
  try {
    return learner.save?.(model);
  } catch (error) {
    throw blame({ learner: learner.name, variable }, error);
  }
}

export function loadLearnerModel(
  learner: QuantileLearner,
  saved: Saved,
  version: string,
  variable: string,
): QuantileModel {
  try {
    return learner.load?.(saved, version) as QuantileModel;
  } catch (error) {
    throw blame({ learner: learner.name, variable }, error);
  }
}

export function saveMechanisms(mechanisms: readonly Mechanism[]): SavedMechanism[] {
  return mechanisms.map(({ learner, shares, ...data }) => ({
    ...data,
    learner: { name: learner.name, version: learner.version ?? "1" },
    shares: shares.map((share) => ({ ...share, model: saveLearnerModel(learner, share.model, data.variable) })),
  }));
}

export function loadMechanism(saved: SavedMechanism, learner: QuantileLearner): Mechanism {
  const load = (model: Saved): QuantileModel => loadLearnerModel(learner, model, saved.learner.version, saved.variable);
  return { ...saved, learner, shares: saved.shares.map((share) => ({ ...share, model: load(share.model) })) };
}

/** The walk without what only training rows need. */
export function withoutFolds(walk: Walk): Walk {
  const mechanisms = walk.mechanisms.map(({ foldOf: _, ...mechanism }) => ({
    ...mechanism,
    shares: mechanism.shares.filter((share) => share.fold === NO_FOLD),
  }));
  return { ...walk, mechanisms };
}

/** The walk as data for a model file. */
export function saveWalk(walk: Walk): SavedWalk {
  return { ...walk, mechanisms: saveMechanisms(withoutFolds(walk).mechanisms) };
}

/** Checks what a model file holds, and rebuilds the walk with the caller's learners or the built-in ones. */
export function loadWalk(content: unknown, learners: readonly QuantileLearner[]): Walk {
  const saved = checkSavedWalk(content);
  const mechanisms = saved.mechanisms.map((mechanism) =>
    loadMechanism(mechanism, findLoader(mechanism.learner.name, mechanism.learner.version, learners)),
  );
  return { ...saved, mechanisms };
}
