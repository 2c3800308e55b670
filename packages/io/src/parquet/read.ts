import { type Table, toTable } from "@fair/core";
import { type StoredField, storedColumn } from "@fair/core/internal";
import { type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema, type RowGroup } from "hyparquet";
import type { Input, Seekable } from "../bytes.js";
import { checkColumnCount } from "../limits.js";
import type { Piece } from "../options.js";
import { corruptFileError, PIECE_ROWS, seekableOf } from "../typed/binary-input.js";
import { isText } from "../typed/fit.js";
import { ARROW_SCHEMA_KEY, withoutAnnotation } from "./annotations.js";
import { CODECS, type Page, PageCursor, readPages } from "./pages.js";
import { type Decoder, fieldDecoder } from "./read-types.js";

/** Only a dictionary of text keeps its order in a Parquet file. Any other is stored as its values. */
function refine({ stored, decode }: Decoder, arrow: StoredField | undefined): Decoder {
  if (arrow?.name !== stored.name) return { stored, decode };
  const { dictionary } = arrow.type;
  return { stored: dictionary && !isText(dictionary) ? { ...arrow, type: dictionary } : arrow, decode };
}

async function columnDecoders(metadata: FileMetaData): Promise<Decoder[]> {
  const { children } = parquetSchema(metadata);
  checkColumnCount(children.length);
  const encoded = metadata.key_value_metadata?.find(({ key }) => key === ARROW_SCHEMA_KEY)?.value;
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
  const scan = await parquetScan({ file, metadata: alone, columns: [column], compressors: CODECS, utf8: false });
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

async function* readGroups(file: Seekable): AsyncGenerator<Table> {
  const annotated = await parquetMetadataAsync(file, { geoparquet: false });
  const decoders = await columnDecoders(annotated);
  const metadata = { ...annotated, schema: annotated.schema.map(withoutAnnotation) };
  const fields = decoders.map(({ stored }) => stored);
  yield toTable({ columns: fields.map((field) => storedColumn(field, [])), rowCount: 0 });
  for (const group of metadata.row_groups) {
    const cursors = openColumns(file, metadata, group, decoders);
    for (let row = 0; row < group.num_rows; row += PIECE_ROWS) {
      const rowCount = Math.min(PIECE_ROWS, Number(group.num_rows) - row);
      const columns = [];
      for (const [index, cursor] of cursors.entries()) {
        const cells = await cursor.take(rowCount, decoders[index].decode);
        const field = fields[index];
        if (row === 0 && field.type.dictionary) {
          const earlier = (field.type.isOrdered && field.levels) || [];
          fields[index] = { ...field, levels: [...new Set([...earlier, ...Array.from(cursor.dictionary ?? [])])] };
        }
        columns.push(storedColumn(fields[index], cells));
      }
      yield { columns, rowCount };
    }
  }
}

export async function* readParquet(input: Input): AsyncGenerator<Piece> {
  try {
    for await (const table of readGroups(await seekableOf(input))) yield { table };
  } catch (error) {
    throw corruptFileError(error, "Parquet");
  }
}
