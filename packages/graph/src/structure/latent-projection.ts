// Verma and Pearl's latent projection.
import { createGraph, type Graph } from "../graph.js";
import { checkLimit } from "../limits.js";

/** The graph over the other variables that has the same causal paths and hidden common causes. */
export function projectOut(graph: Graph, latent: ReadonlySet<string>): Graph {
  // The seen variables that each one is, or reaches through hidden ones alone.
  const surfaces = new Map<string, readonly string[]>();
  const surface = (variable: string): readonly string[] => surfaces.get(variable) ?? [variable];
  const directed: [string, string][] = [];
  const bidirected: [string, string][] = [];
  let work = 0;
  const spend = (edges: number): void => {
    work += edges;
    checkLimit("edges", work);
  };
  const confound = (left: readonly string[], right: readonly string[]): void => {
    spend(left.length * right.length);
    for (const a of left) for (const b of right) if (a !== b) bidirected.push([a, b]);
  };
  for (const variable of graph.topologicalOrder().reverse()) {
    for (const child of graph.children(variable)) spend(surface(child).length);
    const effects = [...new Set(graph.children(variable).flatMap(surface))];
    if (latent.has(variable)) {
      surfaces.set(variable, effects);
      confound(effects, effects);
    } else for (const effect of effects) directed.push([variable, effect]);
  }
  for (const [a, b] of graph.toJSON().bidirected) confound(surface(a), surface(b));
  return createGraph({ nodes: graph.nodes.filter((variable) => !latent.has(variable)), directed, bidirected });
}
