// The groups of a model that either `adapt` or `transport` made, as its summary tells them.
import type { Table } from "@fair/core";
import { cellText, findLabel, getColumn } from "@fair/core/internal";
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

/** Each row's group, spelled as the model does if it knows that group. */
export function groupsIn(model: AnyModel, table: Table): string[] {
  const known = [...trainingRows(model).keys()];
  const columns = model.summary.protectedAttribute.map((name) => getColumn(table, name, "the protected attribute"));
  const labels = new Map<string, string>();
  return Array.from({ length: table.rowCount }, (_, row) => {
    const text = columns.map(({ cells }) => cellText(cells[row])).join(" & ");
    if (!labels.has(text)) labels.set(text, known[findLabel(known, text, true)] ?? text);
    return labels.get(text) as string;
  });
}
