import { FairError } from "@fair/core";
import { quote, quoteList } from "@fair/core/internal";
import type { AnyQuantileLearner } from "../learner.js";
import { builtInLoader } from "./registry.js";

export function requireSavable(learner: AnyQuantileLearner): void {
  if (learner.save && learner.load) return;
  const message = `The learner ${quote(learner.name)} has no save and load hooks, so its model cannot be saved. Add them, or do not save.`;
  throw new FairError("unsavable-learner", message);
}

/** The learner that can load a saved model: the caller's, or else a built-in. */
export function findLoader(name: string, version: string, supplied: readonly AnyQuantileLearner[]): AnyQuantileLearner {
  const learner = supplied.find((learner) => learner.name === name) ?? builtInLoader(name);
  if (!learner) {
    const message = `This model was fitted with the learner ${quote(name)}, version ${quote(version)}. Supply it: in "learners" when loading, or with --learner.`;
    throw new FairError("missing-learner", message);
  }
  requireSavable(learner);
  const readable = [learner.version ?? "1", ...(learner.olderVersions ?? [])];
  if (readable.includes(version)) return learner;
  const message = `This model was saved by version ${quote(version)} of the learner ${quote(name)}, and the one at hand reads ${quoteList(readable)}. Use that version, or refit.`;
  throw new FairError("learner-version", message);
}
