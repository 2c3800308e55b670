import { FairError, type Table, type Warning } from "@fair/core";
import { cellNumber, findColumn, getColumn, quote, quoteList } from "@fair/core/internal";
import { createGraph, type Graph, isGraph, planWalk } from "@fair/graph";
import type { TransportOptions } from "./options.js";

export function requireSomething(moved: readonly unknown[]): void {
  if (moved.length > 0) return;
  const message =
    "No column would move. Name a column other than the outcome, or give the protected attribute a path to one in the graph.";
  throw new FairError("nothing-to-move", message);
}

/** What the sequential method would move, so that methods can be compared on one graph. */
function movedInGraph(graph: Graph, { protectedAttribute, outcome }: TransportOptions): string[] {
  if (!isGraph(graph)) {
    throw new FairError("invalid-option", 'The option "graph" must be a graph, such as parseGraph("a -> b").');
  }
  // A joint map takes no account of confounding, so only the directed edges matter.
  const directed = createGraph({ ...graph.toJSON(), bidirected: [] });
  const resolving = graph.nodes.filter((name) => name === outcome);
  return planWalk(directed, { protectedAttribute, resolving }).steps.map(({ variable }) => variable);
}

/** Row numbers that nobody asked to move would outweigh every real column in the cost. */
function refuseRowNumbers(table: Table, name: string): void {
  const numbers = Float64Array.from(getColumn(table, name).cells, cellNumber).sort();
  const isCounter = numbers.every((value, i) => Number.isInteger(value) && value !== numbers[i - 1]);
  if (!isCounter || numbers.length < 20 || numbers[numbers.length - 1] - numbers[0] > 2 * numbers.length) return;
  const message = `The column ${quote(name)} looks like an ID or a row number. Name it as "id", or list the "columns" to move.`;
  throw new FairError("id-like-column", message, { column: name });
}

function unclaimedColumns(
  table: Table,
  { protectedAttribute, outcome, id, weights, counts }: TransportOptions,
): string[] {
  const claimed = [protectedAttribute, outcome, id, weights, counts]
    .flat()
    .map((name) => name && findColumn(table, name));
  const names = table.columns
    .filter((column) => !claimed.includes(column) && column.repeats === undefined)
    .map(({ name }) => name);
  for (const name of names) refuseRowNumbers(table, name);
  return names;
}

/** The columns that a joint map moves. */
export function chooseColumns(table: Table, options: TransportOptions): { names: string[]; warnings: Warning[] } {
  const { graph, columns, outcome } = options;
  if (outcome !== undefined) getColumn(table, outcome, "the outcome");
  if ([options.protectedAttribute].flat().some((name) => name === outcome)) {
    throw new FairError("invalid-option", `${quote(outcome)} cannot be both the outcome and the protected attribute.`);
  }
  const stated = graph ? movedInGraph(graph, options) : columns?.filter((name) => name !== outcome);
  const names = stated ?? unclaimedColumns(table, options);
  requireSomething(names);
  const message = `Every column without another role moves: ${quoteList(names)}. Give "columns" or "graph" to choose.`;
  return { names, warnings: stated ? [] : [{ code: "all-columns", message }] };
}
