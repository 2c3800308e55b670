import { toTable } from "@fair/core";
import * as arrow from "apache-arrow";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { type Input, peekStart, type Seekable } from "../bytes.js";
import { checkColumnCount } from "../limits.js";
import type { Piece } from "../options.js";
import { corruptFileError, PIECE_ROWS, seekableOf } from "../typed/binary-input.js";

const END_OF_STREAM = "255,255,255,255,0,0,0,0";

/** Feather files are compressed by default. The library keeps codecs in a registry, where any already there stay. */
function registerCodecs(): void {
  const { compressionRegistry: registry, CompressionType } = arrow;
  const add = (type: arrow.CompressionType, decode: (bytes: Uint8Array) => Uint8Array): void => {
    if (!registry.get(type)?.decode) registry.set(type, { ...registry.get(type), decode });
  };
  add(CompressionType.LZ4_FRAME, (bytes) => lz4.decompress(bytes));
  // The copy aligns the bytes for any typed array.
  add(CompressionType.ZSTD, (bytes) => decompressZstd(bytes).slice());
}

/** The library reads at offsets only from something shaped like Node's FileHandle. */
function asFileHandle(file: Seekable): object {
  const read = async (buffer: Uint8Array, offset: number, length: number, position: number): Promise<object> => {
    const bytes = new Uint8Array(await file.slice(position, position + length));
    if (bytes.length < length) throw new Error("it ends too soon");
    buffer.set(bytes, offset);
    return { buffer, bytesRead: length };
  };
  return { fd: 0, read, stat: async () => ({ size: file.byteLength }), close: async () => {} };
}

async function* readBatches(reader: arrow.RecordBatchReader): AsyncGenerator<Piece> {
  if (!reader.schema) throw new Error("it has no schema");
  checkColumnCount(reader.schema.fields.length);
  let empty: arrow.Table | undefined = new arrow.Table(reader.schema);
  for await (const batch of reader) {
    for (let row = 0; row === 0 || row < batch.numRows; row += PIECE_ROWS) {
      yield {
        table: toTable(
          batch.numRows > PIECE_ROWS ? batch.slice(row, Math.min(batch.numRows, row + PIECE_ROWS)) : batch,
        ),
      };
    }
    empty = undefined;
  }
  if (empty) yield { table: toTable(empty) };
}

async function* readFile(file: Seekable): AsyncGenerator<Piece> {
  const ending = new TextDecoder().decode(await file.slice(file.byteLength - "ARROW1".length));
  if (ending !== "ARROW1") throw new Error("it ends too soon");
  const reader = await arrow.RecordBatchReader.from(asFileHandle(file) as Promise<Uint8Array>);
  yield* readBatches(await reader.open());
}

async function* readStreams(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Piece> {
  let ending: number[] = [];
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const part of bytes) {
      ending = [...ending, ...part.subarray(-8)].slice(-8);
      if (part.length > 0) yield part;
    }
  }
  let last: Piece | undefined;
  for await (const reader of arrow.RecordBatchReader.readAll(watched())) {
    for await (last of readBatches(reader)) yield last;
  }
  if (!last) throw new Error("it has no schema");
  if (ending.join() === END_OF_STREAM) return;
  const message = "The Arrow stream has no end marker, so it may have been cut short. Check the number of rows.";
  const table = { columns: last.table.columns.map((column) => ({ ...column, cells: [] })), rowCount: 0 };
  yield { table, warnings: [{ code: "unfinished-stream", message }] };
}

export async function* readArrow(input: Input): AsyncGenerator<Piece> {
  registerCodecs();
  try {
    const { start, all } = await peekStart(input.bytes);
    if (start.startsWith("ARROW1")) yield* readFile(await seekableOf({ ...input, bytes: all }));
    else if (start.startsWith("\xff\xff\xff\xff")) yield* readStreams(all);
    else throw new Error("it does not start as one");
  } catch (error) {
    throw corruptFileError(error, "Arrow");
  }
}
