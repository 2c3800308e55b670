import type { Workspace } from "./use-workspace.ts";

/** Each variable's tier, from 1: as stated, or else as the arrows have it, or else between the attribute and the outcome. */
export function tierOfEach({ draft: { graph, parts }, choices, tiers }: Workspace): Map<string, number> {
  const implied = new Map<string, number>();
  for (const name of graph.topologicalOrder()) {
    const depth = 1 + Math.max(0, ...graph.parents(name).map((cause) => implied.get(cause) ?? 0));
    const byRole = name === choices.protectedAttribute ? 1 : name === choices.outcome ? 3 : 2;
    implied.set(name, parts.directed.length > 0 ? depth : byRole);
  }
  return new Map([...implied].map(([name, tier]) => [name, tiers?.get(name) ?? tier]));
}

/** The tiers that have members, earliest first. */
export function listTiers(tierOf: ReadonlyMap<string, number>): string[][] {
  const members = Map.groupBy(tierOf.keys(), (name) => tierOf.get(name) as number);
  return [...members].sort(([a], [b]) => a - b).map(([, names]) => names);
}
