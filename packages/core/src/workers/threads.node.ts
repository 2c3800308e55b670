import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker as NodeWorker, parentPort, workerData } from "node:worker_threads";
import { processorQuota } from "./processor-quota.js";
import { DISMISSAL, type Port, type Thread, type ThreadConstructor } from "./thread.js";

/** Each thread holds a copy of the model, and few graphs have more variables to fit at once. */
const MOST_DEFAULT_THREADS = 8;
/** A plug-in's endless loop, timer or socket would keep a dismissed worker, and so the process, alive for ever. */
const MOST_EXIT_MILLISECONDS = 5000;
/** A worker's data is in typed arrays, which lie outside the heap and are freed only when it is collected. */
const YOUNG_MB = 6;

class NodeThread implements Thread {
  onmessage: Thread["onmessage"] = null;
  onerror: Thread["onerror"] = null;
  readonly #worker: NodeWorker;
  readonly #dismissed = new Int32Array(new SharedArrayBuffer(4));

  constructor(url: URL) {
    // From a bundle, the worker's path leads into the application's own folder, and what is there must not be run.
    if (!/\/workers\/threads\.node\.[jt]s$/.test(import.meta.url)) throw new Error("@fair/core is part of a bundle.");
    // The parent's flags, such as --input-type, can stop a worker from starting.
    this.#worker = new NodeWorker(url, {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MB },
      workerData: { fairDismissed: this.#dismissed },
    })
      .on("message", (data) => this.onmessage?.({ data }))
      .on("error", (error) => this.onerror?.(error))
      .on("exit", (code) => this.onerror?.({ message: `it exited with status ${code}` }));
  }

  postMessage(message: unknown): void {
    this.#worker.postMessage(message);
  }

  terminate(): unknown {
    return this.#worker.terminate();
  }

  /** Node can abort the process, in `NodePlatform::ForIsolate`, if it terminates a worker that is still compiling. */
  dismiss(): void {
    Atomics.store(this.#dismissed, 0, 1);
    this.postMessage(DISMISSAL);
    const timer = setTimeout(() => this.terminate(), MOST_EXIT_MILLISECONDS).unref();
    this.#worker.once("exit", () => clearTimeout(timer));
  }
}

export const Worker: ThreadConstructor = NodeThread;

export function parentThread(): Port {
  return parentPort as unknown as Port;
}

const dismissed: Int32Array | undefined = workerData?.fairDismissed;

/** Whether this thread is a worker whose pool has closed. */
export function isDismissed(): boolean {
  return dismissed !== undefined && Atomics.load(dismissed, 0) === 1;
}

export function defaultThreads(): number {
  return Math.min(availableParallelism(), Math.ceil(processorQuota()), MOST_DEFAULT_THREADS);
}

/** Between two immediates, every phase of the event loop has had its turn. A timer would idle for a millisecond. */
export async function nextTurn(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
