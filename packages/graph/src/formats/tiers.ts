import { checkKeys, type Names, readDistinctNames, readList, readTiers } from "../arguments.js";
import { FairError } from "../errors.js";
import { createGraph, type Graph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";

/** What the members of one tier may have in common. */
export interface TierOptions {
  /** Joins every two of them by `<->`, so that the graph claims no independence, and marks each with its tier. Default: false. */
  readonly hiddenCauses?: boolean;
  /**
   * Variables that will be resolving. They follow the rest of their tier, which then moves as if they were absent:
   * the walk refuses a hidden cause between a variable that it holds and one that it moves.
   */
  readonly resolving?: readonly string[];
}

/** The graph in which each variable causes every variable of all later tiers, and none of its own tier. */
export function graphFromTiers(tiers: readonly Names[], options: TierOptions = {}): Graph {
  checkKeys("graphFromTiers", options, ["hiddenCauses", "resolving"]);
  const { hiddenCauses = false } = options;
  if (typeof hiddenCauses !== "boolean") {
    throw new FairError(
      "invalid-option",
      `The option "hiddenCauses" must be true or false, but is ${show(hiddenCauses)}.`,
    );
  }
  const stated = readTiers(tiers);
  const held = new Set(readList('The option "resolving"', options.resolving ?? []));
  const lists = stated.flatMap((tier) => [false, true].map((isHeld) => tier.filter((one) => held.has(one) === isHeld)));
  const nodes = lists.flat();
  const unjoined = hiddenCauses ? nodes.length : lists.reduce((pairs, tier) => pairs + tier.length ** 2, 0);
  checkLimit("edges", (nodes.length ** 2 - unjoined) / 2);
  const [directed, bidirected]: [string, string][][] = [[], []];
  let earlier = 0;
  for (const tier of lists) {
    for (const [place, variable] of tier.entries()) {
      for (let i = 0; i < earlier; i++) directed.push([nodes[i], variable]);
      for (let i = 0; hiddenCauses && i < place; i++) bidirected.push([tier[i], variable]);
    }
    earlier += tier.length;
  }
  return createGraph({ nodes, directed, bidirected, annotations: hiddenCauses ? { tiers: stated } : undefined });
}

/** The graph in which each variable causes all later ones: what is left to assume when only the order is known. */
export function graphFromOrder(names: readonly string[]): Graph {
  return graphFromTiers(readDistinctNames("The order", names));
}
