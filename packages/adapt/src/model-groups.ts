// The groups of a model that either `adapt` or `transport` made, as its summary tells them.
import { FairError, type Label, type Table } from "@fair/core";
import { type Bands, bandName, cellText, cutsOf, findColumn, findLabel, getColumn, quote } from "@fair/core/internal";
import type { AnyModel } from "./stream/any-model.js";

/** The label of the group that twins are in. */
export function targetOf({ summary }: AnyModel): string {
  return "method" in summary ? summary.to : summary.baseline;
}

/** How many rows of each group the model was fitted on. */
export function trainingRows({ summary }: AnyModel): Map<string, number> {
  if (!("method" in summary)) return new Map(summary.groups.map(({ label, rows }) => [label, rows]));
  return new Map([
    [summary.from, summary.rows.source],
    [summary.to, summary.rows.target],
  ]);
}

/** Rows with counts are split where their people's twins differ, and then no longer pair off with the twins. */
export function refuseCountedRows({ summary: { counts } }: AnyModel, table: Table, remedy: string): void {
  if (counts === undefined || !findColumn(table, counts)) return;
  const message = `The model reads ${quote(counts)} as the people in each row, who may have different twins. Give a row for each person, without that column. ${remedy}`;
  throw new FairError("invalid-option", message, { column: counts });
}

export function bandsOf({ summary }: AnyModel): Bands | undefined {
  return "bands" in summary ? summary.bands : undefined;
}

/** A protected column's cells, with each number as its band's label if there are bands. */
export function groupCells(table: Table, name: string, bands: Bands | undefined): ArrayLike<unknown> {
  const [{ cells }, cuts] = [getColumn(table, name, "the protected attribute"), cutsOf(bands, name)];
  return cuts ? Array.from(cells, (cell) => bandName(cuts, cell as Label)) : cells;
}

/** Each row's group, spelled as the model does if it knows that group. */
export function groupsIn(model: AnyModel, table: Table): string[] {
  const known = [...trainingRows(model).keys()];
  const columns = model.summary.protectedAttribute.map((name) => groupCells(table, name, bandsOf(model)));
  const labels = new Map<string, string>();
  return Array.from({ length: table.rowCount }, (_, row) => {
    const text = columns.map((cells) => cellText(cells[row])).join(" & ");
    if (!labels.has(text)) labels.set(text, known[findLabel(known, text, true)] ?? text);
    return labels.get(text) as string;
  });
}
