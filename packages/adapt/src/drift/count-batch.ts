import { type Table, takeRows } from "@fair/core";
import { cutsOf, findColumn, isMissing, readBands, readColumn, withoutRows } from "@fair/core/internal";
import type { DetailedTransformOptions, Transformed, TransformOptions } from "@fair/transport";
import type { AdaptSummary } from "../summary.js";
import type { Comparison } from "./comparison.js";
import { countPeople, countVariable } from "./tally.js";

/** For rows that the model has accepted, and so are in one of its groups. */
function groupsOf({ protectedAttribute, bands, variables, groups }: AdaptSummary, table: Table): Int32Array {
  const schemas = protectedAttribute.flatMap((name) => variables.filter((variable) => variable.name === name));
  const columns = schemas.map((schema) => {
    const cuts = cutsOf(bands, schema.name);
    return cuts ? readBands(table, schema.name, cuts) : readColumn(table, schema);
  });
  const indices = new Map(groups.map(({ label }, index) => [label, index]));
  const labelAt = (row: number): string => columns.map(({ levels, values }) => levels?.[values[row]]).join(" & ");
  return new Int32Array(table.rowCount).map((_, row) => indices.get(labelAt(row)) as number);
}

/** Outcomes arrive late, so rows are moved in two parts: those that have one, and the rest. */
function splitByOutcome(table: Table, outcome: string | undefined): [rows: Table, adaptOutcome: boolean][] {
  const column = outcome === undefined ? undefined : findColumn(table, outcome);
  if (!column) return [[table, false]];
  const waiting = Array.from(column.cells, (_, row) => row).filter((row) => isMissing(column.cells[row]));
  return [
    [withoutRows(table, waiting), true],
    [takeRows(table, waiting), false],
  ];
}

/** Rows to move, and how. */
export interface Part {
  readonly rows: Table;
  readonly options: DetailedTransformOptions;
}

export function partsOf({ outcome }: AdaptSummary, table: Table, options: TransformOptions): Part[] {
  return splitByOutcome(table, outcome)
    .filter(([rows]) => rows.rowCount > 0)
    .map(([rows, adaptOutcome]) => ({ rows, options: { ...options, adaptOutcome, badRows: "reject" } }));
}

/** Adds a batch to what has been seen. All its parts have been moved, so a batch that is refused adds nothing. */
export function countBatch(comparison: Comparison, parts: readonly (Transformed<Table> & Pick<Part, "rows">)[]): void {
  const { summary, variables, reference, seen } = comparison;
  for (const { rows, data, sources, ranks, dropped, rejected } of parts) {
    const unusable = [...dropped, ...rejected.map(({ row }) => row)];
    seen.rows[0] += rows.rowCount - unusable.length;
    seen.rows[1] += unusable.length;
    for (const [i, { name }] of summary.variables.entries()) {
      seen.rejectedFor[i] += rejected.filter(({ column }) => column === name).length;
    }
    const given = sources ? takeRows(rows, sources) : withoutRows(rows, unusable);
    const counts = sources && readColumn(data, { name: summary.counts as string, kind: "integer" }).values;
    const people = { group: groupsOf(summary, given), counts };
    countPeople(seen, people);
    for (const [i, variable] of variables.entries()) {
      if (!findColumn(given, variable.name)) continue;
      const [values, twins] = [given, data].map((side) => readColumn(side, variable).values);
      const observations = { ...people, values, twins, ranks: ranks[variable.name] };
      countVariable(seen.cells[i], variable, reference?.scales[i], observations);
    }
  }
}
