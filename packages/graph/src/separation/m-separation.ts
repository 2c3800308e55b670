// Richardson's m-separation, as a search over (variable, the kind of edge end it was entered by).
import { type Names, readVariables } from "../arguments.js";
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { show } from "../wording.js";

export function requireDisjoint(what: string, ...sets: readonly ReadonlySet<string>[]): void {
  const seen = new Set<string>();
  for (const variable of sets.flatMap((set) => [...set])) {
    if (seen.has(variable)) {
      const message = `${what} must have no variable in common, but ${show(variable)} is named twice.`;
      throw new FairError("invalid-option", message, { column: variable });
    }
    seen.add(variable);
  }
}

/** Whether the graph implies that `first` and `second` are independent given `given` (m-separation). */
export function isSeparated(graph: Graph, first: Names, second: Names, given: Names = []): boolean {
  requireGraph("isSeparated", graph);
  const [starts, goals, known] = [first, second, given].map((names) => readVariables(graph, names, "to separate"));
  requireDisjoint("The sets to separate and the given set", starts, goals, known);
  const byTail = new Set<string>();
  const byHead = new Set<string>();
  const pending: [string, Set<string>][] = [];
  const enter = (variables: Iterable<string>, way: Set<string>): void => {
    for (const variable of variables) {
      if (!way.has(variable)) pending.push([variable, way]);
      way.add(variable);
    }
  };
  enter(starts, byTail);
  for (const [variable, way] of pending) {
    if (goals.has(variable)) return false;
    if (!known.has(variable)) enter(graph.children(variable), byHead);
    // Leaving by an arrowhead after entering by one makes a collider, which is open only when given. A given
    // descendant opens it too, because the search goes down to it and comes back up.
    if ((way === byHead) !== known.has(variable)) continue;
    enter(graph.parents(variable), byTail);
    enter(graph.siblings(variable), byHead);
  }
  return true;
}
