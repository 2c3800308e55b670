import type { RunOptions } from "@fair/core";
import { checkpoint, defaultThreads, WorkerPool } from "@fair/core/internal";
import { spawnWorker } from "../spawn.js";
import { type FitProblem, type FittedWalk, fitWalk } from "./fit.js";
import { addressOf } from "./learners.js";
import { assembleMoves, type MovedPart, type Moves } from "./records/moves.js";
import { type Records, takeRecords } from "./records/records.js";
import { saveMechanisms } from "./saved-walk.js";
import { sliceRows, type Walk, walkSlice } from "./walk.js";
import type { WalkTasks } from "./worker-tasks.js";

/** Below this many cells to fit, starting workers costs more than it saves. */
const FEWEST_CELLS_FOR_WORKERS = 60_000;
/** Small enough that the threads finish together. */
const ROWS_PER_TASK = 1024;

export interface TrainedWalk extends FittedWalk {
  /** The twins of the problem's own rows, from out-of-sample ranks. */
  readonly moves: Moves;
}

async function moveTrainingRows(
  walk: Walk,
  records: Records,
  run: RunOptions,
  pool?: WorkerPool<WalkTasks>,
): Promise<Moves> {
  const slices = sliceRows(walk.layout, records, pool ? ROWS_PER_TASK : undefined);
  const addresses = walk.mechanisms.flatMap(({ learner }) => addressOf(learner) ?? []);
  const workers = addresses.length === walk.mechanisms.length ? pool : undefined;
  await workers?.broadcast("receive", { ...walk, mechanisms: saveMechanisms(walk.mechanisms), addresses });
  const pending = workers && slices.map((rows) => workers.run("walk", takeRecords(records, rows)));
  const parts: MovedPart[] = [];
  for (const [i, rows] of slices.entries()) {
    run.onProgress?.({ stage: "Moving rows", done: i, total: slices.length });
    if (!pending) await checkpoint(run.signal);
    parts.push({ rows, moves: pending ? await pending[i] : walkSlice(walk, takeRecords(records, rows)) });
  }
  run.onProgress?.({ stage: "Moving rows", done: slices.length, total: slices.length });
  return assembleMoves(records, parts);
}

/** How many workers are worth starting to fit a problem `times` times. None is 0. */
export function workersFor({ tasks, records }: FitProblem, run: RunOptions, times: number = 1): number {
  const threads = run.threads ?? defaultThreads();
  const cells = times * records.group.length * tasks.filter((task) => addressOf(task.learner)).length;
  return threads > 1 && cells >= FEWEST_CELLS_FOR_WORKERS ? threads : 0;
}

/** Fits a walk and moves its own rows, on workers if the job is large. */
export async function trainWalk(problem: FitProblem, run: RunOptions): Promise<TrainedWalk> {
  run.signal?.throwIfAborted();
  const workers = workersFor(problem, run);
  const pool = workers > 0 ? new WorkerPool<WalkTasks>(spawnWorker, workers, run.signal) : undefined;
  try {
    const fitted = await fitWalk(problem, { onProgress: run.onProgress, signal: run.signal, pool });
    return { ...fitted, moves: await moveTrainingRows(fitted.walk, problem.records, run, pool) };
  } finally {
    pool?.close();
  }
}
