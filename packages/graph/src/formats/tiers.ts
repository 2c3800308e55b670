import { type Names, readDistinctNames, readList } from "../arguments.js";
import { createGraph, type Graph } from "../graph.js";
import { checkLimit } from "../limits.js";

/** The graph in which each variable causes every variable of all later tiers, and none of its own tier. */
export function graphFromTiers(tiers: readonly Names[]): Graph {
  const lists = readList("The tiers", tiers).map((tier): unknown[] => (Array.isArray(tier) ? tier : [tier]));
  const nodes = readDistinctNames("The tiers", lists.flat());
  checkLimit("edges", lists.reduce((pairs, tier) => pairs - tier.length ** 2, nodes.length ** 2) / 2);
  const directed: [string, string][] = [];
  let earlier = 0;
  for (const tier of lists) {
    for (const effect of tier) for (let i = 0; i < earlier; i++) directed.push([nodes[i], effect as string]);
    earlier += tier.length;
  }
  return createGraph({ nodes, directed });
}

/** The graph in which each variable causes all later ones: what is left to assume when only the order is known. */
export function graphFromOrder(names: readonly string[]): Graph {
  return graphFromTiers(readDistinctNames("The order", names));
}
