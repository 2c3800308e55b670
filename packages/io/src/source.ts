import { FairError } from "@fair/core";
import { checkOptions, quote } from "@fair/core/internal";
import type { Input } from "./bytes.js";
import { type ChunkOptions, chunkRules, type ReadOptions, type ReadResult, readRules } from "./options.js";
import { onlyChunk, readInputChunks, readSheetNames } from "./read.js";

/** The contents of a file: its text, its bytes, a `Blob` or `File`, or a stream of bytes or text. */
export type Source =
  string | Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** Not every browser can iterate over a stream. */
async function* streamParts(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

async function* asBytes(
  parts: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
): AsyncGenerator<Uint8Array> {
  for await (const part of parts) yield typeof part === "string" ? new TextEncoder().encode(part) : part;
}

export function toInput(source: Source): Input {
  if (typeof source === "string" || ArrayBuffer.isView(source)) return { bytes: asBytes([source]) };
  if (typeof source === "object" && source !== null) {
    if ("byteLength" in source) return toInput(new Uint8Array(source));
    if ("getReader" in source) return { bytes: asBytes(streamParts(source)) };
    if (Symbol.asyncIterator in source) return { bytes: asBytes(source) };
    if ("stream" in source) {
      const slice = (start: number, end?: number): Promise<ArrayBuffer> => source.slice(start, end).arrayBuffer();
      const seekable = { byteLength: source.size, slice };
      return { name: (source as File).name, bytes: streamParts(source.stream()), seekable };
    }
  }
  throw new FairError("invalid-data", `Cannot read ${quote(source)}. Pass text, bytes, a Blob or a stream.`);
}

/** A string is text already, so no encoding applies to it. */
function forSource<Options extends ReadOptions>(source: Source, options: Options): Options {
  return typeof source === "string" ? { ...options, encoding: undefined } : options;
}

/** Reads a whole table. A string is the text itself; to read a path, use "@fair/io/node". */
export async function readTable(source: Source, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions("readTable", options, readRules);
  return onlyChunk(readInputChunks(toInput(source), { ...forSource(source, options), chunkRows: Infinity }));
}

/** Reads a table in chunks, no faster than they are asked for. There is always at least one, perhaps without rows. */
export async function* readChunks(source: Source, options: ChunkOptions = {}): AsyncGenerator<ReadResult> {
  checkOptions("readChunks", options, chunkRules);
  yield* readInputChunks(toInput(source), forSource(source, options));
}

/** The names of a workbook's sheets, in order, to offer as `sheet`. Any other file has none. */
export async function sheetNames(source: Source): Promise<string[]> {
  return readSheetNames(toInput(source));
}
