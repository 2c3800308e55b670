import { type ErrorCode, FairError } from "@fair/core";

const DENIED = ["permission-denied", "permission is denied"] as const;
const FULL = ["disk-full", "the disk is full. Free some space, or write elsewhere"] as const;
const CLOSED = ["closed-pipe", "the program that was reading it has closed the pipe"] as const;

const CAUSES = new Map<string, readonly [code: ErrorCode, cause: string]>([
  ["EACCES", DENIED],
  ["EPERM", DENIED],
  ["EROFS", ["permission-denied", "the file system is read-only"]],
  ["ENOSPC", FULL],
  ["EDQUOT", FULL],
  ["EFBIG", ["disk-full", "it would pass the limit on the size of a file"]],
  ["EPIPE", CLOSED],
  ["ECONNRESET", CLOSED],
  ["ERR_STREAM_DESTROYED", CLOSED],
  ["EISDIR", ["not-a-file", "it is a folder. Name a file"]],
  ["ELOOP", ["invalid-path", "its symbolic links form a loop"]],
  ["ENAMETOOLONG", ["invalid-path", "the name is too long"]],
  ["ERR_INVALID_ARG_VALUE", ["invalid-path", "the name is not a valid path"]],
  ["Z_BUF_ERROR", ["corrupt-file", "its gzip data is cut short"]],
  ["Z_DATA_ERROR", ["corrupt-file", "its gzip data is damaged"]],
]);

const ABSENT = {
  read: ["file-not-found", "there is no such file"],
  write: ["folder-not-found", "its folder does not exist. Create the folder first"],
} as const;

/** A system error in the user's terms. Any other error comes back as it is. */
export function fileError(error: unknown, action: "read" | "write", name: string | undefined): unknown {
  const { code = "" } = (error ?? {}) as NodeJS.ErrnoException;
  const known = code === "ENOENT" || code === "ENOTDIR" ? ABSENT[action] : CAUSES.get(code);
  if (!known) return error;
  const what = name === undefined ? `the ${action === "read" ? "input" : "output"}` : JSON.stringify(name);
  return new FairError(known[0], `Cannot ${action} ${what}: ${known[1]}.`, { cause: error });
}

/** Settles as the promise does, or as soon as the signal aborts: a pipe may never answer. */
export function untilAborted<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
