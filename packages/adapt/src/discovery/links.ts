// A graph as a list of edges of both kinds, for making one graph from another.
import { createGraph, type Graph } from "@fair/graph";

/** An edge, of either kind. */
export interface Link {
  /** The cause or, for a hidden cause, the lesser name. */
  readonly from: string;
  /** The effect, or the greater name. */
  readonly to: string;
  /** "directed" for `from -> to`, and "bidirected" for `from <-> to`. */
  readonly kind: "directed" | "bidirected";
}

export const keyOf = ({ from, to, kind }: Link): string => JSON.stringify([from, to, kind]);

export function hiddenCause(a: string, b: string): Link {
  return { from: a < b ? a : b, to: a < b ? b : a, kind: "bidirected" };
}

export function linksOf(graph: Graph): Link[] {
  const edges = graph.toJSON();
  return (["directed", "bidirected"] as const).flatMap((kind) => edges[kind].map(([from, to]) => ({ from, to, kind })));
}

/** The variables and marks of a graph, with other edges. */
export function graphOf({ nodes, annotations }: Graph, links: readonly Link[]): Graph {
  const pairs = (kind: Link["kind"]): string[][] =>
    links.filter((link) => link.kind === kind).map(({ from, to }) => [from, to]);
  return createGraph({ nodes, annotations, directed: pairs("directed"), bidirected: pairs("bidirected") });
}

/** An arrow within a tier says more of the order, so its effect goes into a tier after the rest. */
export function splitTiers(tiers: readonly (readonly string[])[], arrows: Graph): string[][] {
  return tiers.flatMap((tier) => {
    const split: string[][] = [];
    const depths = new Map<string, number>();
    for (const name of arrows.topologicalOrder().filter((one) => tier.includes(one))) {
      const depth = Math.max(0, ...arrows.parents(name).map((parent) => (depths.get(parent) ?? -1) + 1));
      depths.set(name, depth);
      split[depth] = [...(split[depth] ?? []), name];
    }
    return split;
  });
}
