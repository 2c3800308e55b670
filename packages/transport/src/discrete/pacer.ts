import { checkpoint } from "@fair/core/internal";

const MILLISECONDS_BETWEEN_PAUSES = 30;

/** A checkpoint that is cheap enough for an inner loop, because it gives way only now and then. */
export function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let last = performance.now();
  return async (): Promise<void> => {
    signal?.throwIfAborted();
    if (!signal || performance.now() - last < MILLISECONDS_BETWEEN_PAUSES) return;
    await checkpoint(signal);
    last = performance.now();
  };
}
