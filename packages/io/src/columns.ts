import { FairError, type Table, type TableColumn } from "@fair/core";
import { quote, type StoredField } from "@fair/core/internal";

/** The `storage` of a column from a format without types, where "12" may well be a number. */
export const UNTYPED = "untyped";

/** Whether text that spells a number may be written as one. */
export function isUntyped({ storage, spelling }: TableColumn): boolean {
  return storage === UNTYPED && !spelling?.mayBeCodes;
}

/** The type that a column had in Arrow or Parquet, if it came from there. */
export function storedField(storage: unknown): StoredField | undefined {
  return typeof (storage as StoredField | undefined)?.type?.typeId === "number" ? (storage as StoredField) : undefined;
}

/** A chunk's columns in the order of a header that is already written. One that the chunk lacks is empty. */
export function alignColumns(table: Table, names: readonly string[]): TableColumn[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  const aligned = names.map((name) => byName.get(name) ?? { name, cells: new Array(table.rowCount) });
  for (const name of names) byName.delete(name);
  for (const name of byName.keys()) {
    const message = `The column ${quote(name)} first appears after the header was written. Give it a value, or null, in the first row, or write NDJSON.`;
    throw new FairError("late-column", message, { column: name });
  }
  return aligned;
}
