import type { Table, Warning } from "@fair/core";
import { encodeTable } from "@fair/io";
import { renderReport } from "@fair/plot";
import { fitted } from "./fit.ts";
import { readSource } from "./open.ts";

export type FileKind = "twins" | "model" | "report";

export interface NewTwins {
  readonly fileName: string;
  readonly csv: Blob;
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

export async function makeFile(kind: FileKind, escapeFormulas: boolean): Promise<Blob> {
  const { fit, beforeAndAfter } = fitted;
  if (kind === "twins") return toCsv(fit.data, escapeFormulas);
  if (kind === "model") return new Blob([fit.model.save().slice()], { type: "application/octet-stream" });
  return new Blob([renderReport({ ...beforeAndAfter, summary: fit.summary })], { type: "text/html" });
}

export async function adaptNewRows(file: File, escapeFormulas: boolean): Promise<NewTwins> {
  const { fit, recipe } = fitted;
  const { table, warnings } = await readSource({ file, reading: recipe.source.reading });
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
    fileName: file.name,
    csv: await toCsv(data, escapeFormulas),
    rowCount: data.rowCount,
    dropped: dropped.length,
    outside: outside.length,
    names: table.columns.map(({ name }) => name),
    warnings,
    preview,
  };
}
