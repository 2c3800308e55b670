// Graphs that are as plausible as the one assumed: with every edge that its tiers allow, and with each tier in another order.
import { type Graph, graphFromTiers } from "@fair/graph";
import { graphOf, type Link, linksOf, splitTiers } from "../discovery/links.js";
import type { AdaptOptions } from "../options.js";
import type { Scenario } from "./results.js";

type Roles = Pick<AdaptOptions, "graph" | "protectedAttribute" | "outcome" | "resolving">;
type Tiers = readonly (readonly string[])[];

export interface OtherGraph extends Pick<Scenario, "doubts" | "name" | "note"> {
  readonly graph: Graph;
}

/** The tiers that a graph is marked with, unless an edit has outdated them. */
function markedTiers(graph: Graph): Tiers | undefined {
  const tiers = graph.annotations?.tiers ?? [];
  const places = new Map(tiers.flatMap((tier, place) => tier.map((name) => [name, place])));
  const isInOrder = (name: string): boolean =>
    graph.parents(name).every((parent) => (places.get(parent) as number) <= (places.get(name) as number));
  return places.size === graph.nodes.length && graph.nodes.every(isInOrder) ? tiers : undefined;
}

/** With no marks, the outcome comes last, and whatever the protected attribute does not cause stands beside it. */
function tiersOf({ graph, protectedAttribute, outcome }: Roles): { marked?: Tiers; split: Tiers } {
  const marked = markedTiers(graph);
  const late = outcome === undefined ? [] : [outcome, ...graph.descendants(outcome)];
  const descendants = graph.descendants(protectedAttribute);
  const arrows = linksOf(graph).filter(({ to }) => descendants.includes(to));
  return {
    marked,
    split: splitTiers(marked ?? [graph.nodes.filter((name) => !late.includes(name)), late], graphOf(graph, arrows)),
  };
}

function fullGraph({ graph, resolving }: Roles, tiers: Tiers): Graph {
  const areJoined = ({ from, to }: Link): boolean =>
    [graph.parents(to), graph.children(to), graph.siblings(to)].some((names) => names.includes(from));
  const allowed = linksOf(graphFromTiers(tiers, { hiddenCauses: true, resolving }));
  return graphOf(graph, [...linksOf(graph), ...allowed.filter((link) => !areJoined(link))]);
}

/**
 * Puts arrows through each tier in this order. Each of its members gets the causes of them all, so that the graph claims
 * no independence that it did not claim before.
 */
function inOrder(graph: Graph, tiers: readonly { stays: readonly string[]; order: readonly string[] }[]): Graph {
  let links = linksOf(graph);
  for (const { stays, order } of tiers) {
    const tier = [...stays, ...order];
    const causes = tier.flatMap((name) => graph.parents(name)).filter((name) => !tier.includes(name));
    const isReplaced = ({ from, to }: Link): boolean =>
      [from, to].every((end) => tier.includes(end)) && [from, to].some((end) => order.includes(end));
    const arrows = order.flatMap((to, place) =>
      [...causes, ...stays, ...order.slice(0, place)].map((from): Link => ({ from, to, kind: "directed" })),
    );
    links = [...links.filter((link) => !isReplaced(link)), ...arrows];
  }
  return graphOf(graph, links);
}

/** Reversing tries every pair the other way round, and rotating puts another member at each end. */
const REORDERINGS: readonly { name: string; fewest: number; of(names: string[]): string[] }[] = [
  { name: "each tier reversed", fewest: 2, of: (names) => names.toReversed() },
  {
    name: "each tier rotated",
    fewest: 3,
    of: (names) => [...names.slice(names.length >> 1), ...names.slice(0, names.length >> 1)],
  },
];

/** The protected attribute's tier stays as it is, since it says what the attribute does not cause. So does the outcome's place. */
function otherOrders(
  { graph, protectedAttribute, outcome }: Roles,
  tiers: Tiers,
  walked: readonly string[],
): OtherGraph[] {
  const descendants = graph.descendants(protectedAttribute);
  const open = tiers
    .filter((tier) => ![protectedAttribute].flat().some((name) => tier.includes(name)))
    .map((tier) => {
      const members = tier.filter((name) => descendants.includes(name) && name !== outcome);
      return {
        stays: tier.filter((name) => !descendants.includes(name)),
        members: [...new Set([...walked.filter((name) => members.includes(name)), ...members])],
        last: tier.filter((name) => descendants.includes(name) && name === outcome),
      };
    })
    .filter(({ members }) => members.length > 1);
  return REORDERINGS.filter(({ fewest }) => open.some(({ members }) => members.length >= fewest)).map(
    ({ name, of }) => {
      const changed = open.map(({ stays, members, last }) => ({ stays, order: [...of(members), ...last] }));
      const note = `${changed.map(({ order }) => order.join(" -> ")).join("; ")}.`;
      return { doubts: "order", name, note, graph: inOrder(graph, changed) };
    },
  );
}

/** `walked` has the variables that move, in the order in which they do. */
export function plausibleGraphs(roles: Roles, walked: readonly string[]): OtherGraph[] {
  const { marked, split } = tiersOf(roles);
  return [
    { doubts: "graph", name: "the full graph", graph: fullGraph(roles, split) },
    ...otherOrders(roles, marked ?? split, walked),
  ];
}
