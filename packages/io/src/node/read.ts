import { type FileHandle, open } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createGunzip } from "node:zlib";
import { checkOptions } from "@fair/core/internal";
import { type Input, peekStart, type Seekable } from "../bytes.js";
import { type ChunkOptions, chunkRules, type ReadOptions, type ReadResult, readRules } from "../options.js";
import { onlyChunk, readInputChunks } from "../read.js";
import { type Source, toInput } from "../source.js";
import { fileError, untilAborted } from "./file-errors.js";

/** A path, a file URL, a stream such as `process.stdin`, or bytes. */
export type FileSource = URL | Source;

function seekableFile(file: FileHandle, byteLength: number): Seekable {
  const slice = async (start: number, end: number = byteLength): Promise<ArrayBuffer> => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, byteLength) - start));
    const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
    return bytesRead === bytes.length ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
  };
  return { byteLength, slice };
}

async function* fileBlocks(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (;;) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(65_536));
    if (bytesRead === 0) return;
    yield buffer.subarray(0, bytesRead);
  }
}

async function fileInput(file: FileHandle, name: string): Promise<Input> {
  const stats = await file.stat();
  return { name, bytes: fileBlocks(file), seekable: stats.isFile() ? seekableFile(file, stats.size) : undefined };
}

async function unzipped(input: Input): Promise<Input> {
  const { start, all } = await peekStart(input.bytes);
  if (!start.startsWith("\x1f\x8b")) return { ...input, bytes: all };
  // An error reaches the reader through the last stream.
  const bytes = pipeline(Readable.from(all, { objectMode: false }), createGunzip({ chunkSize: 65_536 }), () => {});
  return { name: input.name, bytes };
}

async function* readFileChunks(source: FileSource, options: ChunkOptions): AsyncGenerator<ReadResult> {
  const { signal } = options;
  const path = typeof source === "string" ? source : (source as URL)?.href && fileURLToPath(source as URL);
  let file: FileHandle | undefined;
  let chunks: AsyncGenerator<ReadResult> | undefined;
  try {
    signal?.throwIfAborted();
    if (path !== undefined) file = await untilAborted(open(path), signal);
    const input = file ? await fileInput(file, path) : toInput(source as Source);
    chunks = readInputChunks(await untilAborted(unzipped(input), signal), options);
    for (;;) {
      const next = await untilAborted(chunks.next(), signal);
      if (next.done) return;
      yield next.value;
    }
  } catch (error) {
    throw fileError(error, "read", path);
  } finally {
    // After an abort a read may still be waiting on a pipe, and closing would wait with it.
    const closed = Promise.allSettled([chunks?.return(undefined), file?.close()]);
    if (!signal?.aborted) await closed;
    else (source as Partial<Readable>).destroy?.();
  }
}

/** Reads a table in chunks, no faster than they are asked for. There is always at least one, perhaps without rows. */
export async function* readChunks(source: FileSource, options: ChunkOptions = {}): AsyncGenerator<ReadResult> {
  checkOptions("readChunks", options, chunkRules);
  yield* readFileChunks(source, options);
}

/** Reads a whole table from a file or a stream, gzipped or not. A string is a path. */
export async function readTable(source: FileSource, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions("readTable", options, readRules);
  return onlyChunk(readFileChunks(source, { ...options, chunkRows: Infinity }));
}
