// What is known before the data speaks: the edges that the tiers allow, less the forbidden, and those that are required.
import { FairError } from "@fair/core";
import { quote, suggest } from "@fair/core/internal";
import { type Graph, graphFromTiers } from "@fair/graph";
import type { AdaptOptions } from "../options.js";
import type { Tiers } from "../tiers.js";
import { graphOf, hiddenCause, keyOf, type Link, linksOf, splitTiers } from "./links.js";

/** What is known of a graph. The roles are optional, and fit the graph to that adaptation. */
export interface GraphKnowledge extends Partial<Pick<AdaptOptions, "protectedAttribute" | "resolving" | "fairEdges">> {
  /** The variables, earliest first. Earlier tiers may cause later ones, and members of one may share hidden causes. */
  readonly tiers: Tiers;
  /** Edges to keep whatever the data say, as "a->b", "a<->b" or `["a", "b"]`. */
  readonly requiredEdges?: AdaptOptions["fairEdges"];
  /** Edges to leave out whatever the data say. */
  readonly forbiddenEdges?: AdaptOptions["fairEdges"];
}

export interface Candidates {
  /** Every edge that may be learned. */
  readonly allowed: Graph;
  readonly required: readonly Link[];
}

/** Time grows with the square of the variables, and is some minutes here. */
const MOST_VARIABLES = 200;

const written = ({ from, to, kind }: Link): string =>
  `${quote(from)} ${kind === "directed" ? "->" : "<->"} ${quote(to)}`;

function readLink(graph: Graph, edge: unknown, role: string): Link {
  const ends: unknown[] = typeof edge === "string" ? edge.split(/<->|->|→/).map((end) => end.trim()) : [edge].flat();
  if (ends.length !== 2 || ends[0] === ends[1] || !ends.every((end) => typeof end === "string")) {
    const message = `A ${role} edge joins two variables, as in "a->b" or "a<->b", but got ${quote(edge)}.`;
    throw new FairError("invalid-option", message);
  }
  const [from, to] = ends.map((end) => {
    const name = graph.has(end) ? end : end.replace(/^"(.*)"$/s, "$1");
    if (graph.has(name)) return name;
    const message = `The tiers have no variable ${quote(name)} (in a ${role} edge).${suggest(name, graph.nodes)}`;
    throw new FairError("unknown-variable", message, { column: name });
  });
  return typeof edge === "string" && edge.includes("<->") ? hiddenCause(from, to) : { from, to, kind: "directed" };
}

export function readCandidates(options: GraphKnowledge): Candidates {
  const { resolving = [], protectedAttribute = [] } = options;
  const stated = graphFromTiers(options.tiers, { hiddenCauses: true });
  if (stated.nodes.length === 0) throw new FairError("invalid-option", "The tiers name no variable.");
  if (stated.nodes.length > MOST_VARIABLES) {
    const message = `The tiers have ${stated.nodes.length} variables, and a graph is learned for at most ${MOST_VARIABLES}. The tiers can stand for the graph as they are.`;
    throw new FairError("graph-too-large", message);
  }
  const read = (edges: readonly unknown[] = [], role: string): Link[] =>
    edges.map((edge) => readLink(stated, edge, role));
  const named = [...read(options.requiredEdges, "required"), ...read(options.fairEdges, "fair")];
  const forbidden = new Set(read(options.forbiddenEdges, "forbidden").map(keyOf));
  const clash = named.find((link) => forbidden.has(keyOf(link)));
  if (clash) throw new FairError("invalid-option", `The edge ${written(clash)} is both required and forbidden.`);
  const backwards = named.find(({ from, to, kind }) => kind === "directed" && stated.parents(from).includes(to));
  if (backwards) {
    const message = `The edge ${written(backwards)} runs from a later tier to an earlier one. Change the tiers, or leave it out.`;
    throw new FairError("invalid-option", message, { path: [backwards.from, backwards.to] });
  }
  const tiers = splitTiers(stated.annotations?.tiers ?? [], graphOf(stated, named));
  const full = graphFromTiers(tiers, { hiddenCauses: true, resolving });
  const links = linksOf(full).filter((link) => !forbidden.has(keyOf(link)));
  // The walk takes only a descendant of the protected attribute as resolving.
  const intoResolving = links.filter(
    ({ from, to, kind }) => kind === "directed" && resolving.includes(to) && [protectedAttribute].flat().includes(from),
  );
  return { allowed: graphOf(full, links), required: linksOf(graphOf(full, [...named, ...intoResolving])) };
}
