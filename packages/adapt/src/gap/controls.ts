// Which columns are held equal.
import { FairError, type Table, type Warning } from "@fair/core";
import { getColumn, quote } from "@fair/core/internal";
import { checkWalk, createGraph, type Graph, isSeparated } from "@fair/graph";
import type { GapOptions } from "./options.js";

/** Each is added in turn, and left out in turn. Real studies have 5 to 30. */
const MOST_CONTROLS = 100;

/** The resolving variables, and whatever the attribute does not affect and may confound it or them with the outcome. */
function fromGraph(graph: Graph, { protectedAttribute, outcome, resolving = [] }: GapOptions): [string[], Warning[]] {
  const isWalkable = checkWalk(graph, { protectedAttribute, resolving, outcome }).ok;
  const attributes = [protectedAttribute].flat();
  const late = resolving.find((name) => graph.descendants([outcome]).includes(name));
  if (late !== undefined) {
    const message = `The resolving variable ${quote(late)} is an effect of the outcome, so holding it equal would hide the gap. Leave it out.`;
    throw new FairError("invalid-resolving", message, { column: late });
  }
  const barred = [outcome, ...attributes, ...graph.descendants([outcome, ...attributes])];
  const earlier = graph.ancestors([outcome, ...attributes, ...resolving]).filter((name) => !barred.includes(name));
  // A cause of the group alone would only cost counterparts.
  const matters = (name: string): boolean =>
    !isSeparated(graph, [name], [outcome], [...attributes, ...resolving, ...earlier.filter((one) => one !== name)]);
  const order = graph.topologicalOrder();
  const causes = order.filter((name) => earlier.includes(name) && matters(name));
  const controls = [...causes, ...order.filter((name) => resolving.includes(name))];
  const edges = graph.toJSON();
  const backDoors = createGraph({ ...edges, directed: edges.directed.filter(([from]) => !attributes.includes(from)) });
  if (isWalkable && isSeparated(backDoors, attributes, [outcome], controls)) return [controls, []];
  const message = `By the graph, a hidden cause links the groups to ${quote(outcome)} with the controls held equal. The adjusted gap includes its part.`;
  return [controls, [{ code: "hidden-confounder", message }]];
}

function checkRoles(table: Table, controls: readonly string[], options: GapOptions): void {
  const { protectedAttribute, outcome, id, counts } = options;
  const named: [string | undefined, string][] = [
    ...[protectedAttribute].flat().map((name): [string, string] => [name, "the protected attribute"]),
    [outcome, "the outcome"],
    [id, "the ID"],
    [counts, "the counts"],
    ...controls.map((name): [string, string] => [name, "a control"]),
  ];
  const roles = new Map<string, string>();
  for (const [name, role] of named) {
    if (name === undefined) continue;
    const { name: column } = getColumn(table, name, role);
    const other = roles.get(column);
    if (other !== undefined) {
      const clash = other === role ? `is named twice as ${role}` : `cannot be both ${other} and ${role}`;
      throw new FairError("invalid-option", `The column ${quote(column)} ${clash}.`, { column });
    }
    roles.set(column, role);
  }
}

export function chooseControls(table: Table, options: GapOptions): [readonly string[], Warning[]] {
  const { controls: listed, graph, resolving } = options;
  if ((listed === undefined) === (graph === undefined)) {
    const message = 'The gap needs either "controls", the columns to hold equal, or a "graph" to take them from.';
    throw new FairError(graph ? "invalid-option" : "missing-option", message);
  }
  if (listed && resolving?.length) {
    throw new FairError("invalid-option", '"resolving" goes with a graph. Without one, list those among the controls.');
  }
  const [controls, warnings] = graph ? fromGraph(graph, options) : [listed ?? [], []];
  if (controls.length > MOST_CONTROLS) {
    const message = `There are ${controls.length} controls, and there may be ${MOST_CONTROLS}. Give a category as one column, and not as a dummy for each level.`;
    throw new FairError("too-many-columns", message);
  }
  checkRoles(table, controls, options);
  return [controls, warnings];
}
