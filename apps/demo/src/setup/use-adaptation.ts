import type { AdaptSummary } from "@fair/adapt";
import { useEffect, useEffectEvent, useState } from "react";
import { forgetFailure, type Job, type RemoteTasks, useJob } from "../worker/use-job.ts";
import { isSameRecipe, type Recipe } from "./choices.ts";
import type { Workspace } from "./use-workspace.ts";

export interface Result {
  /** Tells one result from the next. */
  readonly key: number;
  readonly recipe: Recipe;
  readonly summary: AdaptSummary;
  /** The rows of the file that were left out, from 0. */
  readonly dropped: readonly number[];
  /** The worker that holds the twins. It sits in a function, since React probes objects and a proxy answers anything. */
  readonly worker: () => RemoteTasks;
}

export interface Adaptation {
  readonly job: Job<Result>;
  /** The last result. */
  readonly result?: Result;
  /** Whether the graph or a choice has changed since. */
  readonly isStale: boolean;
  run(onDone?: () => void): void;
}

let runs = 0;

export function useAdaptation(workspace: Workspace): Adaptation {
  const job = useJob<Result>();
  const { recipe } = workspace.review;
  const [tried, setTried] = useState<Recipe>();
  const run = (onDone?: () => void): void => {
    if (!recipe) return;
    setTried(recipe);
    job.start(
      async (worker, onProgress) => ({
        key: ++runs,
        recipe,
        ...(await worker.adapt(recipe, onProgress)),
        worker: () => worker,
      }),
      { keepsWorker: true, onDone },
    );
  };
  // An example arrives complete and is adapted at once. So is a file that the graph so far fits.
  const runAtOnce = useEffectEvent(run);
  useEffect(() => runAtOnce(), []);
  const { result } = job;
  const isCurrent = (other?: Recipe): boolean => !!recipe && !!other && isSameRecipe(recipe, other);
  return {
    job: isCurrent(tried) ? job : forgetFailure(job),
    result,
    isStale: !!result && !isCurrent(result.recipe),
    run,
  };
}
