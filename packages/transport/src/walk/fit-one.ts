// One call of a learner, on this thread or on a worker.
import type { Saved } from "@fair/core";
import { checkpoint, type WorkerPool } from "@fair/core/internal";
import type { AnyQuantileLearner, FitContext, TrainingData } from "@fair/quantile";
import { addressOf, copyFeatures, type Distinct, distinctOf, type LearnerAddress } from "@fair/quantile/internal";
import { type FitResult, runFit } from "./mechanism/fit-jobs.js";
import { loadOwnModel } from "./saved/saved-walk.js";

export type FitTasks = {
  fit(job: FitJob): Promise<FitResult<Saved>>;
};

interface FitJob {
  readonly address: LearnerAddress;
  readonly data: TrainingData;
  readonly context: FitContext;
  /** For the default learner: its columns' binned forms, which a copy of the columns would lose. */
  readonly distinct?: readonly Distinct[];
}

export function isDefaultLearner(learner: AnyQuantileLearner): boolean {
  return Reflect.get(addressOf(learner) ?? {}, "builtIn") === "forest";
}

export interface Placing {
  readonly signal?: AbortSignal;
  /** Decides whether a fit runs here or on a worker. */
  readonly crew?: {
    readonly workers: number;
    run(
      here: () => Promise<FitResult>,
      onWorker: (pool: Pick<WorkerPool<FitTasks>, "run">) => Promise<FitResult>,
    ): Promise<FitResult>;
  };
}

export async function fitOne(
  learner: AnyQuantileLearner,
  data: TrainingData,
  context: FitContext,
  { crew, signal }: Placing,
): Promise<FitResult> {
  const [address, isShared] = [addressOf(learner), isDefaultLearner(learner)];
  const here = async (): Promise<FitResult> => {
    await checkpoint(signal);
    return runFit(learner, isShared ? data : { ...data, x: copyFeatures(data.x) }, { ...context, signal });
  };
  if (!crew || !address) return here();
  return crew.run(here, async (pool) => {
    const distinct = isShared ? data.x.columns.map((column) => distinctOf(column)) : undefined;
    const result = await pool.run("fit", { address, data, context, distinct });
    return { ...result, model: loadOwnModel(learner, result.model, data.target?.name ?? "") };
  });
}
