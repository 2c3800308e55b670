import type { Worker } from "node:worker_threads";

/**
 * Gives the result of `job`, and throws unless a worker that it started sent back work. A small job, or one whose
 * workers cannot start, runs on the calling thread, and a test of threads would then compare that thread with itself.
 */
export async function onWorkers<Result>(job: () => Promise<Result>): Promise<Result> {
  let answers = 0;
  const watch = (worker: Worker): void => {
    worker.on("message", (reply) => {
      // A worker's greeting, and its receipt for shared state, carry nothing.
      if (reply.output !== undefined) answers++;
    });
  };
  process.on("worker", watch);
  const result = await job().finally(() => process.off("worker", watch));
  if (answers === 0) throw new Error("No worker did any of this job. Is it large enough for them to start?");
  return result;
}
