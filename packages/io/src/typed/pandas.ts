// pandas keeps a frame's index and its own types as JSON in a table's metadata. Here each column carries its part, so
// that it survives whatever happens to the rows and to other columns.
import { FairError, type Table, type TableColumn } from "@fair/core";
import type { StoredField } from "@fair/core/internal";
import { storedField } from "../columns.js";
import { NAMED_TYPES, nullableField } from "./infer-type.js";

export const PANDAS_KEY = "pandas";

interface Entry {
  readonly name: unknown;
  readonly field_name: string;
}

/** An index that counts in steps has no column. */
interface Range {
  readonly name: unknown;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

interface Frame {
  /** The fields that make up the index, or one range. */
  readonly index_columns: readonly (string | Range)[];
}

type PandasField = StoredField & { readonly pandas?: { readonly frame: Frame; readonly entry?: Entry } };

function parseFrame(json: string): (Frame & { columns: Entry[] }) | undefined {
  try {
    const frame = JSON.parse(json);
    const isObjects = (list: unknown[]): boolean => list.every((item) => item !== null);
    return isObjects(frame.columns) && isObjects(frame.index_columns) ? frame : undefined;
  } catch {
    // The values are whole without it.
    return undefined;
  }
}

function plainEntry(name: unknown, field: string, type: string): Entry {
  const types = { pandas_type: type, numpy_type: type, metadata: null };
  return { name, field_name: field, ...types };
}

/** A range with a name, such as an ID, is data: it becomes a column, so that it stays with its rows. */
function namedRange({ index_columns: [index] }: Frame, entries: ReadonlyMap<string, Entry>): Range | undefined {
  if (typeof index !== "object" || typeof index.name !== "string" || entries.has(index.name)) return undefined;
  return [index.start, index.stop, index.step].every(Number.isSafeInteger) ? index : undefined;
}

const lengthOf = ({ start, stop, step }: Range): number => Math.max(0, Math.ceil((stop - start) / step));

/** How many rows the metadata numbers, if it has a range that becomes a column. */
export function numberedRows(json: string | undefined): number | undefined {
  const frame = json === undefined ? undefined : parseFrame(json);
  const range = frame && namedRange(frame, new Map(frame.columns.map((entry) => [entry.field_name, entry])));
  return range && lengthOf(range);
}

/** For a stream, whose rows cannot be counted before they are given their numbers. */
export function staleRangeError(): FairError {
  const message =
    "The stream has another number of rows than its pandas index, so the index does not say whose they are. Write it as an Arrow file or Parquet, or call reset_index() first.";
  return new FairError("corrupt-file", message);
}

/**
 * Gives the pieces of one file, in order, what its metadata says of them. A range outlives the filtering or splitting of
 * its rows, and is dropped, as pyarrow does, where it is not as long as the file.
 */
export function pandasRestorer(json: string | undefined, rowCount: number | undefined): (table: Table) => Table {
  const parsed = json === undefined ? undefined : parseFrame(json);
  if (!parsed) return (table) => table;
  const { columns: listed, ...written } = parsed;
  const isStale = (index: string | Range): boolean =>
    typeof index === "object" && rowCount !== undefined && lengthOf(index) !== rowCount;
  const stated = { ...written, index_columns: written.index_columns.filter((index) => !isStale(index)) };
  const entries = new Map(listed.map((entry) => [entry.field_name, entry]));
  const range = namedRange(stated, entries);
  const indexName = String(range?.name);
  const frame = range ? { ...stated, index_columns: [indexName] } : stated;
  if (range) entries.set(indexName, plainEntry(indexName, indexName, "int64"));
  let rows = 0;
  return (table) => {
    const columns = [...table.columns];
    if (range) {
      const cells = Array.from({ length: table.rowCount }, (_, row) => BigInt(range.start + range.step * (rows + row)));
      columns.push({ name: indexName, cells, storage: nullableField(indexName, NAMED_TYPES.int64) });
    }
    rows += table.rowCount;
    const annotate = (column: TableColumn): TableColumn => ({
      ...column,
      storage: { ...storedField(column.storage), pandas: { frame, entry: entries.get(column.name) } },
    });
    return { ...table, columns: columns.map(annotate) };
  };
}

/** The metadata of a table that is being written as `fields`: nothing, unless it came from pandas. */
export function pandasMetadata({ columns }: Table, fields: readonly StoredField[]): Map<string, string> {
  const stored = columns.map(({ storage }): PandasField | undefined => storedField(storage));
  const frame = stored.find((field) => field?.pandas)?.pandas?.frame;
  if (!frame) return new Map();
  const entries = fields.map(({ name, type }, index): Entry => {
    const entry = stored[index]?.pandas?.entry;
    if (entry?.field_name !== name) return plainEntry(name, name, "object");
    // pandas would force a widened column back into its old type.
    return type === stored[index]?.type ? entry : plainEntry(entry.name, name, "object");
  });
  const names = new Set(fields.map(({ name }) => name));
  const index_columns = frame.index_columns.filter((index) => typeof index !== "string" || names.has(index));
  return new Map([[PANDAS_KEY, JSON.stringify({ ...frame, index_columns, columns: entries })]]);
}
