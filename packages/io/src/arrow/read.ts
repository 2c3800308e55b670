import { toTable } from "@fair/core";
import { quote } from "@fair/core/internal";
import * as arrow from "apache-arrow";
import { decompressZstd } from "hyparquet-compressors";
import { type Input, peekStart, type Seekable } from "../bytes.js";
import { CHUNK_SIZE, checkColumnCount, checkHeldBytes } from "../limits.js";
import type { Piece } from "../options.js";
import { corruptFileError, PIECE_ROWS, seekableOf } from "../typed/binary-input.js";
import { numberedRows, PANDAS_KEY, pandasRestorer, staleRangeError } from "../typed/pandas.js";
import { decodeLz4Frames } from "./lz4-frame.js";

/** A marker, and the length of the schema, which stays below 16 MiB for the most columns that a table may have. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are bytes
const STREAM_START = /^\xff{4}.{3}\x00/s;
const END_OF_STREAM = "255,255,255,255,0,0,0,0";

/** Feather files are compressed by default. The library keeps codecs in a registry, where any already there stay. */
function registerCodecs(): void {
  const { compressionRegistry: registry, CompressionType } = arrow;
  const add = (type: arrow.CompressionType, decode: (bytes: Uint8Array) => Uint8Array): void => {
    if (!registry.get(type)?.decode) registry.set(type, { ...registry.get(type), decode });
  };
  add(CompressionType.LZ4_FRAME, decodeLz4Frames);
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

async function* readBatches(reader: arrow.RecordBatchReader, rowCount?: number): AsyncGenerator<Piece> {
  if (!reader.schema) throw new Error("it has no schema");
  checkColumnCount(reader.schema.fields.length);
  const pandas = reader.schema.metadata.get(PANDAS_KEY);
  const withPandas = pandasRestorer(pandas, rowCount);
  const numbered = rowCount === undefined ? numberedRows(pandas) : undefined;
  let rows = 0;
  let empty: arrow.Table | undefined = new arrow.Table(reader.schema);
  for await (const batch of reader) {
    const { numRows, data } = batch;
    rows += numRows;
    const step = Math.max(1, Math.min(PIECE_ROWS, Math.ceil((CHUNK_SIZE * numRows) / (data.byteLength + 1))));
    for (let row = 0; row === 0 || row < numRows; row += step) {
      yield { table: withPandas(toTable(numRows > step ? batch.slice(row, Math.min(numRows, row + step)) : batch)) };
    }
    empty = undefined;
  }
  if (numbered !== undefined && rows !== numbered) throw staleRangeError();
  if (empty) yield { table: withPandas(toTable(empty)) };
}

async function* readFile(file: Seekable): AsyncGenerator<Piece> {
  const open = async (): Promise<arrow.RecordBatchReader> =>
    (await arrow.RecordBatchReader.from(asFileHandle(file) as Promise<Uint8Array>)).open();
  const reader = await open();
  if (numberedRows(reader.schema?.metadata.get(PANDAS_KEY)) === undefined) return yield* readBatches(reader);
  // The footer does not count the rows.
  let rowCount = 0;
  for await (const batch of reader) rowCount += batch.numRows;
  yield* readBatches(await open(), rowCount);
}

async function* readStreams(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Piece> {
  let ending: number[] = [];
  let sinceBatch = 0;
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const part of bytes) {
      ending = [...ending, ...part.subarray(-8)].slice(-8);
      sinceBatch += part.length;
      checkHeldBytes(sinceBatch, "An Arrow batch");
      if (part.length > 0) yield part;
    }
  }
  let last: Piece | undefined;
  const types = new Map<string, string>();
  for await (const reader of arrow.RecordBatchReader.readAll(watched())) {
    for (const { name, type } of reader.schema?.fields ?? []) {
      // The first stream's types are those written, and a narrower float would round later values.
      if ((types.get(name) ?? String(type)) !== String(type))
        throw new Error(`its streams give ${quote(name)} different types`);
      types.set(name, String(type));
    }
    for await (last of readBatches(reader)) {
      sinceBatch = 0;
      yield last;
    }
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
    if (start.startsWith("ARROW1")) yield* readFile(await seekableOf({ ...input, bytes: all }, "ARROW1"));
    else if (STREAM_START.test(start)) yield* readStreams(all);
    else throw new Error("it does not start as one");
  } catch (error) {
    throw corruptFileError(error, "Arrow");
  }
}
