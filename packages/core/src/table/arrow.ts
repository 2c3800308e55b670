import type { Table } from "./table.js";

/** The part of an Apache Arrow table that Fair reads, so that it needs no Arrow library of its own. */
export interface ArrowTable {
  /** The number of rows. */
  readonly numRows: number;
  /** The columns' names and types. */
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  /** The column at an index. */
  getChildAt(index: number): Iterable<unknown> | null;
}

export function isArrowTable(data: object): data is ArrowTable {
  return typeof (data as ArrowTable).getChildAt === "function" && typeof (data as ArrowTable).numRows === "number";
}

export function fromArrow(arrow: ArrowTable): Table {
  const columns = arrow.schema.fields.map((field, index) => ({
    name: field.name,
    cells: Array.from(arrow.getChildAt(index) ?? []),
    storage: field,
  }));
  return { columns, rowCount: arrow.numRows };
}
