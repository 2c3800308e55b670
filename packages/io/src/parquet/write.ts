import type { Warning } from "@fair/core";
import { quote, type StoredField, type StoredType } from "@fair/core/internal";
import type { ColumnChunk, RowGroup } from "hyparquet";
import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { writeDataPageV2 } from "hyparquet-writer/src/datapage.js";
import { writeDictionaryPage } from "hyparquet-writer/src/dictionary.js";
import type { Encoder, WriteOptions } from "../options.js";
import { type BatchWriter, batchEncoder } from "../typed/batches.js";
import { Dictionary } from "../typed/dictionary.js";
import { isText } from "../typed/fit.js";
import { ARROW_SCHEMA_KEY, withoutAnnotation } from "./annotations.js";
import { encodeArrowSchema } from "./arrow-schema.js";
import { fieldLayout } from "./write-types.js";

type ChunkWriter = (values: unknown[]) => ColumnChunk[];

function withoutDictionaries(type: StoredType, onOrdered: () => void): StoredType {
  if (type.isOrdered) onOrdered();
  const values = type.dictionary ?? type;
  const children = values.children?.map((child) => ({ ...child, type: withoutDictionaries(child.type, onOrdered) }));
  return { ...values, children };
}

/** Readers bring back a dictionary only for a whole column of text. */
function storableField(field: StoredField, warnings: Warning[]): StoredField {
  if (field.type.dictionary && isText(field.type.dictionary)) return field;
  const message = `Parquet keeps the order of levels only for a column of text, so ${quote(field.name)} was written without it.`;
  return {
    ...field,
    type: withoutDictionaries(field.type, () => warnings.push({ code: "changed-type", message, column: field.name })),
  };
}

/** The library orders a dictionary as it likes, but readers take the order of the page for that of the levels. */
function dictionaryChunkWriter(file: ParquetWriter, field: StoredField, element: SchemaElement): ChunkWriter {
  const { writer, codec, compressors } = file;
  const schemaPath = [file.schema[0], element];
  const column = {
    columnName: field.name,
    element,
    schemaPath,
    codec,
    compressors,
    stats: false,
    pageSize: 0,
    columnIndex: false,
    offsetIndex: false,
  };
  const ordered = field.type.isOrdered ? new Dictionary(field) : undefined;
  let unused = field.levels;
  return (cells) => {
    // Without an order, only the first row group needs the levels that it does not use.
    const dictionary = ordered ?? new Dictionary({ ...field, levels: unused });
    unused = [];
    const values = dictionary.encode(cells);
    const start = writer.offset;
    const dictionarySize = writeDictionaryPage(writer, column, dictionary.values);
    const dataStart = writer.offset;
    const definitionLevels = field.nullable ? values.map((value) => Number(value !== null)) : [];
    const pageData = { values, definitionLevels, repetitionLevels: [], maxDefinitionLevel: Number(field.nullable) };
    const dataSize = writeDataPageV2({ writer, column, encoding: "RLE_DICTIONARY", pageData });
    const meta_data: ColumnChunk["meta_data"] = {
      type: "BYTE_ARRAY",
      encodings: ["PLAIN", "RLE_DICTIONARY"],
      path_in_schema: [field.name],
      codec,
      num_values: BigInt(values.length),
      total_compressed_size: BigInt(writer.offset - start),
      total_uncompressed_size: BigInt(dictionarySize + dataSize),
      data_page_offset: BigInt(dataStart),
      dictionary_page_offset: BigInt(start),
    };
    return [{ file_offset: BigInt(start), meta_data }];
  };
}

const hasNegativeZero = (value: unknown): boolean =>
  Array.isArray(value) ? value.some(hasNegativeZero) : Object.is(value, -0);

/** The library writes a row group per call; its chunks are taken back out, to join those of the other columns. */
function plainChunkWriter(
  file: ParquetWriter,
  name: string,
  elements: readonly SchemaElement[],
  encode: (value: unknown) => unknown,
): ChunkWriter {
  const schema = [
    { name: "schema", num_children: 1 },
    ...elements.map((element) => (element.type ? withoutAnnotation(element) : element)),
  ];
  return (values) => {
    file.schema = schema;
    // The library's dictionary takes 0 and -0 for one value.
    const encoding = values.some(hasNegativeZero) ? "PLAIN" : undefined;
    file.write({
      columnData: [{ name, data: values.map(encode), encoding, offsetIndex: false }],
      rowGroupSize: values.length,
    });
    return file.row_groups.pop()?.columns ?? [];
  };
}

function startFile(fields: readonly StoredField[], metadata: Map<string, string>): BatchWriter {
  const layouts = fields.map((field) => fieldLayout(field));
  const schema = [{ name: "schema", num_children: fields.length }, ...layouts.flatMap(({ elements }) => elements)];
  const writer = new ByteWriter();
  const kvMetadata = [...metadata, [ARROW_SCHEMA_KEY, encodeArrowSchema(fields, metadata)]].map(([key, value]) => ({
    key,
    value,
  }));
  // Statistics of unannotated values would sort wrongly, and readers would skip rows by them.
  const file = new ParquetWriter({ writer, schema, kvMetadata, statistics: false });
  const chunkWriters = fields.map((field, index) => {
    const { elements, encode } = layouts[index];
    return field.type.dictionary
      ? dictionaryChunkWriter(file, field, elements[0])
      : plainChunkWriter(file, field.name, elements, encode);
  });
  const takeBytes = (): Uint8Array[] => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return [bytes];
  };
  const groups: RowGroup[] = [];
  return {
    write(values: readonly unknown[][], rowCount: number): Uint8Array[] {
      const columns = chunkWriters.flatMap((write, index) => write(values[index]));
      const total_byte_size = columns.reduce(
        (sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n),
        0n,
      );
      groups.push({ columns, total_byte_size, num_rows: BigInt(rowCount) });
      return takeBytes();
    },
    end(): Uint8Array[] {
      Object.assign(file, {
        schema,
        row_groups: groups,
        num_rows: groups.reduce((sum, group) => sum + group.num_rows, 0n),
      });
      file.finish();
      return takeBytes();
    },
  };
}

export function parquetEncoder(options: WriteOptions): Encoder {
  return batchEncoder(options, (fields, metadata, warnings) =>
    startFile(
      fields.map((field) => storableField(field, warnings)),
      metadata,
    ),
  );
}
