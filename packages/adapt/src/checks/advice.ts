// What to do about groups that still differ. It depends on whether the graph could be at fault.
import { quoteList } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import type { WalkProblem } from "@fair/transport/internal";

/** Whether one of these variables is not ranked on some variable that comes before it. */
function leavesOutCauses(graph: Graph, { layout, steps }: WalkProblem, variables: readonly string[]): boolean {
  const attributes = layout.protectedColumns.map(({ name }) => name);
  return steps.some(({ variable, given }, place) => {
    if (!variables.includes(variable)) return false;
    const later = [...steps.slice(place).map((step) => step.variable), ...graph.descendants([variable])];
    return graph.nodes.some((name) => ![attributes, given, later].some((names) => names.includes(name)));
  });
}

export function adviceOn(graph: Graph, problem: WalkProblem, variables: readonly string[]): string {
  return leavesOutCauses(graph, problem, variables)
    ? "Check the graph against the data for a missing edge, and then try another learner."
    : `The graph leaves out no cause of ${quoteList(variables)}, so the fit is at fault: look for poor overlap between the groups, or try another learner.`;
}
