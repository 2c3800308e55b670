// Richardson's local Markov property for mixed graphs, taken one pair at a time.
import { type Graph, requireGraph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { reach, sorted } from "../structure/search.js";

/** A claim of the graph that data can contradict. */
export interface Independence {
  /** The two variables, in topological order. */
  between: [string, string];
  /** The variables that make them independent, sorted by name. */
  given: string[];
}

/**
 * One independence for each pair of variables that any set separates. The set is the later variable's parents;
 * under confounding, its C-component among the pair's ancestors, with that component's parents.
 */
export function impliedIndependencies(graph: Graph): Independence[] {
  requireGraph("impliedIndependencies", graph);
  checkLimit("variables for this question", graph.nodes.length);
  const order = graph.topologicalOrder();
  const lineages = order.map((variable) => reach([variable], graph.parents));
  const independencies: Independence[] = [];
  let entries = 0;
  for (const [j, later] of order.entries()) {
    const adjacent = new Set([...graph.parents(later), ...graph.siblings(later)]);
    for (const [i, earlier] of order.slice(0, j).entries()) {
      if (adjacent.has(earlier)) continue;
      const isAncestral = (variable: string): boolean => lineages[i].has(variable) || lineages[j].has(variable);
      const component = reach([later], (member) => graph.siblings(member).filter(isAncestral));
      const blanket = [...component].flatMap((member) => [member, ...graph.parents(member)]);
      entries += blanket.length;
      checkLimit("entries in its conditioning sets", entries);
      // In the blanket without being adjacent: an inducing path, which no set blocks.
      if (blanket.includes(earlier)) continue;
      independencies.push({ between: [earlier, later], given: sorted(new Set(blanket.slice(1))) });
    }
  }
  return independencies;
}
