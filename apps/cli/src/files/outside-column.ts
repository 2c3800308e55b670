import type { Transformed } from "@fair/adapt";
import { FairError, type Table } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { Settings } from "../options/flags.js";

type Twins = Pick<Transformed<Table>, "data" | "outside" | "dropped" | "sources"> &
  Partial<Pick<Transformed<Table>, "rejected">>;

/** The twins, with the column of `--outside-column` if that was given. */
export function withOutsideColumn(
  { data, outside, dropped, sources, rejected = [] }: Twins,
  settings: Settings,
): Table {
  const { outsideColumn: name } = settings;
  if (name === undefined) return data;
  if (data.columns.some((column) => column.name === name)) {
    const message = `The data already has a column ${quote(name)}. Give --outside-column another name.`;
    throw new FairError("duplicate-column", message, { column: name });
  }
  const gone = new Set([...dropped, ...rejected.map(({ row }) => row)]);
  const flags = new Map(outside.map(({ row, columns }) => [row, columns.join(", ")]));
  const cells = Array.from(sources ?? [], (row) => flags.get(row) ?? "");
  for (let row = 0; cells.length < data.rowCount; row++) if (!gone.has(row)) cells.push(flags.get(row) ?? "");
  return { ...data, columns: [...data.columns, { name, cells }] };
}
