import { readFileSync } from "node:fs";
import type { AdaptOptions } from "@fair/adapt";
import { type Table, takeRows } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { readTable, writeTable } from "@fair/io/node";
import { THREADS } from "../running/processes.js";

export const DATA_SETS = {
  census: { file: "gov_census.csv.gz", protectedAttribute: "sex", baseline: "female", outcome: "salary" },
  compas: { file: "compas.csv", protectedAttribute: "race", baseline: "White", outcome: "two_year_recid" },
  law: { file: "law_school.csv", protectedAttribute: "race", baseline: "White", outcome: "ZFYA" },
  university: { file: "uni_admission.csv", protectedAttribute: "gender", baseline: "0", outcome: "score" },
};

export type DataName = keyof typeof DATA_SETS;

/** The paths of a table and its graph, and the roles of its columns. */
export type DataSet = Readonly<Record<"file" | "graph" | "protectedAttribute" | "baseline" | "outcome", string>>;

export function roleFlags({ graph, protectedAttribute, baseline, outcome }: DataSet): string[] {
  return ["--graph", graph, "--protected", protectedAttribute, "--baseline", baseline, "--outcome", outcome];
}

export async function load({ file, graph, ...roles }: DataSet): Promise<{ table: Table; options: AdaptOptions }> {
  const { table } = await readTable(file);
  return { table, options: { ...roles, graph: parseGraph(readFileSync(graph, "utf8")), threads: THREADS } };
}

/** `count` rows from `first` on, starting over when the table runs out. */
export function sliceRows(table: Table, first: number, count: number): Table {
  return takeRows(
    table,
    Int32Array.from({ length: count }, (_, i) => (first + i) % table.rowCount),
  );
}

export async function writeRows(from: string, count: number, to: string): Promise<void> {
  await writeTable(to, sliceRows((await readTable(from)).table, 0, count));
}

export function cellsOf(table: Table, name: string): string[] {
  const column = table.columns.find((one) => one.name === name);
  if (!column) throw new Error(`The data has no column "${name}".`);
  return Array.from(column.cells, String);
}

export function withLogOf(table: Table, name: string): Table {
  const cells = cellsOf(table, name).map((cell) => Math.log(Number(cell)));
  return { ...table, columns: table.columns.map((column) => (column.name === name ? { name, cells } : column)) };
}

/** The article's split of COMPAS. */
export function splitCompas(table: Table): { train: Table; test: Table } {
  return { train: sliceRows(table, 1214, 6000), test: sliceRows(table, 0, 1214) };
}
