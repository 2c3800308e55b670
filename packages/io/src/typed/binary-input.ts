import { FairError, isFairError } from "@fair/core";
import { firstWhere } from "@fair/core/internal";
import { type Input, joinBytes, peekStart, type Seekable } from "../bytes.js";
import { checkHeldBytes } from "../limits.js";

/** Rows decoded at a time, however large the file's own batches are. */
export const PIECE_ROWS: number = 8192;

const HELD = "Parquet or Arrow from a pipe or gzip";

function checkEnding(tail: Uint8Array, magic: string): void {
  if (!String.fromCharCode(...tail).endsWith(magic)) throw new Error("it ends too soon");
}

/** Passes over the bytes without keeping them, so that what is cut short or too large is refused in constant memory. */
async function checkInPassing(bytes: AsyncIterable<Uint8Array>, magic: string): Promise<void> {
  let [length, tail] = [0, new Uint8Array()];
  for await (const part of bytes) {
    length += part.length;
    checkHeldBytes(length, HELD);
    tail = joinBytes([tail, part.subarray(-magic.length)]).slice(-magic.length);
  }
  checkEnding(tail, magic);
}

/** The parts are never joined, which would take twice the memory. */
async function hold(bytes: AsyncIterable<Uint8Array>, checkLength: (length: number) => void): Promise<Seekable> {
  const parts: { start: number; bytes: Uint8Array }[] = [];
  let byteLength = 0;
  for await (const part of bytes) {
    parts.push({ start: byteLength, bytes: part });
    byteLength += part.length;
    checkLength(byteLength);
  }
  const slice = (from: number, to: number = byteLength): ArrayBuffer => {
    const [first, end] = [from + 1, to].map((at) => firstWhere(0, parts.length, (index) => parts[index].start >= at));
    const cut = parts.slice(Math.max(0, first - 1), end);
    return joinBytes(cut.map(({ start, bytes }) => bytes.subarray(Math.max(0, from - start), to - start))).buffer;
  };
  return { byteLength, slice };
}

/**
 * A format whose index is at its end has to be held in memory when it comes through a pipe. `magic` is what the format
 * starts and ends with, if anything.
 */
export async function seekableOf(
  { bytes, seekable, again }: Input,
  magic: string = "",
  checkLength: (length: number) => void = (length) => checkHeldBytes(length, HELD),
): Promise<Seekable> {
  const { start, all } = await peekStart(bytes);
  if (!start.startsWith(magic)) throw new Error("it does not start as one");
  if (again && magic) await checkInPassing(again(), magic);
  const file = seekable ?? (await hold(all, checkLength));
  checkEnding(new Uint8Array(await file.slice(Math.max(0, file.byteLength - magic.length))), magic);
  return file;
}

/** A library's complaint about the bytes, in the user's terms. Our own errors and the system's pass through. */
export function corruptFileError(error: unknown, format: string): unknown {
  if (isFairError(error) || "errno" in Object(error)) return error;
  const message = `The data is not a complete, valid ${format} file (${(error as Error)?.message}). Copy or write it again, or set format (--input-format) if it is something else.`;
  return new FairError("corrupt-file", message, { cause: error });
}
