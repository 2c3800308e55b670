import { FairError, type Table, takeRows } from "@fair/core";
import {
  cellNumber,
  cellText,
  getColumn,
  isMissing,
  nameRows,
  plural,
  quote,
  withPlainNumbers,
} from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import type { ExplainOptions } from "./options.js";

/** The people who moved, beside their twins. */
export interface PairedRows {
  readonly own: Table;
  readonly twins: Table;
  /** Each one's index among the original rows. */
  readonly rows: readonly number[];
  /** The columns that change at each step, the protected ones first. */
  readonly steps: readonly (readonly string[])[];
}

/** A trip through a file may change how a cell is stored, but not what it says. */
function isSameCell(a: unknown, b: unknown): boolean {
  if (a === b || (isMissing(a) && isMissing(b))) return true;
  return cellNumber(a) === cellNumber(b) || cellText(a) === cellText(b);
}

function movedInGraph(graph: Graph, attribute: readonly string[], changed: ReadonlyMap<string, unknown>): string[] {
  const reached = new Set(graph.descendants(attribute.filter((name) => graph.has(name))));
  return graph.topologicalOrder().filter((name) => reached.has(name) || changed.has(name));
}

/** For each column that differs anywhere, the rows in which it does. */
function findChanges(own: Table, twins: Table, outcome: string | undefined): Map<string, number[]> {
  const changes = new Map<string, number[]>();
  for (const { name, cells } of own.columns) {
    if (name === outcome) continue;
    const moved = getColumn(twins, name, "which the twins must have too").cells;
    const rows = Array.from(cells, (_, row) => row).filter((row) => !isSameCell(cells[row], moved[row]));
    if (rows.length > 0) changes.set(name, rows);
  }
  return changes;
}

export function pairRows(people: Table, adapted: Table, options: ExplainOptions): PairedRows {
  const { graph, columns = [], outcome } = options;
  const valued = [options.protectedAttribute, graph?.nodes ?? columns, options.weights].flat();
  const [original, twins] = [people, adapted].map((table) => withPlainNumbers(table, valued));
  const dropped = new Set(options.dropped);
  const kept = Array.from({ length: original.rowCount }, (_, row) => row).filter((row) => !dropped.has(row));
  if (kept.length !== twins.rowCount) {
    const message = `The data has ${plural(kept.length, "row")} but there are ${plural(twins.rowCount, "twin")}. Pass one twin per row, in the same order, and list rows without one in "dropped".`;
    throw new FairError("size-mismatch", message);
  }
  const own = takeRows(original, kept);
  const attribute = [options.protectedAttribute].flat();
  const changes = findChanges(own, twins, outcome);
  const listed = graph ? movedInGraph(graph, attribute, changes) : columns;
  const variables = [...new Set(listed)].filter((name) => name !== outcome && !attribute.includes(name));
  const stepped = [...attribute, ...variables];
  if (own.rowCount > 0) for (const name of stepped) getColumn(own, name, "a step of the explanation");
  for (const [name, rows] of changes) {
    if (stepped.includes(name)) continue;
    const message = `The twins differ in ${quote(name)}, at ${nameRows(own, rows)}, but it has no step. Add it to the order or name it as the "outcome", or check that the twins are in the order of the rows.`;
    throw new FairError("unexplained-column", message, { column: name });
  }
  const moved = [...new Set([...changes.values()].flat())].sort((a, b) => a - b);
  return {
    own: takeRows(own, moved),
    twins: takeRows(twins, moved),
    rows: moved.map((row) => kept[row]),
    steps: [attribute, ...variables.map((name) => [name])],
  };
}
