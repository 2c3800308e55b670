import { FairError, type Table, type TableColumn, type Warning } from "@fair/core";
import { decodeText, type Input, peekStart } from "./bytes.js";
import { readCsv } from "./csv/read.js";
import { type Format, formatOf, formatOfStart } from "./format.js";
import { readJson } from "./json/read.js";
import { CHUNK_SIZE } from "./limits.js";
import type { ChunkOptions, Piece, ReadOptions, ReadResult, RejectedLine } from "./options.js";
import { RowQueue } from "./row-queue.js";
import { selectRows } from "./select.js";

const CHUNK_ROWS = 8192;

export interface Chunking extends ChunkOptions {
  /** Sees all rows before they are held, and may refuse them. */
  readonly onHeld?: (table: Table) => void;
}

function refuseOtherFiles(start: string, format: Format): void {
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    throw new FairError(
      "unsupported-format",
      "The data is an .xls workbook, or one with a password. Save it as .xlsx without one, or as CSV.",
    );
  }
  if (start.startsWith("\x1f\x8b")) {
    throw new FairError("unsupported-format", 'The data is gzipped. Unpack it, or read it with "@fair/io/node".');
  }
  const found = formatOfStart(start).replace("arrows", "arrow");
  if ((found === "parquet" || found === "arrow") && !format.startsWith(found)) {
    throw new FairError(
      "wrong-format",
      `The data is ${found}, not ${format}. Set format (--input-format) to "${found}".`,
    );
  }
}

async function* readPieces(input: Input, format: Format, options: ReadOptions): AsyncGenerator<Piece> {
  const text = (): AsyncIterable<string> => decodeText(input.bytes, options.encoding ?? "utf-8");
  if (format === "csv" || format === "tsv") yield* readCsv(text(), format, options);
  else if (format === "json" || format === "ndjson") yield* readJson(text(), format);
  else if (format === "parquet") yield* (await import("./parquet/read.js")).readParquet(input);
  else yield* (await import("./arrow/read.js")).readArrow(input);
}

function malformedRowError({ line, message }: RejectedLine): FairError {
  return new FairError("malformed-row", `Line ${line} cannot be read. ${message}`);
}

/** What the caller says of spellings travels with each column, for whichever role comes to need its values. */
function withSpelling(table: Table, { decimal, dateOrder }: ReadOptions): Table {
  if (!decimal && !dateOrder) return table;
  const spell = (column: TableColumn): TableColumn => ({
    ...column,
    spelling: { ...column.spelling, decimal, dateOrder },
  });
  return { ...table, columns: table.columns.map(spell) };
}

async function* checked(pieces: AsyncIterable<Piece>, options: ReadOptions): AsyncGenerator<Piece> {
  for await (const piece of pieces) {
    options.signal?.throwIfAborted();
    const [reject] = piece.rejected ?? [];
    if (reject && options.badRows !== "reject") throw malformedRowError(reject);
    yield { ...piece, table: withSpelling(piece.table, options) };
  }
}

/** Every format passes through here. Gives at least one chunk, so that the columns of a table without rows are known. */
export async function* inChunks(
  pieces: AsyncIterable<Piece>,
  format: Format,
  options: Chunking,
): AsyncGenerator<ReadResult> {
  const { chunkRows = CHUNK_ROWS, where, signal } = options;
  const chunkSize = chunkRows === Infinity ? Infinity : CHUNK_SIZE;
  const queue = new RowQueue(chunkSize);
  const warnings: Warning[] = [];
  const rejected: RejectedLine[] = [];
  let [isFirst, rejectedSize, leftOut] = [true, 0, 0];
  const take = (): ReadResult => {
    signal?.throwIfAborted();
    const chunk = {
      table: queue.take(chunkRows),
      format,
      warnings: warnings.splice(0),
      rejected: rejected.splice(0),
      leftOut,
    };
    [isFirst, rejectedSize, leftOut] = [false, 0, 0];
    return chunk;
  };
  const sound = checked(pieces, options);
  for await (const piece of where === undefined ? sound : selectRows(sound, where)) {
    for (const reject of piece.rejected ?? []) {
      rejected.push(reject);
      rejectedSize += reject.text.length;
    }
    warnings.push(...(piece.warnings ?? []));
    leftOut += piece.leftOut ?? 0;
    options.onHeld?.(piece.table);
    queue.push(piece.table);
    while (queue.canFill(chunkRows) || rejected.length >= chunkRows || rejectedSize >= chunkSize) yield take();
  }
  if (isFirst || queue.rowCount + warnings.length + rejected.length + leftOut > 0) yield take();
}

export async function* readInputChunks(input: Input, options: Chunking): AsyncGenerator<ReadResult> {
  options.signal?.throwIfAborted();
  const { start, all } = await peekStart(input.bytes);
  try {
    if (start.startsWith("PK\x03\x04")) {
      const { readWorkbook } = await import("./xlsx/read.js");
      return yield* inChunks(readWorkbook({ ...input, bytes: all }, options), "csv", options);
    }
    const format = options.format ?? formatOf(input.name ?? "") ?? formatOfStart(start);
    refuseOtherFiles(start, format);
    yield* inChunks(readPieces({ ...input, bytes: all }, format, options), format, options);
  } finally {
    await all[Symbol.asyncIterator]().return?.();
  }
}

/** The result of a reading whose chunks have no limit on their rows. */
export async function onlyChunk(chunks: AsyncIterable<ReadResult>): Promise<ReadResult> {
  const all: ReadResult[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return all[0];
}
