import type { Table, Warning } from "@fair/core";
import { getColumn, type StoredField } from "@fair/core/internal";
import { alignColumns } from "../columns.js";
import { CHUNK_SIZE } from "../limits.js";
import type { Encoder, WriteOptions } from "../options.js";
import { RowQueue } from "../row-queue.js";
import { type ColumnPlan, planColumn } from "./column-plan.js";
import { pandasMetadata } from "./pandas.js";

const MOST_BATCH_ROWS = 16_384;
const MOST_BATCH_CELLS = 2 ** 21;

/** A typed file being written. Each call gives the bytes that are ready. */
export interface BatchWriter {
  write(columns: readonly unknown[][], rowCount: number): Iterable<Uint8Array>;
  end(): Iterable<Uint8Array>;
}

export function planColumns(sample: Table, { types = {} }: WriteOptions, warnings: Warning[]): ColumnPlan[] {
  const asked = new Map(Object.entries(types));
  for (const name of asked.keys()) getColumn(sample, name, "named in types");
  return sample.columns.map((column) => planColumn(column, asked.get(column.name), warnings));
}

/** Cuts rows into the same batches whatever the chunks. The first batch, or a whole table, settles the types. */
export function batchEncoder(
  options: WriteOptions,
  start: (fields: readonly StoredField[], metadata: Map<string, string>, warnings: Warning[]) => BatchWriter,
): Encoder {
  const warnings: Warning[] = [];
  const queue = new RowQueue(CHUNK_SIZE);
  let file: { plans: readonly ColumnPlan[]; writer: BatchWriter } | undefined;
  let written = 0;
  const open = (sample: Table): NonNullable<typeof file> => {
    const plans = planColumns(sample, options, warnings);
    const fields = plans.map(({ field }) => field);
    return { plans, writer: start(fields, pandasMetadata(sample, fields), warnings) };
  };
  const writeBatch = (batch: Table): Iterable<Uint8Array> => {
    file ??= open(batch);
    if (batch.rowCount === 0) return [];
    const columns = alignColumns(
      batch,
      file.plans.map(({ field }) => field.name),
    );
    const values = file.plans.map((plan, index) => plan.store(columns[index], batch, written));
    written += batch.rowCount;
    return file.writer.write(values, batch.rowCount);
  };
  return {
    warnings,
    *write(table: Table, isWhole: boolean): Generator<Uint8Array> {
      if (isWhole) file = open(table);
      queue.push(table);
      const width = file?.plans.length ?? table.columns.length;
      const batchRows = Math.min(MOST_BATCH_ROWS, Math.ceil(MOST_BATCH_CELLS / width));
      while (queue.canFill(batchRows)) yield* writeBatch(queue.take(batchRows));
    },
    *end(): Generator<Uint8Array> {
      yield* writeBatch(queue.take(Infinity));
      yield* file?.writer.end() ?? [];
    },
  };
}
