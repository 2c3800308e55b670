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
  /** The most threads to use. Default: the machine's cores, up to 8, in Node; 1 in browsers. Small jobs use one. */
  readonly threads?: number;
  /** Called as work finishes. */
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Lets timers and messages run, so that an abort or a repaint is not starved by work on this thread. */
export async function checkpoint(signal: AbortSignal | undefined): Promise<void> {
  if (!signal) return;
  await new Promise((resolve) => setTimeout(resolve));
  signal.throwIfAborted();
}
