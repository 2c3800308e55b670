import { FairError } from "@fair/core";
import { checkOptions, is, type OptionRules, quote, suggest } from "@fair/core/internal";
import { createGraph, type Graph, type GraphDefinition } from "@fair/graph";
import type { VariableSummary } from "../distributions/populations.js";
import { DEFAULT_WIDTH, demand, figureRules, isListOf } from "../drawing/figure.js";
import { columnLayout } from "./column-layout.js";
import { layeredLayout } from "./layered-layout.js";
import { isDirected, type Link } from "./links.js";
import type { GraphLayout } from "./shapes.js";

/** A graph with the roles of its variables. A fit's `summary` is one. */
export interface GraphWithRoles {
  /** The causal graph. */
  readonly graph: Graph | GraphDefinition;
  /** Each variable's role. */
  readonly variables?: readonly VariableSummary[];
  /** The outcome. */
  readonly outcome?: string;
  /** The edges marked fair, as [parent, child]. */
  readonly fairEdges?: readonly (readonly string[])[];
}

/** A graph, its JSON, or either with roles. */
export type GraphSubject = Graph | GraphDefinition | GraphWithRoles;

/** The options of `layoutGraph`. */
export interface LayoutGraphOptions {
  /** The greatest width in pixels, from 280 to 4000. Default: 680. */
  readonly width?: number;
  /** Whether variables with the same causes and effects share a box. Default: when there are more than 12 edges. */
  readonly tiers?: boolean;
  /** Variables along a path to highlight, such as the `path` of a refusal. Edges are followed either way. */
  readonly highlight?: readonly string[];
  /** Edges that the graph lacks, drawn dotted, such as the `missingEdges` of `checkGraph`. */
  readonly missingEdges?: readonly { readonly between: readonly [string, string] }[];
}

export const MOST_VARIABLES = 200;
const MOST_UNGROUPED_EDGES = 12;
const MOST_MISSING_EDGES = 200;

export const layoutRules: OptionRules<Omit<LayoutGraphOptions, "width">> = {
  tiers: is.boolean,
  highlight: is.texts,
  missingEdges: {
    expected: `a list of at most ${MOST_MISSING_EDGES} { between: [name, name] }`,
    accepts: (edges) =>
      isListOf(edges, "between") &&
      (edges as unknown[]).length <= MOST_MISSING_EDGES &&
      (edges as { between: string[] }[]).every(({ between }) => is.texts.accepts(between) && between.length === 2),
  },
};

export function withRoles(owner: string, subject: GraphSubject): GraphWithRoles {
  demand(is.object.accepts(subject), owner, "a graph, such as parseGraph gives, or a fit's summary");
  return "graph" in subject ? subject : { graph: subject };
}

const pairKey = (...names: readonly string[]): string => JSON.stringify(names);

function checkNames(graph: Graph, names: readonly string[], option: string): void {
  const unknown = names.find((name) => !graph.has(name));
  if (unknown === undefined) return;
  const message = `The graph has no variable ${quote(unknown)}, named in ${option}.${suggest(unknown, graph.nodes)}`;
  throw new FairError("unknown-variable", message, { column: unknown });
}

function markLinks(graph: Graph, order: readonly string[], roles: GraphWithRoles, options: LayoutGraphOptions): Link[] {
  const { fairEdges = [] } = roles;
  const { highlight = [], missingEdges = [] } = options;
  checkNames(graph, [...highlight], "highlight");
  checkNames(graph, fairEdges.flat(), "fairEdges");
  checkNames(
    graph,
    missingEdges.flatMap(({ between }) => between),
    "missingEdges",
  );
  const fair = new Set(fairEdges.map((edge) => pairKey(...edge)));
  const steps = highlight.slice(1).map((name, i) => [highlight[i], name]);
  const onPath = new Set(steps.flatMap(([a, b]) => [pairKey(a, b), pairKey(b, a)]));
  const link = ([from, to]: readonly string[], kind: Link["kind"]): Link => {
    // A line without direction still runs from the earlier variable, so that it never turns a layer around.
    const flip = !isDirected({ kind }) && order.indexOf(from) > order.indexOf(to);
    return { from: flip ? to : from, to: flip ? from : to, kind, highlighted: onPath.has(pairKey(from, to)) };
  };
  const { directed, bidirected } = graph.toJSON();
  const suggested = new Map(missingEdges.map(({ between }) => [pairKey(...between.toSorted()), between]));
  const links = [
    ...directed.map((edge) => link(edge, fair.has(pairKey(...edge)) ? "fair" : "directed")),
    ...bidirected.map((edge) => link(edge, "bidirected")),
    ...Array.from(suggested.values(), (edge) => link(edge, "suggested")).filter(({ from, to }) => from !== to),
  ];
  const drawn = new Set(links.flatMap(({ from, to }) => [pairKey(from, to), pairKey(to, from)]));
  const absent =
    fairEdges.find(([from, to]) => !graph.children(from).includes(to)) ??
    steps.find((step) => !drawn.has(pairKey(...step)));
  if (!absent) return links;
  const message = `The graph has no edge from ${quote(absent[0])} to ${quote(absent[1])} to mark.`;
  throw new FairError("unknown-edge", message, { path: absent });
}

export function arrange(roles: GraphWithRoles, options: LayoutGraphOptions, width: number): GraphLayout {
  const graph = createGraph(roles.graph);
  if (graph.nodes.length > MOST_VARIABLES) {
    const message = `A figure can show ${MOST_VARIABLES} variables, and this graph has ${graph.nodes.length}. Draw a part of it.`;
    throw new FairError("graph-too-large", message);
  }
  if (graph.nodes.length === 0) return { width: 0, height: 0, nodes: [], tiers: [], edges: [] };
  // A cause has fewer ancestors than its effect, so this order is topological. Protected variables lead their peers.
  const isProtected = (name: string): boolean =>
    roles.variables?.some((v) => v.name === name && v.role === "protected") ?? false;
  const rank = new Map(graph.nodes.map((name) => [name, 2 * graph.ancestors(name).length - Number(isProtected(name))]));
  const order = graph.nodes.toSorted((a, b) => (rank.get(a) ?? 0) - (rank.get(b) ?? 0));
  const links = markLinks(graph, order, roles, options);
  const grouped = options.tiers ?? links.filter(({ kind }) => kind !== "suggested").length > MOST_UNGROUPED_EDGES;
  const diagram = { order, links, grouped };
  const layout = layeredLayout(diagram, width) ?? columnLayout(diagram, width);
  return { ...layout, tiers: layout.tiers.filter(({ variables }) => variables.length > 1) };
}

/** The positions of a graph's variables and edges as plain data, for drawing or editing it yourself. */
export function layoutGraph(subject: GraphSubject, options: LayoutGraphOptions = {}): GraphLayout {
  checkOptions("layoutGraph", options, { ...layoutRules, width: figureRules.width });
  return arrange(withRoles("layoutGraph", subject), options, options.width ?? DEFAULT_WIDTH);
}
