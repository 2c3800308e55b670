import { type Table, takeRows, type Warning } from "@fair/core";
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

async function toCsv(table: Table, escapeFormulas: boolean): Promise<Pick<NewTwins, "csv" | "escaped">> {
  const { bytes, warnings } = await encodeTable(table, { format: "csv", escapeFormulas });
  const escaped = warnings.flatMap(({ code, column }) => (code === "escaped-formulas" ? (column ?? []) : []));
  return { csv: new Blob([bytes], { type: "text/csv" }), escaped };
}

export async function findEscapedColumns(): Promise<readonly string[]> {
  return (await toCsv(fitted.fit.data, true)).escaped;
}

export async function makeFile(kind: FileKind, escapeFormulas: boolean): Promise<Blob> {
  const { fit, beforeAndAfter } = fitted;
  if (kind === "twins") return (await toCsv(fit.data, escapeFormulas)).csv;
  if (kind === "model") return new Blob([fit.model.save().slice()], { type: "application/octet-stream" });
  return new Blob([renderReport({ ...beforeAndAfter, summary: fit.summary })], { type: "text/html" });
}

export async function adaptNewRows(source: Source, escapeFormulas: boolean): Promise<NewTwins> {
  const { fit } = fitted;
  const { table, warnings } = await readSource(source);
  const { data, dropped, outside } = fit.model.transformDetailed(table);
  const gone = new Set(dropped);
  const kept = Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !gone.has(row));
  const shown = kept.slice(0, PREVIEW_ROWS);
  // As the model reads them, or a decimal comma that became a point would show as a change.
  const observed = fit.model.transformDetailed(takeRows(table, shown), { strength: 0 }).data;
  const preview = shown.map((row, place) => ({
    row,
    cells: observed.columns.map(({ name, cells }, column) => ({
      name,
      observed: cells[place],
      twin: data.columns[column].cells[place],
    })),
  }));
  return {
    fileName: source.file.name,
    ...(await toCsv(data, escapeFormulas)),
    rowCount: data.rowCount,
    dropped: dropped.length,
    outside: outside.length,
    names: table.columns.map(({ name }) => name),
    warnings,
    preview,
  };
}
