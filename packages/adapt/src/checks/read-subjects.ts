// Reads the rows that tests of independence look at.
import { type Column, FairError, inferSchema, type Table, type Warning } from "@fair/core";
import {
  encodeColumn,
  getColumn,
  isMissing,
  missingCellsError,
  type OptionRules,
  plural,
  readWeights,
} from "@fair/core/internal";
import { idText } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { completeRows } from "./independence/conditioning.js";
import type { Subjects } from "./independence/evidence.js";

/** How to read the rows that a graph is tested on, or learned from. */
export interface SubjectOptions extends Pick<AdaptOptions, "kinds" | "weights" | "onProgress" | "signal"> {
  /** The column that identifies people. Only each one's first row is tested. Default: every row is a person. */
  readonly id?: string;
  /** For a missing cell: "learn" (the default) and "keep" take it as a value of its own; "drop" the row; or stop with an "error". */
  readonly missing?: AdaptOptions["missing"];
  /** The seed of resamples, and of the halves that test an unordered column with more than 8 levels. Default: 1. */
  readonly seed?: number;
}

const { id, kinds, weights, missing, seed, onProgress, signal } = adaptRules;
export const subjectRules: OptionRules<SubjectOptions> = { id, kinds, weights, missing, seed, onProgress, signal };

function readVariables(table: Table, names: readonly string[], options: SubjectOptions): Map<string, Column> {
  const declared = new Map(Object.entries(options.kinds ?? {}));
  if (table.rowCount === 0) throw new FairError("no-rows", "The data has no rows to test a graph on.");
  for (const name of names) getColumn(table, name, "a variable of the graph");
  for (const name of declared.keys()) getColumn(table, name, "named in kinds");
  const read = (name: string): Column => {
    const column = encodeColumn(table, inferSchema(table, name, declared.get(name)));
    if (options.missing !== "error" || !column.values.some(Number.isNaN)) return column;
    const rows = [...column.values.keys()].filter((row) => Number.isNaN(column.values[row]));
    throw missingCellsError(table, name, rows, 'Fill them in, or set missing to "learn" or "drop".');
  };
  return new Map(names.map((name) => [name, read(name)]));
}

/** The tests take rows for independent, so a person's repeated ones would raise false alarms. */
function firstOfEachPerson(table: Table, rows: Int32Array, id: string | undefined): Int32Array {
  if (id === undefined) return rows;
  const [{ cells }, seen] = [getColumn(table, id, "the ID"), new Set<string>()];
  return rows.filter((row) => isMissing(cells[row]) || seen.size < seen.add(idText(cells[row])).size);
}

export function readSubjects(
  table: Table,
  names: readonly string[],
  options: SubjectOptions,
): Subjects & { readonly warnings: readonly Warning[] } {
  const columns = readVariables(table, names, options);
  const weights = options.weights === undefined ? undefined : readWeights(table, options.weights);
  const everyRow = new Int32Array(table.rowCount).map((_, row) => row);
  const complete = completeRows(everyRow, options.missing === "drop" ? [...columns.values()] : []);
  const dropped = table.rowCount - complete.length;
  const message = `Left out ${plural(dropped, "row")} with missing values.`;
  const warnings: Warning[] = dropped > 0 ? [{ code: "dropped-rows", message }] : [];
  return { columns, rows: firstOfEachPerson(table, complete, options.id), weights, warnings };
}
