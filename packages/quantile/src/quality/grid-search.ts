import type { FairError, Warning } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import type { AnyQuantileLearner, QuantileLearner, TrainingData } from "../learner.js";
import { type Candidate, expandCandidates } from "./candidates.js";
import {
  type CrossValidationOptions,
  crossValidate,
  crossValidationRules,
  type LearnerQuality,
  refusalOf,
} from "./cross-validate.js";
import { targetName } from "./folds.js";

/** One combination's result. */
export interface CandidateScore extends LearnerQuality {
  /** The options that the learner was made with, where known. */
  readonly options: Readonly<Record<string, unknown>>;
}

/** What `gridSearch` returns. */
export interface GridSearch<Learner extends AnyQuantileLearner = QuantileLearner> {
  /** The learner with the least loss; among equals, the first listed. */
  readonly learner: Learner;
  /** Every combination's result, best first. The best loss is a little optimistic, having been selected. */
  readonly scores: readonly CandidateScore[];
  /** One for each learner that was skipped because it does not support the weights or the target. */
  readonly warnings: readonly Warning[];
}

/** Cross-validates learners and their options on the same folds, and picks the one with the least loss. */
export function gridSearch(
  candidates: readonly Candidate[],
  data: TrainingData,
  options?: CrossValidationOptions,
): Promise<GridSearch>;
/** The same, for learners whose models may answer with promises or grids. */
export function gridSearch(
  candidates: readonly Candidate<AnyQuantileLearner>[],
  data: TrainingData,
  options?: CrossValidationOptions,
): Promise<GridSearch<AnyQuantileLearner>>;
export async function gridSearch(
  candidates: readonly Candidate<AnyQuantileLearner>[],
  data: TrainingData,
  options: CrossValidationOptions = {},
): Promise<GridSearch<AnyQuantileLearner>> {
  checkOptions("gridSearch", options, crossValidationRules);
  const combinations = expandCandidates(candidates);
  const refusals = combinations.map(({ learner }) => refusalOf(learner, data));
  const usable = combinations.filter((_, index) => !refusals[index]);
  if (usable.length === 0) throw refusals[0] as FairError;
  const results: { learner: AnyQuantileLearner; score: CandidateScore }[] = [];
  for (const { learner, options: chosen } of usable) {
    const quality = await crossValidate(learner, data, {
      ...options,
      onProgress: ({ stage, done, total }) =>
        options.onProgress?.({ stage, done: results.length + done / total, total: usable.length }),
    });
    results.push({ learner, score: { ...quality, options: chosen } });
  }
  results.sort((a, b) => a.score.loss - b.score.loss);
  const skipped = new Set(refusals.flatMap((refusal) => refusal?.message ?? []));
  const warnings: Warning[] = Array.from(skipped, (message) => ({
    code: "skipped-candidate",
    message: `${message} It was skipped.`,
    column: targetName(data),
  }));
  return { learner: results[0].learner, scores: results.map(({ score }) => score), warnings };
}
