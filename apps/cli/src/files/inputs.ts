import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { type ErrorCode, FairError } from "@fair/core";

const MOST_TEXT_BYTES = 64 * 2 ** 20;

/** The system's words for a failure, such as "permission denied". */
export function describeFileError(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/**
 * A whole file, which may also be a pipe, or only its start if `isWorthReading` turns that down. `what` names it in
 * messages.
 */
export async function readBytes(
  path: string,
  what: string,
  most: number,
  isWorthReading?: (start: Uint8Array) => boolean,
): Promise<Uint8Array> {
  const refuse = (code: ErrorCode, cause: string): FairError =>
    new FairError(code, `Cannot read the ${what} ${JSON.stringify(path)}: ${cause}.`);
  const parts: Buffer[] = [];
  try {
    // One byte past the limit is enough to tell.
    for await (const part of createReadStream(path, { end: most, highWaterMark: 2 ** 20 })) {
      parts.push(part);
      if (isWorthReading?.(parts[0]) === false) break;
    }
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw refuse(isAbsent ? "file-not-found" : "unreadable-file", describeFileError(error));
  }
  if (parts.reduce((size, part) => size + part.length, 0) <= most) return Buffer.concat(parts);
  throw refuse("too-large", `it is larger than ${Math.floor(most / 2 ** 20)} MiB`);
}

export async function readText(path: string, what: string): Promise<string> {
  const bytes = await readBytes(path, what, MOST_TEXT_BYTES);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new FairError("wrong-encoding", `The ${what} ${JSON.stringify(path)} is not UTF-8 text. Save it as UTF-8.`);
  }
}
