import type { Table, TableColumn } from "@fair/core";
import { serveTasks } from "@fair/core/internal";
import { type LearnerAddress, learnerAt } from "@fair/quantile/internal";
import type { TransformOptions, TwinModel } from "@fair/transport";
import { loadAnyModel } from "./stream/any-model.js";
import { type Changes, findChanges, mapChanges } from "./stream/changes.js";
import { type PackedCells, packCells, unpackCells } from "./stream/packed-cells.js";

interface PackedTable extends Omit<Table, "columns"> {
  readonly columns: readonly (Pick<TableColumn, "name" | "spelling"> & { readonly cells: PackedCells })[];
}

export type StreamTasks = {
  receive(saved: { bytes: Uint8Array | ArrayBuffer; addresses: readonly LearnerAddress[] }): Promise<void>;
  move(job: { table: PackedTable; options: TransformOptions }): Promise<Changes<PackedCells>>;
};

let model: TwinModel;

serveTasks({
  async receive({ bytes, addresses }) {
    model = loadAnyModel(bytes, await Promise.all(addresses.map(learnerAt)));
  },
  async move({ table, options }) {
    const columns = table.columns.map((column) => ({ ...column, cells: unpackCells(column.cells) }));
    return mapChanges(await findChanges(model, { ...table, columns }, options), packCells);
  },
} satisfies StreamTasks);
