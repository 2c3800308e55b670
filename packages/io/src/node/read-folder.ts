// A folder of Parquet parts, as Spark, Hive, pandas, polars and DuckDB write one. A folder within it that is named
// key=value gives its rows a column.
import { open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { unescape as unescapeName } from "node:querystring";
import { FairError, isFairError, type TableColumn } from "@fair/core";
import { ARROW, quote, quoteList, type StoredField, type StoredType } from "@fair/core/internal";
import { storedField } from "../columns.js";
import type { Piece } from "../options.js";
import { readParquet } from "../parquet/read.js";
import { commonField } from "../typed/common-field.js";
import { fitter, MISFIT } from "../typed/fit.js";
import { NAMED_TYPES, nullableField } from "../typed/infer-type.js";
import { fileInput } from "./read-file.js";

/** Far more levels of partitions than anyone uses. It also ends a loop of links. */
const DEEPEST_FOLDER = 16;
/** Hive's parts have no extension. */
const PART_NAME = /^[^.]*$|\.(parquet|parq|pq)$/i;
const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
/** Where these are, the files on disk are not the rows of the table. */
const NOT_PLAIN = new Map([
  ["_temporary", "a job is still writing it, or has failed"],
  ["_delta_log", "it is a Delta table, whose files may hold deleted rows. Export it as Parquet"],
  [".hoodie", "it is a Hudi table, whose files may hold deleted rows. Export it as Parquet"],
  ["metadata", "it is an Iceberg table, whose files may hold deleted rows. Export it as Parquet"],
]);

interface Part {
  readonly path: string;
  readonly keys: ReadonlyMap<string, string | null>;
}

function refuse(folder: string, cause: string): never {
  throw new FairError("not-a-file", `Cannot read the folder ${JSON.stringify(folder)}: ${cause}.`);
}

async function* findParts(folder: string, keys: Part["keys"]): AsyncGenerator<Part> {
  if (keys.size > DEEPEST_FOLDER) refuse(folder, `it lies more than ${DEEPEST_FOLDER} folders deep`);
  const names = (await readdir(folder)).sort().sort(new Intl.Collator("en", { numeric: true }).compare);
  for (const [name, cause] of NOT_PLAIN) if (names.includes(name)) refuse(folder, cause);
  for (const name of names) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(name)?.map((text) => unescapeName(text)) ?? [];
    // Checksums and markers such as _SUCCESS.
    if (name.startsWith(".") || (name.startsWith("_") && key === undefined)) continue;
    const path = join(folder, name);
    if (!(await stat(path)).isDirectory()) {
      if (!PART_NAME.test(name))
        refuse(folder, `${quote(name)} is not a Parquet part. Name a file, or a folder of parts`);
      yield { path, keys };
    } else if (key === undefined || keys.has(key))
      refuse(folder, `${quote(name)} is not a partition, named column=value`);
    else yield* findParts(path, new Map([...keys, [key, value === NULL_PARTITION ? null : value]]));
  }
}

/** A name has no type. As in Spark, a partition is a whole number or a date if all are; "007" stays text. */
function partitionField(name: string, values: readonly (string | null | undefined)[]): StoredField {
  const holdsAll = (type: StoredType, form: RegExp): boolean => {
    const fit = fitter(nullableField(name, type));
    return values.every((value) => value === null || (form.test(value ?? "") && fit(value) !== MISFIT));
  };
  const whole = [{ ...NAMED_TYPES.int64, bitWidth: 32 }, NAMED_TYPES.int64].find((type) => holdsAll(type, /^-?\d+$/));
  const date = [{ typeId: ARROW.date, unit: 0 }].find((type) => holdsAll(type, /^\d{4}-\d\d-\d\d$/));
  return nullableField(name, whole ?? date ?? NAMED_TYPES.text);
}

function partitionColumn(storage: StoredField, { keys }: Part, rowCount: number): TableColumn {
  const text = keys.get(storage.name);
  const cell = storage.type.typeId === ARROW.int ? fitter(storage)(text) : text;
  return { name: storage.name, cells: new Array(rowCount).fill(cell), storage };
}

async function* readPart({ path }: Part): AsyncGenerator<Piece> {
  const file = await open(path);
  try {
    yield* readParquet(await fileInput(file, path));
  } catch (error) {
    if (!isFairError(error)) throw error;
    throw new FairError(error.code, `In the part ${JSON.stringify(path)}: ${error.message}`, error.details);
  } finally {
    await file.close();
  }
}

/** Each part has a dictionary of its own, so an order holds only while they agree. */
function checkOrder(orders: Map<string, string>, { name, storage, cells }: TableColumn, folder: string): void {
  const field = storedField(storage);
  if (!field?.type.isOrdered || cells.length === 0) return;
  const order = JSON.stringify(field.levels);
  if (order !== (orders.get(name) ?? order)) refuse(folder, `its parts give ${quote(name)} different ordered levels`);
  orders.set(name, order);
}

/** The columns whose parts differ in type, each with one for all. A part's first piece holds only its columns. */
async function widenedFields(parts: readonly Part[]): Promise<Map<string, StoredField>> {
  const [common, widened] = [new Map<string, StoredField>(), new Map<string, StoredField>()];
  for (const part of parts) {
    for await (const { table } of readPart(part)) {
      for (const field of table.columns.flatMap(({ storage }) => storedField(storage) ?? [])) {
        const earlier = common.get(field.name) ?? field;
        const both = commonField(earlier, field);
        common.set(field.name, both);
        // A dictionary's levels come with its rows.
        if (both !== earlier && !both.type.dictionary) widened.set(field.name, both);
      }
      break;
    }
  }
  return widened;
}

export async function* readFolder(folder: string): AsyncGenerator<Piece> {
  const parts: Part[] = [];
  for await (const part of findParts(folder, new Map())) parts.push(part);
  if (parts.length === 0) refuse(folder, "it holds no Parquet files");
  const keysOf = ({ keys }: Part): string => JSON.stringify([...keys.keys()]);
  const stray = parts.find((part) => keysOf(part) !== keysOf(parts[0]));
  if (stray) refuse(folder, `${JSON.stringify(stray.path)} is not partitioned as ${JSON.stringify(parts[0].path)} is`);
  const fields = Array.from(parts[0].keys.keys(), (key) =>
    partitionField(
      key,
      parts.map(({ keys }) => keys.get(key)),
    ),
  );
  const widened = await widenedFields(parts);
  const widen = (column: TableColumn): TableColumn => ({
    ...column,
    storage: widened.get(column.name) ?? column.storage,
  });
  const [orders, told] = [new Map<string, string>(), new Set<string>()];
  let first: ReadonlySet<string> | undefined;
  for (const part of parts) {
    for await (const { table, warnings = [] } of readPart(part)) {
      const names = new Set(table.columns.map(({ name }) => name));
      first ??= names;
      const odd = [...names, ...first].filter((name) => names.has(name) !== first?.has(name));
      if (odd.length > 0) refuse(folder, `only some of its parts have the columns ${quoteList(odd)}`);
      for (const column of table.columns) checkOrder(orders, column, folder);
      // polars keeps the column in the files as well.
      const added = fields.filter(({ name }) => !names.has(name));
      const columns = [
        ...table.columns.map(widen),
        ...added.map((field) => partitionColumn(field, part, table.rowCount)),
      ];
      const fresh = warnings.filter(({ message }) => !told.has(message) && told.add(message));
      yield { table: { ...table, columns }, warnings: fresh };
    }
  }
}
