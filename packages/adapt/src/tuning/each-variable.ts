import { type Data, deriveSeed, type Progress, toTable } from "@fair/core";
import type { OptionRules } from "@fair/core/internal";
import type { CrossValidationOptions, TrainingData } from "@fair/quantile";
import { crossValidationRules } from "@fair/quantile/internal";
import type { WalkProblem } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { prepareAdaptation } from "../prepare.js";

/** The options of `adapt`, and how to cross-validate. */
export interface FitQualityOptions extends AdaptOptions, Pick<CrossValidationOptions, "folds" | "level"> {}

export type Task = WalkProblem["steps"][number];

export const fitQualityRules: OptionRules<FitQualityOptions> = { ...crossValidationRules, ...adaptRules };

/** Runs `measure` on each adapted variable in causal order, with exactly the rows and parents that `adapt` fits to. */
export async function eachVariable<Result>(
  data: Data,
  options: FitQualityOptions,
  measure: (task: Task, rows: TrainingData, settings: CrossValidationOptions) => Promise<Result>,
): Promise<Result[]> {
  const { steps, dataOf, seed } = await prepareAdaptation(toTable(data), options);
  const { folds, level, threads, signal } = options;
  const results: Result[] = [];
  const onProgress = ({ stage, done, total }: Progress): void =>
    options.onProgress?.({ stage, done: results.length + done / total, total: steps.length });
  for (const task of steps) {
    const settings = { folds, level, threads, signal, onProgress, seed: deriveSeed(seed, "quality", task.variable) };
    results.push(await measure(task, dataOf(task.variable), settings));
  }
  return results;
}
