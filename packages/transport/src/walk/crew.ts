import type { Warning } from "@fair/core";
import { type OpenedPool, WorkerPool } from "@fair/core/internal";
import { spawnWorker } from "../spawn.js";
import type { WalkTasks } from "./worker-tasks.js";

type Pool = WorkerPool<WalkTasks>;

/** The threads of one fit. Always `close` it. */
export class Crew {
  readonly workers: number;
  readonly #opening: Promise<OpenedPool<WalkTasks>>;
  readonly #takesPart: boolean;
  #pool: Pool | undefined;
  #isWorking = false;

  /** With `takesPart` this thread is one of the `threads`, and starts while the others are still loading. */
  constructor(threads: number, takesPart: boolean, signal: AbortSignal | undefined) {
    this.workers = Math.max(0, threads - Number(takesPart));
    this.#takesPart = takesPart;
    this.#opening = WorkerPool.open<WalkTasks>(spawnWorker, this.workers, signal);
    this.#opening.then(
      ({ pool }) => {
        this.#pool = pool;
      },
      () => {},
    );
  }

  /** Nothing if there are no workers, or they could not start. */
  async pool(): Promise<Pool | undefined> {
    return (await this.#opening).pool;
  }

  async warnings(): Promise<readonly Warning[]> {
    return (await this.#opening).warnings;
  }

  /** Does a job on a worker, or `here` if none is free and this thread is. */
  async run<Result>(here: () => Promise<Result>, onWorker: (pool: Pool) => Promise<Result>): Promise<Result> {
    if (!this.#takesPart || this.#isWorking || this.#pool?.isBusy === false) {
      const pool = await this.pool();
      return pool ? onWorker(pool) : here();
    }
    this.#isWorking = true;
    try {
      return await here();
    } finally {
      this.#isWorking = false;
    }
  }

  async close(): Promise<void> {
    await this.#opening.then(
      ({ pool }) => pool?.close(),
      () => {},
    );
  }
}
