import type { ColumnMetaData, Compressors, DecodedArray, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import {
  decompressBrotli,
  decompressGzip,
  decompressLz4,
  decompressLz4Raw,
  decompressZstd,
} from "hyparquet-compressors";
import type { Seekable } from "../bytes.js";

/** Above any page header, whose statistics writers cut short. */
const HEADER_BYTES = 65_536;

/** Snappy is built into the reader. */
export const CODECS: Compressors = {
  GZIP: decompressGzip,
  BROTLI: decompressBrotli,
  ZSTD: (bytes) => decompressZstd(bytes),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
};

/** With annotations removed, only INT96 is converted. The default would round it to a Date. */
export const PARSERS: typeof DEFAULT_PARSERS = {
  ...DEFAULT_PARSERS,
  timestampFromNanoseconds: (nanoseconds) => nanoseconds,
};

/** Part of one column's stored values, and the dictionary they came from. */
export interface Page {
  readonly values: ArrayLike<unknown>;
  readonly dictionary?: ArrayLike<unknown>;
}

/** A flat column of a row group, a page at a time: one row group often holds a whole file. */
export async function* readPages(
  file: Seekable,
  chunk: ColumnMetaData,
  schemaPath: SchemaTree[],
  isText: boolean,
): AsyncGenerator<Page> {
  const { type, codec, path_in_schema: pathInSchema } = chunk;
  const { element } = schemaPath[1];
  const decoder = {
    type,
    codec,
    pathInSchema,
    element,
    schemaPath,
    parsers: PARSERS,
    compressors: CODECS,
    utf8: false,
  };
  const viewOf = async (start: number, length: number): Promise<{ view: DataView; offset: number }> => ({
    view: new DataView(await file.slice(start, Math.min(end, start + length))),
    offset: 0,
  });
  const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let offset = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const end = offset + Number(chunk.total_compressed_size);
  let dictionary: DecodedArray | undefined;
  while (offset < end) {
    const start = await viewOf(offset, HEADER_BYTES);
    const header = parquetHeader(start);
    if (!(header.compressed_page_size >= 0)) throw new Error("a page has no size");
    const body = await viewOf(offset + start.offset, header.compressed_page_size);
    offset += start.offset + header.compressed_page_size;
    const { data = [] } = readPage(body, header, decoder, dictionary, 0);
    if (header.type !== "DICTIONARY_PAGE") yield { values: data, dictionary };
    // Text is decoded once per dictionary, not once per row.
    else dictionary = isText ? Array.from(data as Uint8Array[], (bytes) => utf8.decode(bytes)) : convert(data, decoder);
  }
}

/** Reads a page in runs of any length. */
export class PageCursor {
  readonly #pages: AsyncIterator<Page>;
  #page: Page = { values: [] };
  #at = 0;

  constructor(pages: AsyncIterator<Page>) {
    this.#pages = pages;
  }

  get dictionary(): ArrayLike<unknown> | undefined {
    return this.#page.dictionary;
  }

  /** How many values are at hand, which is at least one. */
  async ready(): Promise<number> {
    while (this.#at === this.#page.values.length) {
      const next = await this.#pages.next();
      if (next.done) throw new Error("a column has too few rows");
      [this.#page, this.#at] = [next.value, 0];
    }
    return this.#page.values.length - this.#at;
  }

  take(count: number, decode: (value: never) => unknown): unknown[] {
    const cells = new Array<unknown>(count);
    for (let row = 0; row < count; row++) cells[row] = decode(this.#page.values[this.#at++] as never);
    return cells;
  }
}
