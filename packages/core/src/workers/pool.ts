import type { Warning } from "../errors.js";
import { type Reply, type Request, type Tasks, unwrap } from "./serve.js";
import type { Thread } from "./thread.js";

interface Job extends Request {
  readonly resolve: (output: never) => void;
  readonly reject: (reason: unknown) => void;
}

interface Slot {
  readonly thread: Thread;
  /** Jobs for this thread alone, which go before the shared queue. */
  readonly own: Job[];
  running?: Job;
}

/** Workers that have started, or the warning that says why the caller must do the work itself. */
export interface OpenedPool<Offered extends Tasks> {
  readonly pool?: WorkerPool<Offered>;
  readonly warnings: readonly Warning[];
}

function noWorkersWarning(cause: unknown): Warning {
  const reason = String((cause as Error).message).split("\n")[0];
  const message = `Workers could not start, so one thread did the work, with the same result. If this program is bundled, keep the @fair packages external; or set threads to 1. The cause: ${reason}`;
  return { code: "workers-unavailable", message };
}

/** Runs tasks on a fixed number of workers, first come first served. Always `close` it. */
export class WorkerPool<Offered extends Tasks> {
  readonly size: number;
  readonly #slots: Slot[] = [];
  readonly #queue: Job[] = [];
  readonly #greetings: Promise<unknown>[] = [];
  readonly #signal: AbortSignal | undefined;
  readonly #abort = (): void => this.close(this.#signal?.reason);
  #closed: { reason: unknown } | undefined;

  /**
   * Starts `size` workers and waits until each has loaded. There is no pool if `size` is 0, or if they cannot
   * start, as in a bundled server. Bundlers for browsers find a worker only by this exact form of `spawn`, with `Worker`
   * imported from this package: `() => new Worker(new URL("../dist/worker.js", import.meta.url), { type: "module" })`.
   */
  static async open<Offered extends Tasks>(
    spawn: () => Thread,
    size: number,
    signal?: AbortSignal,
  ): Promise<OpenedPool<Offered>> {
    if (size < 1) return { warnings: [] };
    try {
      const pool = new WorkerPool<Offered>(spawn, size, signal);
      await Promise.all(pool.#greetings);
      return { pool, warnings: [] };
    } catch (error) {
      signal?.throwIfAborted();
      return { warnings: [noWorkersWarning((error as Error).cause ?? error)] };
    }
  }

  constructor(spawn: () => Thread, size: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    this.size = size;
    try {
      while (this.#slots.length < size) this.#slots.push(this.#start(spawn()));
    } catch (error) {
      // The caller has no pool to close, and a live worker would keep the process from ending.
      this.close(error);
      throw error;
    }
    this.#signal = signal;
    signal?.addEventListener("abort", this.#abort);
  }

  /** Whether a new task would have to wait. */
  get isBusy(): boolean {
    return this.#slots.every(({ running }) => running);
  }

  /** Runs a task on the next free worker. */
  run<Task extends keyof Offered & string>(
    task: Task,
    input: Parameters<Offered[Task]>[0],
  ): Promise<Awaited<ReturnType<Offered[Task]>>> {
    return this.#submit(this.#queue, { task, input });
  }

  /** Runs a task once on every worker, ahead of waiting tasks: the way to give each its copy of shared state. */
  async broadcast<Task extends keyof Offered & string>(task: Task, input: Parameters<Offered[Task]>[0]): Promise<void> {
    await Promise.all(this.#slots.map((slot) => this.#submit(slot.own, { task, input })));
  }

  /** Stops the workers. Unfinished tasks reject with `reason`. */
  close(reason: unknown = new Error("The worker pool is closed.")): void {
    if (this.#closed) return;
    this.#closed = { reason };
    this.#signal?.removeEventListener("abort", this.#abort);
    for (const { thread, running, own } of this.#slots) {
      if (thread.dismiss) thread.dismiss();
      else thread.terminate();
      for (const job of [running, ...own]) job?.reject(reason);
    }
    for (const job of this.#queue) job.reject(reason);
  }

  #start(thread: Thread): Slot {
    const slot: Slot = { thread, own: [] };
    // Loading is a worker's first job, which it answers unasked.
    this.#greetings.push(this.#submit(slot.own, { task: "load", input: undefined }));
    slot.running = slot.own.pop();
    thread.onmessage = ({ data }): void => {
      const job = slot.running;
      slot.running = undefined;
      try {
        job?.resolve(unwrap(data as Reply) as never);
      } catch (error) {
        job?.reject(error);
      }
      this.#dispatch();
    };
    thread.onerror = ({ message = "it could not load" }): void =>
      this.close(
        new Error(`A worker stopped: ${message}. Set threads to 1 to run without workers.`, { cause: { message } }),
      );
    return slot;
  }

  #submit(queue: Job[], request: Request): Promise<never> {
    const result = new Promise<never>((resolve, reject) => {
      if (this.#closed) reject(this.#closed.reason);
      else queue.push({ ...request, resolve, reject });
    });
    // A caller that stops at the first failure never awaits the rest, which must not crash the process.
    result.catch(() => {});
    this.#dispatch();
    return result;
  }

  #dispatch(): void {
    for (const slot of this.#slots) {
      while (!this.#closed && !slot.running) {
        const job = slot.own.shift() ?? this.#queue.shift();
        if (!job) break;
        try {
          slot.thread.postMessage({ task: job.task, input: job.input });
          slot.running = job;
        } catch (error) {
          job.reject(error);
        }
      }
    }
  }
}
