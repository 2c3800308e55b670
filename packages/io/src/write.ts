import { type ArrowTable, type Data, FairError, toTable, type Warning } from "@fair/core";
import { checkOptions, quote } from "@fair/core/internal";
import { joinBytes } from "./bytes.js";
import { csvEncoder } from "./csv/write.js";
import { type Format, formatOf } from "./format.js";
import { jsonEncoder } from "./json/write.js";
import { type Encoder, type WriteOptions, writeRules } from "./options.js";

/** Where bytes go. */
export interface Sink {
  /** A file name, whose extension gives the default format. */
  readonly name?: string;
  /** Takes the next bytes. A promise that it returns is awaited before more are made. */
  write(bytes: Uint8Array): unknown;
}

/** Writes one table in chunks. The bytes do not depend on how the rows are divided. */
export interface TableWriter {
  /** Adds rows. Await each call before the next. */
  write(chunk: Data): Promise<void>;
  /** Finishes the table, and tells of escaped formulas and of any column whose type had to change. The sink stays open. */
  close(): Promise<readonly Warning[]>;
}

async function createEncoder(format: Format, options: WriteOptions): Promise<Encoder> {
  if (format === "csv" || format === "tsv") return csvEncoder(format === "csv" ? "," : "\t", options);
  if (format === "json" || format === "ndjson") return jsonEncoder(format);
  if (format === "parquet") return (await import("./parquet/write.js")).parquetEncoder(options);
  return (await import("./arrow/write.js")).arrowEncoder(format, options);
}

function startWriter(sink: Sink, options: WriteOptions, isWhole: boolean): TableWriter {
  if (/\.xlsx$/i.test(sink.name ?? "")) {
    throw new FairError(
      "unsupported-format",
      `Workbooks are read, but not written. Give ${quote(sink.name)} the extension .csv.`,
    );
  }
  let encoder: Encoder | undefined;
  let isReady = true;
  const send = async (encode: (encoder: Encoder) => Iterable<Uint8Array>): Promise<void> => {
    if (!isReady) throw new FairError("writer-not-ready", "The table writer is closed, has failed or is still busy.");
    isReady = false;
    options.signal?.throwIfAborted();
    encoder ??= await createEncoder(options.format ?? formatOf(sink.name ?? "") ?? "csv", options);
    for (const bytes of encode(encoder)) {
      options.signal?.throwIfAborted();
      if (bytes.length > 0) await sink.write(bytes);
    }
  };
  return {
    async write(chunk: Data): Promise<void> {
      await send((open) => open.write(toTable(chunk), isWhole));
      isReady = true;
    },
    async close(): Promise<readonly Warning[]> {
      await send((open) => open.end());
      return encoder?.warnings ?? [];
    },
  };
}

/** Starts a table that is written in chunks, in constant memory. */
export function createTableWriter(sink: Sink, options: WriteOptions = {}): TableWriter {
  checkOptions("createTableWriter", options, writeRules);
  return startWriter(sink, options, false);
}

export async function writeWhole(sink: Sink, data: Data, options: WriteOptions): Promise<readonly Warning[]> {
  const writer = startWriter(sink, options, true);
  await writer.write(data);
  return writer.close();
}

/** The bytes of a file that holds the table, and a warning for any column with escaped formulas or a changed type. */
export async function encodeTable(
  data: Data,
  options: WriteOptions = {},
): Promise<{ bytes: Uint8Array<ArrayBuffer>; warnings: readonly Warning[] }> {
  checkOptions("encodeTable", options, writeRules);
  const parts: Uint8Array[] = [];
  const warnings = await writeWhole({ write: (bytes) => parts.push(bytes) }, data, options);
  return { bytes: joinBytes(parts), warnings };
}

/**
 * The data as a table of the apache-arrow package, with the types that its columns were stored in, and a warning for any
 * column whose type had to change.
 */
export async function toArrow<Arrow extends ArrowTable = ArrowTable>(
  data: Data,
  options: Pick<WriteOptions, "types"> = {},
): Promise<{ table: Arrow; warnings: readonly Warning[] }> {
  checkOptions("toArrow", options, { types: writeRules.types });
  const { table, warnings } = (await import("./arrow/write.js")).buildArrowTable(toTable(data), options);
  return { table: table as Arrow, warnings };
}
