import type { Table, Warning } from "@fair/core";
import { encodeTable } from "@fair/io";
import { renderReport } from "@fair/plot";
import type { Source } from "../data/dataset.ts";
import { fitted } from "./fit.ts";
import { readSource } from "./open.ts";

export type FileKind = "twins" | "model" | "report";

export interface NewTwins {
  readonly fileName: string;
  readonly csv: Blob;
  /** The columns in which a cell gained an apostrophe. */
  readonly escaped: readonly string[];
  readonly rowCount: number;
  readonly dropped: number;
  readonly outside: number;
  readonly warnings: readonly Warning[];
  readonly names: readonly string[];
  /** The first rows, each a list of cells as observed and as in the twin. */
  readonly preview: readonly { row: number; cells: { name: string; observed: unknown; twin: unknown }[] }[];
}

const PREVIEW_ROWS = 8;

async function toCsv(table: Table, escapeFormulas: boolean): Promise<Blob> {
  const { bytes } = await encodeTable(table, { format: "csv", escapeFormulas });
  return new Blob([bytes], { type: "text/csv" });
}

/** The columns that writing with `escapeFormulas` changes. The writer is asked, so that its rule is not repeated. */
async function escapedColumns(table: Table): Promise<string[]> {
  const names: string[] = [];
  for (const column of table.columns) {
    const write = async (escapes: boolean): Promise<string> =>
      (await toCsv({ ...table, columns: [column] }, escapes)).text();
    if ((await write(true)) !== (await write(false))) names.push(column.name);
  }
  return names;
}

export function findEscapedColumns(): Promise<string[]> {
  return escapedColumns(fitted.fit.data);
}

export async function makeFile(kind: FileKind, escapeFormulas: boolean): Promise<Blob> {
  const { fit, beforeAndAfter } = fitted;
  if (kind === "twins") return toCsv(fit.data, escapeFormulas);
  if (kind === "model") return new Blob([fit.model.save().slice()], { type: "application/octet-stream" });
  return new Blob([renderReport({ ...beforeAndAfter, summary: fit.summary })], { type: "text/html" });
}

export async function adaptNewRows(source: Source, escapeFormulas: boolean): Promise<NewTwins> {
  const { fit } = fitted;
  const { table, warnings } = await readSource(source);
  const { data, dropped, outside } = fit.model.transformDetailed(table);
  const gone = new Set(dropped);
  const kept = Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !gone.has(row));
  const preview = kept.slice(0, PREVIEW_ROWS).map((row, place) => ({
    row,
    cells: table.columns.map(({ name, cells }, column) => ({
      name,
      observed: cells[row],
      twin: data.columns[column].cells[place],
    })),
  }));
  return {
    fileName: source.file.name,
    escaped: escapeFormulas ? await escapedColumns(data) : [],
    csv: await toCsv(data, escapeFormulas),
    rowCount: data.rowCount,
    dropped: dropped.length,
    outside: outside.length,
    names: table.columns.map(({ name }) => name),
    warnings,
    preview,
  };
}
