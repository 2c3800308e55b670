import type { Table } from "@fair/core";
import { serveTasks } from "@fair/core/internal";
import { type LearnerAddress, learnerAt } from "@fair/quantile/internal";
import type { TransformOptions, TwinModel } from "@fair/transport";
import { loadAnyModel } from "./any-model.js";
import { type Changes, findChanges } from "./changes.js";

export type StreamTasks = {
  receive(saved: { bytes: Uint8Array | ArrayBuffer; addresses: readonly LearnerAddress[] }): Promise<void>;
  move(job: { table: Table; options: TransformOptions }): Promise<Changes>;
};

let model: TwinModel;

serveTasks({
  async receive({ bytes, addresses }) {
    model = loadAnyModel(bytes, await Promise.all(addresses.map(learnerAt)));
  },
  move: ({ table, options }) => findChanges(model, table, options),
} satisfies StreamTasks);
