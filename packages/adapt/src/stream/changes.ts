// What a model does to a chunk, without the columns that it leaves alone, so that little comes back from a worker.

import { type Table, takeRows } from "@fair/core";
import { replaceCells, withoutRows } from "@fair/core/internal";
import type { Transformed, TransformOptions, TwinModel } from "@fair/transport";

export type Changes<Cells = ArrayLike<unknown>> = Transformed<ReadonlyMap<string, Cells>>;

export function mapChanges<From, To>(changes: Changes<From>, convert: (cells: From) => To): Changes<To> {
  return { ...changes, data: new Map(Array.from(changes.data, ([name, cells]) => [name, convert(cells)])) };
}

function keptRows(table: Table, { dropped, rejected, sources }: Transformed<unknown>): Table {
  if (sources) return takeRows(table, sources);
  return withoutRows(table, [...dropped, ...rejected.map(({ row }) => row)]);
}

function areSame(first: ArrayLike<unknown>, second: ArrayLike<unknown>): boolean {
  if (first === second) return true;
  for (let row = 0; row < first.length; row++) if (!Object.is(first[row], second[row])) return false;
  return true;
}

/** Bad rows are always listed, never thrown, so that the first of them is the same for any size of chunk. */
export async function findChanges(model: TwinModel, table: Table, options: TransformOptions): Promise<Changes> {
  const result = await model.transformDetailedAsync(table, { ...options, badRows: "reject" });
  const before = keptRows(table, result).columns;
  const changed = result.data.columns.filter(({ cells }, index) => !areSame(cells, before[index].cells));
  return { ...result, data: new Map(changed.map(({ name, cells }) => [name, cells])) };
}

export function applyChanges(table: Table, changes: Changes): Table {
  return replaceCells(keptRows(table, changes), changes.data);
}
