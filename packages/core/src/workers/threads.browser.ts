import type { Port, ThreadConstructor } from "./thread.js";

export const Worker: ThreadConstructor = globalThis.Worker as unknown as ThreadConstructor;

export function parentThread(): Port {
  return globalThis as unknown as Port;
}

/** Browsers terminate a worker safely, so none is asked to stop. */
export function isDismissed(): boolean {
  return false;
}

/** A page's policy may forbid workers, so browsers use them only when asked. */
export function defaultThreads(): number {
  return 1;
}

/** A message, since a timer in a hidden tab waits a second. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
