import { checkKeys, type Names, readVariables } from "../arguments.js";
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { reach, sorted } from "../structure/search.js";
import { show, showAll } from "../wording.js";

/** Which paths from the protected attribute count as unfair. */
export interface WalkOptions {
  /** The protected variable, or several that are set together. */
  readonly protectedAttribute: Names;
  /** Descendants of the protected attribute that keep their values. Every edge into one counts as fair. */
  readonly resolving?: readonly string[];
  /** Edges over which the effect sees its cause as observed, each as `"a->b"` or `["a", "b"]`. */
  readonly fairEdges?: readonly (string | readonly [string, string])[];
  /** Whether non-descendants that are associated with the protected attribute move too. Default: "keep". */
  readonly spurious?: "keep" | "remove";
  /** A variable that new rows lack. It moves as late as the graph allows, so that others seldom condition on it. */
  readonly outcome?: string;
}

/** The options, checked against a graph. */
export interface Policy {
  readonly graph: Graph;
  readonly attributes: ReadonlySet<string>;
  /** Descendants of the attributes, without the attributes. */
  readonly descendants: ReadonlySet<string>;
  /** Descendants whose every incoming edge is fair, whichever way that was said. */
  readonly resolving: ReadonlySet<string>;
  /** The edges that the caller marked, sorted. */
  readonly fairEdges: [string, string][];
  /** The attributes, and what they reach over edges that are not fair. */
  readonly affected: ReadonlySet<string>;
  /** The non-descendants that move. */
  readonly confounders: ReadonlySet<string>;
  /** The outcome and its descendants. */
  readonly late: ReadonlySet<string>;
  /** Whether `effect` sees its parent `cause` as observed. */
  isFair(cause: string, effect: string): boolean;
}

function splitEdge(graph: Graph, edge: unknown): unknown[] {
  if (typeof edge !== "string") return Array.isArray(edge) ? edge : [];
  const unquote = (name: string): string => (graph.has(name) ? name : name.replace(/^"(.*)"$/s, "$1"));
  return edge.includes("<->") ? [] : edge.split(/->|→/).map((name) => unquote(name.trim()));
}

function readFairEdge(graph: Graph, edge: unknown): [string, string] {
  const ends = splitEdge(graph, edge);
  if (ends.length !== 2) {
    const message = `A fair edge is one directed edge, written "a->b" or ["a", "b"], but got ${show(edge)}.`;
    throw new FairError("invalid-option", message);
  }
  const [cause, effect] = ends.flatMap((end) => [...readVariables(graph, [end], "in a fair edge")]);
  const parents = graph.parents(effect);
  if (parents.includes(cause)) return [cause, effect];
  const hint = graph.parents(cause).includes(effect)
    ? "It points the other way."
    : `The parents of ${show(effect)} are: ${showAll(parents) || "none"}.`;
  const message = `The fair edge ${show(cause)} -> ${show(effect)} is not in the graph. ${hint}`;
  throw new FairError("unknown-edge", message, { path: [cause, effect] });
}

/** The effects of each cause's fair edges. */
function readFairEdges(graph: Graph, edges: unknown): Map<string, Set<string>> {
  if (!Array.isArray(edges)) {
    throw new FairError("invalid-option", `The option "fairEdges" must be a list, but is ${show(edges)}.`);
  }
  const marked = new Map<string, Set<string>>();
  for (const edge of edges) {
    const [cause, effect] = readFairEdge(graph, edge);
    marked.set(cause, (marked.get(cause) ?? new Set<string>()).add(effect));
  }
  return marked;
}

function checkResolving(variable: string, attributes: ReadonlySet<string>, descendants: ReadonlySet<string>): void {
  if (descendants.has(variable)) return;
  const problem = attributes.has(variable)
    ? "is protected"
    : `is not a descendant of ${showAll([...attributes], " or ")}`;
  const message = `The resolving variable ${show(variable)} ${problem}. Only a descendant can be resolving: leave it out, or correct the graph.`;
  throw new FairError("invalid-resolving", message, { column: variable });
}

/** With nothing given, a path is open when it has no collider: it climbs, may cross one arc, and descends. */
function associatedWith(graph: Graph, attributes: ReadonlySet<string>): Set<string> {
  const above = [...reach(attributes, graph.parents)];
  return reach([...above, ...above.flatMap((variable) => graph.siblings(variable))], graph.children);
}

export function readPolicy(owner: string, graph: Graph, options: WalkOptions): Policy {
  requireGraph(owner, graph);
  checkKeys(owner, options, ["protectedAttribute", "resolving", "fairEdges", "spurious", "outcome"]);
  const { spurious = "keep" } = options;
  if (spurious !== "keep" && spurious !== "remove") {
    throw new FairError(
      "invalid-option",
      `The option "spurious" must be "keep" or "remove", but is ${show(spurious)}.`,
    );
  }
  const attributes = new Set(sorted(readVariables(graph, options.protectedAttribute ?? [], "the protected attribute")));
  if (attributes.size === 0) throw new FairError("missing-option", `${owner} needs the option "protectedAttribute".`);
  const descendants = new Set(graph.descendants([...attributes]));
  const named = readVariables(graph, options.resolving ?? [], "a resolving variable");
  for (const variable of named) checkResolving(variable, attributes, descendants);
  const marked = readFairEdges(graph, options.fairEdges ?? []);
  const isDownstream = (variable: string): boolean => attributes.has(variable) || descendants.has(variable);
  // An attribute says something about hidden causes only together with the values that it really arose from.
  const isFair = (cause: string, effect: string): boolean =>
    named.has(effect) || marked.get(cause)?.has(effect) || (attributes.has(effect) && isDownstream(cause));
  const associated = spurious === "remove" ? associatedWith(graph, attributes) : [];
  return {
    graph,
    attributes,
    descendants,
    resolving: new Set([...descendants].filter((one) => graph.parents(one).every((parent) => isFair(parent, one)))),
    fairEdges: sorted(marked.keys()).flatMap((cause) =>
      sorted(marked.get(cause) ?? []).map((effect): [string, string] => [cause, effect]),
    ),
    affected: reach(attributes, (cause) => graph.children(cause).filter((effect) => !isFair(cause, effect))),
    confounders: new Set([...associated].filter((variable) => !isDownstream(variable))),
    late: reach(readVariables(graph, options.outcome ?? [], "the outcome"), graph.children),
    isFair,
  };
}
