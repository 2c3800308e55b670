// Chickering's (1995) labelling of edges as compelled or reversible.
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";

/**
 * The `[cause, effect]` edges that point the other way in some graph with the same independencies, so that no test of
 * independence can settle their direction. Refuses a graph with bidirected edges.
 */
export function reversibleEdges(graph: Graph): [string, string][] {
  requireGraph("reversibleEdges", graph);
  checkLimit("variables for this question", graph.nodes.length);
  const { directed, bidirected } = graph.toJSON();
  if (bidirected.length > 0) {
    const message = `reversibleEdges needs a graph without hidden common causes, but this one has ${bidirected[0].map(show).join(" <-> ")}.`;
    throw new FairError("invalid-graph", message, { path: bidirected[0] });
  }
  const order = graph.topologicalOrder();
  const compelled = new Map<string, ReadonlySet<string>>();
  for (const variable of order) {
    const parents = new Set(graph.parents(variable));
    const last = order.findLast((other) => parents.has(other));
    if (last === undefined) continue;
    const inherited = compelled.get(last) ?? new Set<string>();
    const shared = graph.parents(last).filter((parent) => parents.has(parent));
    const isCollider = shared.length < parents.size - 1;
    const wouldCollide = [...inherited].some((parent) => !parents.has(parent));
    compelled.set(variable, isCollider || wouldCollide ? parents : inherited);
  }
  return directed.filter(([cause, effect]) => !compelled.get(effect)?.has(cause));
}
