import { FairError, type Table, type TableColumn, type Warning } from "@fair/core";
import { getColumn, withNoValues } from "@fair/core/internal";
import { decodeText, type Input, peekStart } from "./bytes.js";
import { readCsv } from "./csv/read.js";
import { type Format, formatOf, formatOfStart } from "./format.js";
import { readJson } from "./json/read.js";
import { CHUNK_SIZE } from "./limits.js";
import type { ChunkOptions, Piece, ReadOptions, ReadResult, RejectedLine } from "./options.js";
import { RowQueue } from "./row-queue.js";
import { selectRows } from "./select.js";

const CHUNK_ROWS = 8192;
const ZIP = "PK\x03\x04";

export interface Chunking extends ChunkOptions {
  /** Sees all rows before they are held, and may refuse them. */
  readonly onHeld?: (table: Table) => void;
}

/** Enough to reach the numbers behind a header that is all text, as in SPSS, and the name of a tar archive. */
const SIGNATURE_BYTES = 512;
/** A header such as "BMI,age" starts as a picture does, so a signature counts only in bytes that are no table's text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are bytes
const NO_TABLE_TEXT = /^(?!\xff\xfe|\xfe\xff)(%PDF-|\{\\rtf|\s*<[?!a-z]|HEADER RECORD|.*[\0-\x08\x0e-\x1f])/is;

async function refuseOtherFiles(start: string): Promise<void> {
  if (!NO_TABLE_TEXT.test(start)) return;
  const { otherFormatError } = await import("./other-formats.js");
  const error = await otherFormatError(Uint8Array.from(start, (character) => character.charCodeAt(0)));
  if (error) throw error;
}

function checkFormat(start: string, format: Format): void {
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
function withSpelling(read: Table, { decimal, dateOrder, na }: ReadOptions): Table {
  const table = na ? withNoValues(read, na) : read;
  if (!decimal && !dateOrder) return table;
  const spell = (column: TableColumn): TableColumn => ({
    ...column,
    spelling: { ...column.spelling, decimal, dateOrder },
  });
  return { ...table, columns: table.columns.map(spell) };
}

async function* checked(pieces: AsyncIterable<Piece>, format: Format, options: ReadOptions): AsyncGenerator<Piece> {
  for await (const piece of pieces) {
    options.signal?.throwIfAborted();
    const [reject] = piece.rejected ?? [];
    if (reject && options.badRows !== "reject") throw malformedRowError(reject);
    // Rows of JSON may all lack a key.
    const named = format.includes("json") || piece.table.columns.length === 0 ? [] : Object.keys(options.na ?? {});
    for (const name of named) if (name !== "*") getColumn(piece.table, name, "named in na");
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
  const sound = checked(pieces, format, options);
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
    if (start.startsWith(ZIP)) {
      const { readWorkbook } = await import("./xlsx/read.js");
      return yield* inChunks(readWorkbook({ ...input, bytes: all }, options), "csv", options);
    }
    const format = options.format ?? formatOf(input.name ?? "") ?? formatOfStart(start);
    checkFormat(start, format);
    const isText = !/^(parquet|arrow)/.test(formatOfStart(start));
    const head = isText ? await peekStart(all, SIGNATURE_BYTES) : { start: "", all };
    // Text in UTF-16 is half NUL bytes.
    if (!/^utf-?16/i.test(options.encoding ?? "")) await refuseOtherFiles(head.start);
    yield* inChunks(readPieces({ ...input, bytes: head.all }, format, options), format, options);
  } finally {
    await all[Symbol.asyncIterator]().return?.();
  }
}

export async function readSheetNames(input: Input): Promise<string[]> {
  const { start, all } = await peekStart(input.bytes);
  try {
    return start.startsWith(ZIP) ? await (await import("./xlsx/read.js")).listSheets({ ...input, bytes: all }) : [];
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
