import type { Port, ThreadConstructor } from "./thread.js";

export const Worker: ThreadConstructor = globalThis.Worker as unknown as ThreadConstructor;

export function parentThread(): Port {
  return globalThis as unknown as Port;
}

/** A page's policy may forbid workers, so browsers use them only when asked. */
export function defaultThreads(): number {
  return 1;
}
