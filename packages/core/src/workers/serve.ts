import { isDismissed, parentThread } from "#threads";
import { type ErrorDetails, FairError, isFairError } from "../errors.js";
import { DISMISSAL } from "./thread.js";

/** The functions that a worker offers, each taking and returning cloneable data. */
export type Tasks = Record<string, (input: never) => unknown>;

export interface Request {
  readonly task: string;
  readonly input: unknown;
}

/** Cloning an error drops its code, so ours travel as plain data. */
export type Reply =
  | { readonly output: unknown }
  | { readonly refusal: { code: FairError["code"]; message: string; details: ErrorDetails } }
  | { readonly failure: Error };

export function unwrap(reply: Reply): unknown {
  if ("output" in reply) return reply.output;
  if ("failure" in reply) throw reply.failure;
  throw new FairError(reply.refusal.code, reply.refusal.message, reply.refusal.details);
}

function errorReply(error: unknown): Reply {
  if (isFairError(error)) return { refusal: { code: error.code, message: error.message, details: error.details } };
  // Node clones a DOMException to an empty object.
  return { failure: error instanceof Error && !(error instanceof DOMException) ? error : new Error(String(error)) };
}

/** Answers a pool's requests. Call it once, at the top level of a worker's module. */
export function serveTasks(tasks: Tasks): void {
  const port = parentThread();
  port.onmessage = async ({ data }): Promise<void> => {
    if (data === DISMISSAL) return port.close?.();
    if (isDismissed()) return;
    const { task, input } = data as Request;
    try {
      port.postMessage({ output: await tasks[task](input as never) });
    } catch (error) {
      port.postMessage(errorReply(error));
    }
  };
  // Tells the pool that this worker has loaded.
  port.postMessage({ output: undefined });
}
