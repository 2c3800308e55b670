import { type GraphAnnotations, readAnnotations } from "./annotations.js";
import { checkKeys, type Names, readList, readName, readVariables, unknownVariable } from "./arguments.js";
import { FairError } from "./errors.js";
import { checkLimit } from "./limits.js";
import { connectedGroups, reach, type Step, sorted } from "./structure/search.js";
import { sortTopologically } from "./structure/topological-order.js";
import { show } from "./wording.js";

/** A graph as plain data. Equal graphs give equal JSON. */
export interface GraphJson {
  /** Every variable, sorted by name. */
  nodes: string[];
  /** `[cause, effect]` pairs, sorted. */
  directed: [string, string][];
  /** Pairs that share a hidden cause, each once with the lesser name first, sorted. */
  bidirected: [string, string][];
}

/** What a graph is made from. Order and repeats do not matter. */
export interface GraphDefinition {
  /** Every variable. When given, an edge to any other name is an error. Default: the names in the edges. */
  readonly nodes?: readonly string[];
  /** `[cause, effect]` pairs. */
  readonly directed?: readonly (readonly string[])[];
  /** Pairs that share a hidden cause. */
  readonly bidirected?: readonly (readonly string[])[];
  /** Roles, tiers and positions, for `toDagitty`. */
  readonly annotations?: GraphAnnotations;
}

/** An immutable acyclic graph with directed and bidirected edges. Lists are sorted by name unless they say otherwise. */
export interface Graph {
  /** Every variable. */
  readonly nodes: readonly string[];
  /** Roles, tiers and positions, as DAGitty text gave them. They are no part of `toJSON`. */
  readonly annotations?: Required<GraphAnnotations>;
  /** Whether the graph has a variable of this name. */
  has(name: string): boolean;
  /** The direct causes of a variable. */
  parents(variable: string): readonly string[];
  /** The direct effects of a variable. */
  children(variable: string): readonly string[];
  /** The variables joined to this one by a bidirected edge. */
  siblings(variable: string): readonly string[];
  /** The variables with a directed path to any of those given, which are themselves left out. */
  ancestors(variables: Names): string[];
  /** The variables with a directed path from any of those given, which are themselves left out. */
  descendants(variables: Names): string[];
  /** Every variable, parents before children, with ties broken by name. */
  topologicalOrder(): string[];
  /** The groups of variables that bidirected paths join. A variable with no such edge is a group of one. */
  cComponents(): string[][];
  /** The ancestors of a variable that are in its C-component or are parents of a member of it. */
  extendedParents(variable: string): string[];
  /** The graph as plain data, which `createGraph` takes back. */
  toJSON(): GraphJson;
}

type Neighbors = Record<"parents" | "children" | "siblings", readonly string[]>;

function readEdges(kind: string, edges: unknown): [string, string][] {
  const list = readList(`The ${kind} edges`, edges);
  checkLimit("edges", list.length);
  return Array.from(list, (edge, index) => {
    if (Array.isArray(edge) && edge.length === 2) return [readName(edge[0]), readName(edge[1])];
    throw new FairError("invalid-graph", `The ${kind} edge at index ${index} must be a pair of names, as ["a", "b"].`);
  });
}

function linkVariables({ nodes, directed = [], bidirected = [] }: GraphDefinition): Map<string, Neighbors> {
  const arrows = readEdges("directed", directed);
  const arcs = readEdges("bidirected", bidirected);
  checkLimit("edges", arrows.length + arcs.length);
  const names = new Set<string>();
  if (nodes !== undefined) for (const name of readList("The nodes", nodes)) names.add(readName(name));
  else for (const [a, b] of [...arrows, ...arcs]) names.add(a).add(b);
  checkLimit("variables", names.size);
  const links = new Map<string, Record<keyof Neighbors, string[]>>();
  for (const name of sorted(names)) links.set(name, { parents: [], children: [], siblings: [] });
  const link = (name: string, relation: keyof Neighbors, other: string): void => {
    const neighbors = links.get(name);
    if (!neighbors) throw unknownVariable(name, [...links.keys()], "named in an edge");
    neighbors[relation].push(other);
  };
  for (const [cause, effect] of arrows) {
    link(cause, "children", effect);
    link(effect, "parents", cause);
  }
  for (const [a, b] of arcs) {
    if (a === b)
      throw new FairError("invalid-graph", `A bidirected edge joins ${show(a)} to itself.`, { path: [a, a] });
    link(a, "siblings", b);
    link(b, "siblings", a);
  }
  for (const neighbors of links.values()) {
    for (const relation of ["parents", "children", "siblings"] as const) {
      neighbors[relation] = sorted(new Set(neighbors[relation]));
      Object.freeze(neighbors[relation]);
    }
  }
  return links;
}

/** Builds a graph from lists of edges. The input may be untrusted: its shape and size are checked, and cycles refused. */
export function createGraph(definition: GraphDefinition): Graph {
  if (isGraph(definition)) return createGraph({ ...definition.toJSON(), annotations: definition.annotations });
  checkKeys("A graph's definition", definition, ["nodes", "directed", "bidirected", "annotations"]);
  const links = linkVariables(definition);
  const nodes = Object.freeze([...links.keys()]);
  const neighborsOf = (variable: string): Neighbors => {
    const neighbors = links.get(variable);
    if (!neighbors) throw unknownVariable(String(variable), nodes);
    return neighbors;
  };
  const beyond = (variables: Names, step: Step): string[] => {
    const starts = readVariables(graph, variables, "to start from");
    return sorted(reach(starts, step)).filter((variable) => !starts.has(variable));
  };
  const pairs = (step: Step): [string, string][] =>
    nodes.flatMap((a) => Array.from(step(a), (b): [string, string] => [a, b]));
  const has = (name: string): boolean => links.has(name);
  const graph: Graph = {
    nodes,
    has,
    annotations: readAnnotations({ nodes, has }, definition.annotations),
    parents: (variable) => neighborsOf(variable).parents,
    children: (variable) => neighborsOf(variable).children,
    siblings: (variable) => neighborsOf(variable).siblings,
    ancestors: (variables) => beyond(variables, graph.parents),
    descendants: (variables) => beyond(variables, graph.children),
    topologicalOrder: () => [...order],
    cComponents: () => connectedGroups(nodes, graph.siblings).map(sorted),
    extendedParents(variable: string): string[] {
      const near = new Set([...reach([variable], graph.siblings)].flatMap((one) => [one, ...graph.parents(one)]));
      return graph.ancestors(variable).filter((ancestor) => near.has(ancestor));
    },
    toJSON: () => ({
      nodes: [...nodes],
      directed: pairs(graph.children),
      bidirected: pairs(graph.siblings).filter(([a, b]) => a < b),
    }),
  };
  const order = sortTopologically(graph, nodes);
  return Object.freeze(graph);
}

/** Recognises a graph by its shape, so that two installed copies work together. */
export function isGraph(value: unknown): value is Graph {
  const { nodes, siblings, toJSON } = (value ?? {}) as Partial<Graph>;
  return Array.isArray(nodes) && typeof siblings === "function" && typeof toJSON === "function";
}

export function requireGraph(owner: string, value: unknown): void {
  if (isGraph(value)) return;
  const message = `${owner} takes a graph, but got ${show(value)}. Make one with parseGraph or createGraph.`;
  throw new FairError("invalid-graph", message);
}
