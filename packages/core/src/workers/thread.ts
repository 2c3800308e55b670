/** One end of the channel between two threads. */
export interface Port {
  postMessage(message: unknown): void;
  onmessage: ((event: { data: unknown }) => void) | null;
  close?(): void;
}

/** The part of the web's `Worker` that the pool uses. */
export interface Thread extends Port {
  onerror: ((event: { message?: string }) => void) | null;
  terminate(): unknown;
  /** Has a worker stop at its next checkpoint, and exit by itself. */
  dismiss?(): void;
}

export type ThreadConstructor = new (url: URL, options: { type: "module" }) => Thread;

/** The message after which a worker closes its port. */
export const DISMISSAL = "dismissed";
