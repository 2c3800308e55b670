/** One end of the channel between two threads. */
export interface Port {
  postMessage(message: unknown): void;
  onmessage: ((event: { data: unknown }) => void) | null;
}

/** The part of the web's `Worker` that the pool uses. */
export interface Thread extends Port {
  onerror: ((event: { message?: string }) => void) | null;
  terminate(): unknown;
}

export type ThreadConstructor = new (url: URL, options: { type: "module" }) => Thread;
