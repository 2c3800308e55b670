import type { Progress } from "@fair/core";
import { proxy, type Remote, wrap } from "comlink";
import { useCallback, useEffect, useRef, useState } from "react";
import type { OnProgress } from "./progress.ts";
import type { Tasks } from "./worker.ts";

export type RemoteTasks = Remote<Tasks>;

interface StartOptions<Result> {
  /** Keeps the worker for further questions, until another run succeeds. */
  readonly keepsWorker?: boolean;
  readonly onDone?: (result: Result) => void;
}

interface Status<Result> {
  readonly isRunning?: boolean;
  readonly wasCancelled?: boolean;
  readonly progress?: Progress;
  readonly problem?: string;
  /** The last run that succeeded. It outlasts runs that fail or are cancelled. */
  readonly result?: Result;
}

export interface Job<Result> extends Status<Result> {
  start(work: (worker: RemoteTasks, onProgress: OnProgress) => Promise<Result>, options?: StartOptions<Result>): void;
  cancel(): void;
  /** Cancels, and forgets the result too. */
  reset(): void;
}

/** The job as it is shown once its input has changed, when why it gave nothing may no longer hold. */
export function forgetFailure<Result>(job: Job<Result>): Job<Result> {
  return { ...job, problem: undefined, wasCancelled: false };
}

const NO_WORKER = "The page could not load a part of itself. Check your connection, and reload the page.";

/** Runs work in a worker of its own. Cancelling ends the worker, which stops even code that never yields. */
export function useJob<Result>(): Job<Result> {
  const [status, setStatus] = useState<Status<Result>>({});
  const running = useRef<Worker>(undefined);
  const kept = useRef<Worker>(undefined);
  const stop = useCallback((): void => {
    running.current?.terminate();
    running.current = undefined;
  }, []);

  const start = useCallback<Job<Result>["start"]>(
    (work, { keepsWorker, onDone } = {}) => {
      stop();
      const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      running.current = worker;
      const report = (next: Status<Result>): void => {
        if (running.current === worker) setStatus(({ result }) => ({ result, ...next }));
      };
      const fail = (problem: string): void => {
        report({ problem });
        if (running.current === worker) stop();
      };
      const succeed = (result: Result): void => {
        if (running.current !== worker) return;
        report({ result });
        running.current = undefined;
        kept.current?.terminate();
        if (keepsWorker) kept.current = worker;
        else worker.terminate();
        onDone?.(result);
      };
      worker.addEventListener("error", () => fail(NO_WORKER));
      report({ isRunning: true });
      const onProgress = proxy((progress: Progress) => report({ isRunning: true, progress }));
      work(wrap<Tasks>(worker), onProgress).then(succeed, (error: Error) => fail(error.message));
    },
    [stop],
  );
  const cancel = useCallback((): void => {
    stop();
    setStatus(({ result }) => ({ result, wasCancelled: true }));
  }, [stop]);
  const reset = useCallback((): void => {
    stop();
    kept.current?.terminate();
    setStatus({});
  }, [stop]);
  useEffect(() => reset, [reset]);
  return { ...status, start, cancel, reset };
}
