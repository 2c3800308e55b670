import { type Graph, requireGraph } from "../graph.js";

const PLAIN_NAME = /^[A-Za-z_]\w*$/;
const KEYWORD = /^(dag|digraph|graph|subgraph|node|edge|strict)$/i;

/** DAGitty and DOT leave other backslashes alone, so one is doubled only where it would read as an escape. */
function quoted(name: string): string {
  return `"${name.replace(/"|\\(?=["\\\r\n]|$)/g, "\\$&")}"`;
}

export function formatName(name: string): string {
  return PLAIN_NAME.test(name) && !KEYWORD.test(name) ? name : quoted(name);
}

function write(
  graph: Graph,
  header: string,
  arc: (a: string, b: string) => string,
  node: (name: string) => string = formatName,
): string {
  const { nodes, directed, bidirected } = graph.toJSON();
  const statements = [
    ...nodes.map(node),
    ...directed.map((edge) => edge.map(formatName).join(" -> ")),
    ...bidirected.map(([a, b]) => arc(formatName(a), formatName(b))),
  ];
  return `${header} {\n${statements.map((statement) => `  ${statement}\n`).join("")}}\n`;
}

function annotatedNode({ annotations }: Graph): (name: string) => string {
  const roles = (["exposure", "outcome", "adjusted"] as const).map((role) => ({
    role,
    names: new Set(annotations?.[role]),
  }));
  const positions = new Map(Object.entries(annotations?.positions ?? {}));
  const tiers = new Map(annotations?.tiers?.flatMap((tier, index) => tier.map((name) => [name, index + 1])));
  return (name) => {
    const at = positions.get(name);
    const marks = [
      ...roles.filter(({ names }) => names.has(name)).map(({ role }) => role),
      ...(tiers.has(name) ? [`tier=${tiers.get(name)}`] : []),
      ...(at ? [`pos="${at}"`] : []),
    ];
    return marks.length > 0 ? `${formatName(name)} [${marks}]` : formatName(name);
  };
}

/** The graph and its annotations as DAGitty text, which `parseGraph` reads back. */
export function toDagitty(graph: Graph): string {
  requireGraph("toDagitty", graph);
  return write(graph, "dag", (a, b) => `${a} <-> ${b}`, annotatedNode(graph));
}

/** The graph in Graphviz's DOT language, with bidirected edges dashed. `parseGraph` reads it back. */
export function toDot(graph: Graph): string {
  requireGraph("toDot", graph);
  return write(graph, "digraph", (a, b) => `${a} -> ${b} [dir=both, style=dashed, constraint=false]`);
}
