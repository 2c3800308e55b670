import { isDismissed, nextTurn } from "#threads";

/** How far a long call has come. */
export interface Progress {
  /** What is being done, in words for a person. */
  readonly stage: string;
  /** Units of work finished. */
  readonly done: number;
  /** Units of work in all. */
  readonly total: number;
}

/** Options that every long call takes. None of them changes the result. */
export interface RunOptions {
  /** The most threads to use. Default: the cores that the process may use, up to 8, in Node; 1 in browsers. Small jobs use one. */
  readonly threads?: number;
  /** Called as work finishes. */
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A quarter of the 100 ms that a service may be kept waiting, which leaves the rest for the step under way. */
const MILLISECONDS_BETWEEN_PAUSES = 25;

/** Shared by all calls on this thread, since they share its event loop. */
let lastPause = 0;
let pause: Promise<void> | undefined;

function resume(): void {
  lastPause = performance.now();
  pause = undefined;
}

/**
 * Lets timers, requests and an abort have their turn, if they have waited long enough. Otherwise it costs next to
 * nothing, so a long loop calls it at every step. On a worker it also ends the task of a closed pool.
 */
export async function checkpoint(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - lastPause >= MILLISECONDS_BETWEEN_PAUSES) {
    pause ??= nextTurn().then(resume);
    await pause;
  }
  signal?.throwIfAborted();
  if (isDismissed()) throw new Error("The worker was dismissed.");
}
