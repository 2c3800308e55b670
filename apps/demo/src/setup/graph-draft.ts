// The graph while it is edited. Unlike a Graph, it may hold a cycle, or text that does not parse yet.
import { isFairError } from "@fair/core";
import { createGraph, type Graph, type GraphJson, parseGraph, toDagitty } from "@fair/graph";
import { type Edge, hasEdge, withEdge } from "./choices.ts";

export interface Fault {
  readonly message: string;
  /** The variables round a cycle, with the first again at the end. */
  readonly cycle?: readonly string[];
  /** Whether the text is at fault, so that the drawing shows an earlier state. */
  readonly isInText?: boolean;
}

export interface Draft {
  /** What the drawing's controls edit. The newest edge is last. */
  readonly parts: GraphJson;
  /** Those parts, less the newest edge of each cycle. */
  readonly graph: Graph;
  readonly text: string;
  readonly fault?: Fault;
}

export const MOST_VARIABLES = 60;

/** A name as DAGitty text, quoted as the library would. */
function written(name: string): string {
  return toDagitty(createGraph({ nodes: [name] })).replace(/^dag \{\n +|\n\}\n$/g, "");
}

/** One line for each cause. toDagitty gives one for each edge, and takes no cycle. */
export function graphText({ nodes, directed, bidirected }: GraphJson, order: readonly string[]): string {
  const names = new Map(nodes.map((name) => [name, written(name)]));
  const arrows = order.flatMap((cause) => {
    const own = new Set(directed.flatMap(([from, to]) => (from === cause ? [to] : [])));
    const effects = order.filter((effect) => own.has(effect)).map((effect) => names.get(effect));
    if (effects.length === 0) return [];
    return `${names.get(cause)} -> ${effects.length > 1 ? `{ ${effects.join(" ")} }` : effects[0]}`;
  });
  const arcs = bidirected.map(([a, b]) => `${names.get(a)} <-> ${names.get(b)}`);
  const linked = new Set([...directed, ...bidirected].flat());
  const loose = order.filter((name) => !linked.has(name)).map((name) => names.get(name));
  return [...arrows, ...arcs, ...loose].join("\n");
}

function faultOf(error: unknown): Fault {
  if (!isFairError(error)) throw error;
  return { message: error.message, cycle: error.code === "cyclic-graph" ? error.details.path : undefined };
}

function stepsOf(path: readonly string[]): Edge[] {
  return path.slice(1).map((name, index) => [path[index], name]);
}

/** A cycle as a path that the drawn graph holds, and the steps that lead from its end back to its start. */
export function splitCycle({ graph, fault }: Draft): { path?: string[]; closing: Edge[] } {
  const steps = stepsOf(fault?.cycle ?? []);
  const isAbsent = ([from, to]: Edge): boolean => !graph.has(from) || !graph.children(from).includes(to);
  const start = steps.findIndex(isAbsent) + 1;
  const turned = [...steps.slice(start), ...steps.slice(0, start)];
  const held = turned.findIndex(isAbsent);
  return {
    path: held > 0 ? turned.slice(0, held + 1).map(([from]) => from) : undefined,
    closing: turned.slice(held),
  };
}

function breakCycles(parts: GraphJson): Pick<Draft, "graph" | "fault"> {
  try {
    return { graph: createGraph(parts) };
  } catch (error) {
    const fault = faultOf(error);
    const newest = parts.directed.findLast((edge) => hasEdge(stepsOf(fault.cycle ?? []), edge));
    if (!newest) throw error;
    return { graph: breakCycles({ ...parts, directed: withEdge(parts.directed, newest, false) }).graph, fault };
  }
}

export function draftFromParts(parts: GraphJson): Draft {
  const { graph, fault } = breakCycles(parts);
  return { parts, graph, fault, text: graphText(parts, graph.topologicalOrder()) };
}

/** Keeps the text as typed. While it is at fault, the rest stays as it was. */
export function draftFromText(text: string, previous: Draft, columns: readonly string[]): Draft {
  const refuse = (fault: Fault): Draft => ({ ...previous, text, fault: { ...fault, isInText: true } });
  try {
    const graph = text.trim() === "" ? createGraph({}) : parseGraph(text);
    const stranger = graph.nodes.find((name) => !columns.includes(name));
    if (stranger !== undefined) {
      const known = columns.slice(0, MOST_VARIABLES).map(written).join(", ");
      return refuse({ message: `The data has no column ${JSON.stringify(stranger)}. Use one of these: ${known}.` });
    }
    if (graph.nodes.length > MOST_VARIABLES) {
      return refuse({ message: `This page draws up to ${MOST_VARIABLES} variables. For more, use the fair command.` });
    }
    return { parts: graph.toJSON(), graph, text };
  } catch (error) {
    return refuse(faultOf(error));
  }
}

export function setArrow(parts: GraphJson, edge: Edge, isPresent: boolean): GraphJson {
  return { ...parts, directed: withEdge(parts.directed, edge, isPresent) };
}

export function setHiddenCause(parts: GraphJson, pair: Edge, isPresent: boolean): GraphJson {
  return { ...parts, bidirected: withEdge(parts.bidirected, pair.toSorted() as Edge, isPresent) };
}

export function setVariable(parts: GraphJson, name: string, isPresent: boolean): GraphJson {
  const nodes = parts.nodes.filter((other) => other !== name);
  if (isPresent) return { ...parts, nodes: [...nodes, name] };
  const elsewhere = (edge: Edge): boolean => !edge.includes(name);
  return { nodes, directed: parts.directed.filter(elsewhere), bidirected: parts.bidirected.filter(elsewhere) };
}
