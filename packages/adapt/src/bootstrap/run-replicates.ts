import type { RunOptions } from "@fair/core";
import { checkpoint, is, type OptionRule, type Thread, Worker, WorkerPool } from "@fair/core/internal";
import { addressOf, loadMechanism, type SavedWalk, type Walk, workersFor } from "@fair/transport/internal";
import { createReplicator, type ReplicateJob, type ReplicateResult } from "./replicate.js";
import type { PortableJob, ReplicateTasks } from "./worker.js";

export const DEFAULT_REPLICATES = 50;
export const DEFAULT_LEVEL = 0.95;
export const replicatesRule: OptionRule = is.whole(1, 100_000);

function spawnWorker(): Thread {
  return new Worker(new URL("../../dist/bootstrap/worker.js", import.meta.url), { type: "module" });
}

function portable({
  problem: { layout, records, tasks, seed, drawSeed },
  ...job
}: ReplicateJob): PortableJob | undefined {
  const addressed = tasks.flatMap(({ learner, ...task }) => {
    const address = addressOf(learner);
    return address ? [{ ...task, address }] : [];
  });
  return addressed.length < tasks.length
    ? undefined
    : { ...job, problem: { layout, records, seed, drawSeed }, tasks: addressed };
}

async function* onWorkers(
  job: ReplicateJob,
  sent: PortableJob,
  indices: readonly number[],
  pool: WorkerPool<ReplicateTasks>,
): AsyncGenerator<ReplicateResult> {
  const revive = (walk: SavedWalk): Walk => ({
    ...walk,
    mechanisms: walk.mechanisms.map((saved, i) => loadMechanism(saved, job.problem.tasks[i].learner)),
  });
  try {
    await pool.broadcast("receive", sent);
    // Only this many replicates are under way or waiting, however slowly they are consumed.
    const window = 2 * pool.size;
    const pending = indices.slice(0, window).map((index) => pool.run("replicate", index));
    for (let next = window; pending.length > 0; next++) {
      const result = await (pending.shift() as (typeof pending)[number]);
      if (next < indices.length) pending.push(pool.run("replicate", indices[next]));
      yield { ...result, walk: result.walk && revive(result.walk) };
    }
  } finally {
    pool.close();
  }
}

async function* onThisThread(
  job: ReplicateJob,
  indices: readonly number[],
  signal?: AbortSignal,
): AsyncGenerator<ReplicateResult> {
  const replicate = createReplicator(job, signal);
  for (const index of indices) {
    await checkpoint(signal);
    yield await replicate(index);
  }
}

/** Gives `count` replicates in order, from index `first`. */
export async function* runReplicates(
  job: ReplicateJob,
  first: number,
  count: number,
  run: RunOptions,
): AsyncGenerator<ReplicateResult> {
  const indices = Array.from({ length: count }, (_, i) => first + i);
  const workers = Math.min(workersFor(job.problem, run, count), count);
  const sent = workers > 1 ? portable(job) : undefined;
  const results = sent
    ? onWorkers(job, sent, indices, new WorkerPool(spawnWorker, workers, run.signal))
    : onThisThread(job, indices, run.signal);
  let done = 0;
  run.onProgress?.({ stage: "Bootstrapping", done, total: count });
  for await (const result of results) {
    yield result;
    run.onProgress?.({ stage: "Bootstrapping", done: ++done, total: count });
  }
}
