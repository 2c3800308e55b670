// Decides which thread fits and moves what. No result depends on it.
import type { RunOptions } from "@fair/core";
import { checkpoint, defaultThreads, WorkerPool } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { addressOf, type LearnerAddress, locateLearners } from "@fair/quantile/internal";
import { spawnWorker } from "../spawn.js";
import { Crew } from "./crew.js";
import { type FittedWalk, fitWalk, inTurn } from "./fit.js";
import { isDefaultLearner } from "./fit-one.js";
import type { FitProblem } from "./problem.js";
import { assembleMoves, type MovedPart, type Moves } from "./records/moves.js";
import { type Records, takeRecords } from "./records/records.js";
import { createRefitter, type RefitJob, type Refitted, type Samples } from "./refit.js";
import { loadOwnMechanism, saveMechanisms } from "./saved/saved-walk.js";
import type { Walk } from "./turn.js";
import { sliceRows, walkSlice } from "./walk.js";
import type { WalkTasks } from "./worker-tasks.js";

/** Below this many cells to fit, starting workers costs more than it saves. */
const FEWEST_CELLS_FOR_WORKERS = 60_000;
/** Small enough that the threads finish together. */
const ROWS_PER_TASK = 1024;

/** The address of every learner, unless one of them cannot run on a worker. */
function addressesOf(owners: readonly { readonly learner: AnyQuantileLearner }[]): LearnerAddress[] | undefined {
  const addresses = owners.flatMap(({ learner }) => addressOf(learner) ?? []);
  return addresses.length === owners.length ? addresses : undefined;
}

/** How many workers are worth starting to fit a problem `times` times. */
async function workersFor({ tasks, records }: FitProblem, run: RunOptions, times: number): Promise<number> {
  const threads = run.threads ?? defaultThreads();
  const isWorthIt = ({ length }: readonly unknown[]): boolean =>
    threads > 1 && times * records.group.length * length >= FEWEST_CELLS_FOR_WORKERS;
  if (isWorthIt(tasks)) await locateLearners(tasks.map(({ learner }) => learner));
  return isWorthIt(tasks.filter(({ learner }) => addressOf(learner))) ? threads : 0;
}

async function moveTrainingRows(
  walk: Walk,
  records: Records,
  crew: Crew,
  { onProgress, signal }: RunOptions,
): Promise<Moves> {
  const slices = sliceRows(walk.layout, records, ROWS_PER_TASK);
  const [pool, addresses] = [await crew.pool(), addressesOf(walk.mechanisms)];
  const isSent = pool && addresses;
  // This thread need not wait for that, and a worker takes it before any rows.
  const received =
    isSent && pool.broadcast("receiveWalk", { ...walk, mechanisms: saveMechanisms(walk.mechanisms), addresses });
  let done = 0;
  onProgress?.({ stage: "Moving rows", done, total: slices.length });
  const jobs = slices.map((rows) => async (): Promise<MovedPart> => {
    await checkpoint(signal);
    const some = takeRecords(records, rows);
    const here = (): Promise<Moves> => walkSlice(walk, some);
    const moves = await (isSent ? crew.run(here, () => pool.run("walk", some)) : here());
    onProgress?.({ stage: "Moving rows", done: ++done, total: slices.length });
    return { rows, moves };
  });
  const [, parts] = await Promise.all([received, inTurn(jobs, isSent ? pool.size + 1 : 1)]);
  return assembleMoves(records, parts);
}

/** Fits a walk and moves its own rows, by out-of-sample ranks. */
export async function trainWalk(problem: FitProblem, run: RunOptions): Promise<FittedWalk & { moves: Moves }> {
  const { onProgress, signal } = run;
  signal?.throwIfAborted();
  // The default learner pauses often enough for this thread to keep the workers fed, which saves the memory of one.
  const takesPart = problem.tasks.every(({ learner }) => isDefaultLearner(learner));
  const crew = new Crew(await workersFor(problem, run, 1), takesPart, signal);
  try {
    const fitted = await fitWalk(problem, { onProgress, signal, crew });
    const moves = await moveTrainingRows(fitted.walk, problem.records, crew, run);
    return { walk: fitted.walk, moves, warnings: [...(await crew.warnings()), ...fitted.warnings] };
  } finally {
    await crew.close();
  }
}

async function refitterOn(
  pool: WorkerPool<WalkTasks>,
  job: RefitJob,
  addresses: readonly LearnerAddress[],
): Promise<ReturnType<typeof createRefitter>> {
  const { layout, records, tasks, seed, drawSeed } = job.problem;
  const problem = { layout, records, seed, drawSeed, tasks: tasks.map(({ learner: _, ...task }) => task) };
  await pool.broadcast("receiveRefits", { ...job, problem, addresses });
  return async (sample) => {
    const { walk, ...result } = await pool.run("refit", sample);
    const mechanisms = walk?.mechanisms.map((saved, i) => loadOwnMechanism(saved, tasks[i].learner)) ?? [];
    return { ...result, walk: walk && { ...walk, mechanisms } };
  };
}

/** Fits on each sample, and gives the results in order. */
export async function* refitWalk(job: RefitJob, { count, at }: Samples, run: RunOptions): AsyncGenerator<Refitted> {
  const useful = Math.min(await workersFor(job.problem, run, count), count);
  const addresses = addressesOf(job.problem.tasks);
  const workers = addresses && useful > 1 ? useful : 0;
  const { pool, warnings } = await WorkerPool.open<WalkTasks>(spawnWorker, workers, run.signal);
  try {
    const refit = pool && addresses ? await refitterOn(pool, job, addresses) : createRefitter(job, run.signal);
    // Only this many are under way or waiting, however slowly they are consumed.
    const window = pool ? 2 * pool.size : 1;
    const pending: Promise<Refitted>[] = [];
    for (let done = 0; done < count; done++) {
      run.onProgress?.({ stage: "Bootstrapping", done, total: count });
      await checkpoint(run.signal);
      while (pending.length < Math.min(window, count - done)) {
        pending.push(refit(at(done + pending.length)));
        // One that fails while an earlier one is awaited is not an unhandled rejection.
        pending.at(-1)?.catch(() => {});
      }
      const result = await (pending.shift() as Promise<Refitted>);
      yield { ...result, warnings: [...warnings, ...result.warnings] };
    }
    run.onProgress?.({ stage: "Bootstrapping", done: count, total: count });
  } finally {
    pool?.close();
  }
}
