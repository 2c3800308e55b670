import type { FileHandle } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { blocksOf, type Input, peekStart, type Seekable } from "../bytes.js";

const BLOCK_BYTES = 65_536;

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
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(BLOCK_BYTES));
    if (bytesRead === 0) return;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function fileInput(file: FileHandle, name: string): Promise<Input> {
  const stats = await file.stat();
  return { name, bytes: fileBlocks(file), seekable: stats.isFile() ? seekableFile(file, stats.size) : undefined };
}

function gunzip(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // An error reaches the reader through the last stream.
  return pipeline(Readable.from(bytes, { objectMode: false }), createGunzip({ chunkSize: BLOCK_BYTES }), () => {});
}

export async function unzipped(input: Input): Promise<Input> {
  const { name, seekable } = input;
  const { start, all } = await peekStart(input.bytes);
  if (!start.startsWith("\x1f\x8b")) return { ...input, bytes: all };
  return { name, bytes: gunzip(all), again: seekable && (() => gunzip(blocksOf(seekable, 0, seekable.byteLength))) };
}
