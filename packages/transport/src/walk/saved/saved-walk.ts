import { isFairError, type Saved } from "@fair/core";
import type { AnyQuantileLearner, AnyQuantileModel, SaveOptions } from "@fair/quantile";
import { findLoader, requireSavable } from "@fair/quantile/internal";
import { blame, learnerError } from "../mechanism/checked-model.js";
import { NO_FOLD } from "../mechanism/fit-jobs.js";
import type { Mechanism, SavedMechanism } from "../mechanism/mechanism.js";
import type { Walk } from "../turn.js";
import { checkSavedWalk } from "./checks.js";

export function saveLearnerModel(
  learner: AnyQuantileLearner,
  model: AnyQuantileModel,
  variable: string,
  options: SaveOptions = {},
): Saved {
  requireSavable(learner);
  try {
    return learner.save?.(model, options);
  } catch (error) {
    throw blame({ learner: learner.name, variable }, error);
  }
}

/** Loads what the learner has just saved. No file is involved, so a failure is the learner's. */
export function loadOwnModel(learner: AnyQuantileLearner, saved: Saved, variable: string): AnyQuantileModel {
  try {
    return learner.load?.(saved, learner.version ?? "1") as AnyQuantileModel;
  } catch (error) {
    const culprit = { learner: learner.name, variable };
    if (!isFairError(error) || error.code !== "corrupt-model") throw blame(culprit, error);
    throw learnerError(culprit, "fitted a model that it cannot load again. Choose another learner for it.", error);
  }
}

export function saveMechanisms(mechanisms: readonly Mechanism[], options?: SaveOptions): SavedMechanism[] {
  return mechanisms.map(({ learner, shares, ...data }) => ({
    ...data,
    learner: { name: learner.name, version: learner.version ?? "1" },
    shares: shares.map((portion) => ({
      ...portion,
      model: saveLearnerModel(learner, portion.model, data.variable, options),
    })),
  }));
}

function withModels(
  saved: SavedMechanism,
  learner: AnyQuantileLearner,
  load: (model: Saved) => AnyQuantileModel,
): Mechanism {
  return { ...saved, learner, shares: saved.shares.map((portion) => ({ ...portion, model: load(portion.model) })) };
}

export function loadOwnMechanism(saved: SavedMechanism, learner: AnyQuantileLearner): Mechanism {
  return withModels(saved, learner, (model) => loadOwnModel(learner, model, saved.variable));
}

/** The walk without what only training rows need. */
export function withoutFolds(walk: Walk): Walk {
  const mechanisms = walk.mechanisms.map(({ foldOf: _, ...mechanism }) => ({
    ...mechanism,
    shares: mechanism.shares.filter((portion) => portion.fold === NO_FOLD),
  }));
  return { ...walk, mechanisms };
}

/** Checks what a model file holds, and rebuilds the walk with the caller's learners or the built-in ones. */
export function loadWalk(content: unknown, learners: readonly AnyQuantileLearner[]): Walk {
  const walk = checkSavedWalk(content);
  const mechanisms = walk.mechanisms.map((saved) => {
    const { name, version } = saved.learner;
    const learner = findLoader(name, version, learners);
    try {
      return withModels(saved, learner, (model) => learner.load?.(model, version) as AnyQuantileModel);
    } catch (error) {
      throw blame({ learner: name, variable: saved.variable }, error);
    }
  });
  return { ...walk, mechanisms };
}
