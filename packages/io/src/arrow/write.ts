import type { ArrowTable, Table, Warning } from "@fair/core";
import type { StoredField } from "@fair/core/internal";
import * as arrow from "apache-arrow";
import { joinBytes } from "../bytes.js";
import type { Encoder, WriteOptions } from "../options.js";
import { type BatchWriter, batchEncoder, planColumns } from "../typed/batches.js";
import { pandasMetadata } from "../typed/pandas.js";
import { bufferBuilder } from "./buffers.js";
import { arrowSchema } from "./schema.js";

type BatchBuilder = (columns: readonly unknown[][], rowCount: number) => arrow.RecordBatch;

function batchBuilder(fields: readonly StoredField[], schema: arrow.Schema): BatchBuilder {
  const builders = fields.map((field, index) => bufferBuilder(field, schema.fields[index].type));
  return (columns, length) => {
    const children = builders.map((build, index) => build(columns[index]));
    return new arrow.RecordBatch(schema, arrow.makeData({ type: new arrow.Struct(schema.fields), length, children }));
  };
}

/** Keeps what a writer gives it until it is taken. */
class ByteCollector extends arrow.AsyncByteQueue {
  readonly #parts: Uint8Array[] = [];

  override write(bytes: Uint8Array): void {
    this.#parts.push(bytes);
  }

  take(): Uint8Array[] {
    return [joinBytes(this.#parts.splice(0))];
  }
}

/** The format asks for the schema after the opening magic, as well as in the footer. The library leaves it out. */
class FileWriter extends arrow.RecordBatchFileWriter {
  protected override _writeSchema(schema: arrow.Schema): this {
    return super._writeSchema(schema)._writeMessage(arrow.Message.from(schema));
  }
}

function startFile(
  format: "arrow" | "arrows",
  fields: readonly StoredField[],
  metadata: Map<string, string>,
): BatchWriter {
  const schema = arrowSchema(fields, metadata);
  const build = batchBuilder(fields, schema);
  const bytes = new ByteCollector();
  const writer = format === "arrow" ? new FileWriter() : new arrow.RecordBatchStreamWriter();
  writer.reset(bytes, schema);
  let isEmpty = true;
  return {
    write(columns: readonly unknown[][], rowCount: number): Uint8Array[] {
      isEmpty = false;
      writer.write(build(columns, rowCount));
      return bytes.take();
    },
    end(): Uint8Array[] {
      // Dictionaries only travel with a batch.
      if (isEmpty)
        writer.write(
          build(
            fields.map(() => []),
            0,
          ),
        );
      writer.finish();
      return bytes.take();
    },
  };
}

export function arrowEncoder(format: "arrow" | "arrows", options: WriteOptions): Encoder {
  return batchEncoder(options, (fields, metadata) => startFile(format, fields, metadata));
}

export function buildArrowTable(table: Table, options: WriteOptions): { table: ArrowTable; warnings: Warning[] } {
  const warnings: Warning[] = [];
  const plans = planColumns(table, options, warnings);
  const fields = plans.map(({ field }) => field);
  const values = plans.map((plan, index) => plan.store(table.columns[index], table, 0));
  const schema = arrowSchema(fields, pandasMetadata(table, fields));
  return { table: new arrow.Table(batchBuilder(fields, schema)(values, table.rowCount)), warnings };
}
