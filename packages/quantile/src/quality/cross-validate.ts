import { deriveSeed, type ErrorCode, FairError, isFairError, type RunOptions } from "@fair/core";
import {
  checkOptions,
  checkpoint,
  DEFAULT_SEED,
  is,
  type OptionRules,
  quote,
  runOptionRules,
} from "@fair/core/internal";
import { awaitAnswers } from "../answering/views.js";
import { takeData } from "../features.js";
import type { AnyQuantileLearner, TrainingData } from "../learner.js";
import { checkTrainingData, isLearner } from "../learner-input.js";
import { makeSplits, targetName } from "./folds.js";
import { cellsAround, logLosses, pinballLosses, rankIntervals } from "./held-out.js";

const RANK_STEPS = 100;

/** Options of `crossValidate` and `gridSearch`. */
export interface CrossValidationOptions extends RunOptions {
  /** The number of folds, from 2 to 100. Default: 5. */
  readonly folds?: number;
  /** The level of the central interval whose coverage is measured. Default: 0.9. */
  readonly level?: number;
  /** Seeds the folds and the fits. One seed gives every learner the same folds. Default: 1. */
  readonly seed?: number;
}

/** How well a learner predicts rows that it has not seen. */
export interface LearnerQuality {
  /** The learner's name. */
  readonly learner: string;
  /** The mean pinball loss at 0.25, 0.5 and 0.75, in the target's units; for a nominal target, the mean log loss. */
  readonly loss: number;
  /** The share of values inside the central interval, ideally its `level`. Absent for a nominal target. */
  readonly coverage?: number;
  /** The Kolmogorov distance of the values' ranks from uniform, ideally 0. Absent for a nominal target. */
  readonly rankDistance?: number;
}

export const crossValidationRules: OptionRules<CrossValidationOptions> = {
  folds: is.whole(2, 100),
  level: is.fraction,
  seed: is.seed,
  ...runOptionRules,
};

/** The error for a learner that cannot take this data, if it cannot. */
export function refusalOf({ name, supports }: AnyQuantileLearner, data: TrainingData): FairError | undefined {
  const column = targetName(data);
  const refuse = (code: ErrorCode, what: string): FairError =>
    new FairError(code, `The learner ${quote(name)} cannot fit ${quote(column)}: it does not support ${what}.`, {
      column,
    });
  if (data.target?.kind === "nominal" && !supports?.classes)
    return refuse("unsupported-target", "unordered categories");
  return data.weights && !supports?.weights ? refuse("weights-unsupported", "weights") : undefined;
}

function failure(learner: string, column: string, cause: unknown): FairError {
  const message = `The learner ${quote(learner)} failed on ${quote(column)}: ${(cause as Error)?.message ?? cause}`;
  return new FairError(isFairError(cause) ? cause.code : "learner-failed", message, { column, cause });
}

function weightedMean({ y, weights }: TrainingData, valueAt: (row: number) => number): number {
  let [sum, total] = [0, 0];
  for (let row = 0; row < y.length; row++) {
    const weight = weights ? weights[row] : 1;
    sum += weight * valueAt(row);
    total += weight;
  }
  return sum / total;
}

/** A tied value counts as spread evenly over its interval of ranks, which is the mean of drawing one. */
function rankQuality(
  data: TrainingData,
  low: Float64Array,
  high: Float64Array,
  level: number,
): Partial<LearnerQuality> {
  const shareBelow = (u: number): number =>
    weightedMean(data, (row) => (u >= high[row] ? 1 : u <= low[row] ? 0 : (u - low[row]) / (high[row] - low[row])));
  const steps = Array.from({ length: RANK_STEPS - 1 }, (_, step) => (step + 1) / RANK_STEPS);
  return {
    coverage: shareBelow((1 + level) / 2) - shareBelow((1 - level) / 2),
    rankDistance: Math.max(...steps.map((u) => Math.abs(shareBelow(u) - u))),
  };
}

/**
 * A learner's k-fold loss, coverage and rank uniformity. Clusters stay whole, and weights enter fits and scores. A
 * learner that does not support strata is fitted per stratum; one that does not support the weights or target is refused.
 */
export async function crossValidate(
  learner: AnyQuantileLearner,
  data: TrainingData,
  options: CrossValidationOptions = {},
): Promise<LearnerQuality> {
  checkOptions("crossValidate", options, crossValidationRules);
  if (!isLearner(learner)) throw new FairError("invalid-learner", "crossValidate needs a learner, such as forest().");
  const refusal = refusalOf(learner, data);
  if (refusal) throw refusal;
  checkTrainingData(learner.name, data, true);
  const { folds = 5, level = 0.9, seed = DEFAULT_SEED, threads, signal, onProgress } = options;
  const { rowCount, columns, strata } = data.x;
  const shown = { ...data, x: { rowCount, columns, strata: learner.supports?.strata ? strata : undefined } };
  const splits = makeSplits(data, folds, seed, !learner.supports?.strata);
  const cells = data.target?.kind === "nominal" ? undefined : cellsAround(data.y);
  const [losses, low, high] = [0, 1, 2].map(() => new Float64Array(rowCount));
  for (const [index, { training, test }] of splits.entries()) {
    await checkpoint(signal);
    try {
      const model = await learner.fit(takeData(shown, training), { seed: deriveSeed(seed, index), threads, signal });
      const held = takeData(shown, test);
      const parts = await awaitAnswers((view) =>
        cells
          ? [pinballLosses(view(model), held), ...rankIntervals(view(model), held, cells)]
          : [logLosses(view(model), held)],
      );
      for (const [k, part] of parts.entries())
        for (const [i, row] of test.entries()) [losses, low, high][k][row] = part[i];
    } catch (cause) {
      signal?.throwIfAborted();
      throw failure(learner.name, targetName(data), cause);
    }
    onProgress?.({
      stage: `Cross-validating ${learner.name} on ${targetName(data)}`,
      done: index + 1,
      total: splits.length,
    });
  }
  const loss = weightedMean(data, (row) => losses[row]);
  return { learner: learner.name, loss, ...(cells && rankQuality(data, low, high, level)) };
}
