import { toTable, type Warning } from "@fair/core";
import { quote, type StoredField, storedColumn } from "@fair/core/internal";
import { type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema, type RowGroup } from "hyparquet";
import type { Input, Seekable } from "../bytes.js";
import { checkColumnCount } from "../limits.js";
import type { Piece } from "../options.js";
import { corruptFileError, PIECE_ROWS, seekableOf } from "../typed/binary-input.js";
import { isText } from "../typed/fit.js";
import { PANDAS_KEY, pandasRestorer } from "../typed/pandas.js";
import { ARROW_SCHEMA_KEY, withoutAnnotation } from "./annotations.js";
import { CODECS, PARSERS, type Page, PageCursor, readPages } from "./pages.js";
import { type Decoder, fieldDecoder } from "./read-types.js";

/** Only a dictionary of text keeps its order in a Parquet file. Any other is stored as its values. */
function refine({ stored, decode }: Decoder, arrow: StoredField | undefined): Decoder {
  if (arrow?.name !== stored.name) return { stored, decode };
  const { dictionary } = arrow.type;
  return { stored: dictionary && !isText(dictionary) ? { ...arrow, type: dictionary } : arrow, decode };
}

function metadataValue({ key_value_metadata }: FileMetaData, wanted: string): string | undefined {
  return key_value_metadata?.find(({ key }) => key === wanted)?.value;
}

async function columnDecoders(metadata: FileMetaData): Promise<Decoder[]> {
  const { children } = parquetSchema(metadata);
  checkColumnCount(children.length);
  const encoded = metadataValue(metadata, ARROW_SCHEMA_KEY);
  const fields = encoded ? (await import("./arrow-schema.js")).decodeArrowSchema(encoded) : [];
  return children.map((node, index) => refine(fieldDecoder(node), fields[index]));
}

async function* readNested(
  file: Seekable,
  metadata: FileMetaData,
  group: RowGroup,
  column: string,
): AsyncGenerator<Page> {
  const alone = { ...metadata, row_groups: [group], num_rows: group.num_rows };
  const scan = await parquetScan({
    file,
    metadata: alone,
    columns: [column],
    compressors: CODECS,
    parsers: PARSERS,
    utf8: false,
  });
  yield { values: await scan.readColumn({ column, rowStart: 0, rowEnd: Number(group.num_rows) }) };
}

function openColumns(
  file: Seekable,
  metadata: FileMetaData,
  group: RowGroup,
  decoders: readonly Decoder[],
): PageCursor[] {
  const root = parquetSchema(metadata);
  const chunks = new Map(group.columns.map(({ meta_data }) => [meta_data?.path_in_schema[0], meta_data]));
  return root.children.map((node, index) => {
    const { name, repetition_type } = node.element;
    const chunk = chunks.get(name);
    if (!chunk) throw new Error("a column is absent or encrypted");
    if (node.children.length > 0 || repetition_type === "REPEATED")
      return new PageCursor(readNested(file, metadata, group, name));
    const { type } = decoders[index].stored;
    return new PageCursor(readPages(file, chunk, [root, node], isText(type.dictionary ?? type)));
  });
}

/** The order of levels is that of the dictionary pages. Without them it is not in the file. */
function withLevels(field: StoredField, dictionary: ArrayLike<unknown> | undefined, warnings: Warning[]): StoredField {
  const { name, type } = field;
  const levels = [...new Set([...((type.isOrdered && field.levels) || []), ...Array.from(dictionary ?? [])])];
  if (dictionary || !type.isOrdered || levels.length > 0) return { ...field, levels };
  const message = `The column ${quote(name)} is ordered, but was written without a dictionary, so the file does not hold the order. State its levels (--levels), or write it with use_dictionary.`;
  warnings.push({ code: "lost-order", message, column: name });
  return { ...field, type: { ...type, isOrdered: false }, levels };
}

async function* readGroups(file: Seekable): AsyncGenerator<Piece> {
  const annotated = await parquetMetadataAsync(file, { geoparquet: false });
  const decoders = await columnDecoders(annotated);
  const metadata = { ...annotated, schema: annotated.schema.map(withoutAnnotation) };
  const fields = decoders.map(({ stored }) => stored);
  const withPandas = pandasRestorer(metadataValue(metadata, PANDAS_KEY), Number(metadata.num_rows));
  yield { table: withPandas(toTable({ columns: fields.map((field) => storedColumn(field, [])), rowCount: 0 })) };
  for (const group of metadata.row_groups) {
    const cursors = openColumns(file, metadata, group, decoders);
    for (let row = 0, rowCount = 0; row < group.num_rows; row += rowCount) {
      // A piece ends where a page does, so that large cells make small pieces.
      rowCount = Math.min(PIECE_ROWS, Number(group.num_rows) - row);
      for (const cursor of cursors) rowCount = Math.min(rowCount, await cursor.ready());
      const warnings: Warning[] = [];
      const columns = cursors.map((cursor, index) => {
        if (row === 0 && fields[index].type.dictionary)
          fields[index] = withLevels(fields[index], cursor.dictionary, warnings);
        return storedColumn(fields[index], cursor.take(rowCount, decoders[index].decode));
      });
      yield { table: withPandas({ columns, rowCount }), warnings };
    }
  }
}

export async function* readParquet(input: Input): AsyncGenerator<Piece> {
  try {
    yield* readGroups(await seekableOf(input, "PAR1"));
  } catch (error) {
    throw corruptFileError(error, "Parquet");
  }
}
