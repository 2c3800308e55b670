// Definitions applied literally, by listing every path.
import type { Graph } from "../src/index.js";

export interface Path {
  readonly nodes: string[];
  readonly edges: ("->" | "<-" | "<->")[];
}

export function allPaths(graph: Graph, from: string): Path[] {
  const { directed, bidirected } = graph.toJSON();
  const moves = [
    ...directed.flatMap(([a, b]) => [[a, "->", b] as const, [b, "<-", a] as const]),
    ...bidirected.flatMap(([a, b]) => [[a, "<->", b] as const, [b, "<->", a] as const]),
  ];
  const paths: Path[] = [{ nodes: [from], edges: [] }];
  for (const { nodes, edges } of paths) {
    for (const [a, edge, b] of moves) {
      if (a === nodes.at(-1) && !nodes.includes(b)) paths.push({ nodes: [...nodes, b], edges: [...edges, edge] });
    }
  }
  return paths;
}

/** Where paths made of one kind of edge end, the start included. */
export function endsOf(graph: Graph, from: string, edge: Path["edges"][number]): string[] {
  const paths = allPaths(graph, from).filter(({ edges }) => edges.every((one) => one === edge));
  return [...new Set(paths.map(({ nodes }) => nodes[nodes.length - 1]))].sort();
}

export function isOpen(graph: Graph, { nodes, edges }: Path, given: readonly string[]): boolean {
  return nodes.slice(1, -1).every((node, i) => {
    const isCollider = edges[i].endsWith(">") && edges[i + 1].startsWith("<");
    return isCollider ? [node, ...graph.descendants(node)].some((one) => given.includes(one)) : !given.includes(node);
  });
}
