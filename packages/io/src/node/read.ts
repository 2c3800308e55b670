import { type FileHandle, open, stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { checkOptions } from "@fair/core/internal";
import { type ChunkOptions, chunkRules, type ReadOptions, type ReadResult, readRules } from "../options.js";
import { type Chunking, inChunks, onlyChunk, readInputChunks } from "../read.js";
import { type Source, toInput } from "../source.js";
import { fileError, untilAborted } from "./file-errors.js";
import { heapGuard } from "./heap-limit.js";
import { fileInput, unzipped } from "./read-file.js";

/** The path or URL of a file or of a folder of Parquet parts, a stream such as `process.stdin`, or bytes. */
export type FileSource = URL | Source;

async function* readFileChunks(source: FileSource, options: Chunking): AsyncGenerator<ReadResult> {
  const { signal } = options;
  const path = typeof source === "string" ? source : (source as URL)?.href && fileURLToPath(source as URL);
  let file: FileHandle | undefined;
  let chunks: AsyncGenerator<ReadResult> | undefined;
  try {
    signal?.throwIfAborted();
    if (path !== undefined && (await stat(path)).isDirectory()) {
      chunks = inChunks((await import("./read-folder.js")).readFolder(path), "parquet", options);
    } else {
      if (path !== undefined) file = await untilAborted(open(path), signal);
      const input = file ? await fileInput(file, path) : toInput(source as Source);
      chunks = readInputChunks(await untilAborted(unzipped(input), signal), options);
    }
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
  return onlyChunk(readFileChunks(source, { ...options, chunkRows: Infinity, onHeld: heapGuard() }));
}
