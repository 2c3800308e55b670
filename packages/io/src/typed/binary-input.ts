import { FairError, isFairError } from "@fair/core";
import { type Input, joinBytes, type Seekable } from "../bytes.js";

/** Rows decoded at a time, however large the file's own batches are. */
export const PIECE_ROWS: number = 8192;

/** A format whose index is at its end has to be held in memory when it comes through a pipe. */
export async function seekableOf({ bytes, seekable }: Input): Promise<Seekable> {
  if (seekable) return seekable;
  const parts: Uint8Array[] = [];
  for await (const part of bytes) parts.push(part);
  return joinBytes(parts).buffer;
}

/** A library's complaint about the bytes, in the user's terms. Our own errors and the system's pass through. */
export function corruptFileError(error: unknown, format: string): unknown {
  if (isFairError(error) || "errno" in Object(error)) return error;
  const message = `The data is not a complete, valid ${format} file (${(error as Error)?.message}). Copy or write it again, or set format (--input-format) if it is something else.`;
  return new FairError("corrupt-file", message, { cause: error });
}
