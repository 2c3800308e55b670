// Sparse graphs are laid out in layers by dagre.
import { Graph, layout } from "@dagrejs/dagre";
import { curve } from "./curve.js";
import { bundle, type Diagram } from "./links.js";
import { type GraphLayout, nodesIn, type TierLayout, tierSize } from "./shapes.js";

const MOST_TIERS = 60;
const SPACINGS = [
  { rankdir: "LR", ranksep: 64, nodesep: 30, edgesep: 20 },
  { rankdir: "LR", ranksep: 40, nodesep: 26, edgesep: 18 },
  { rankdir: "TB", ranksep: 38, nodesep: 24, edgesep: 16 },
] as const;

/** The first arrangement that fits the width. None when the graph is so dense that its lines would tangle. */
export function layeredLayout(diagram: Diagram, width: number): GraphLayout | undefined {
  const { tiers, bundles } = bundle(diagram);
  if (tiers.length > MOST_TIERS || bundles.length > 2 * tiers.length + 1) return undefined;
  for (const spacing of SPACINGS) {
    // Indices serve as keys, because dagre keeps nodes in plain objects.
    const graph = new Graph({ multigraph: true }).setGraph({ ...spacing, marginx: 4, marginy: 4 });
    for (const [index, tier] of tiers.entries()) graph.setNode(`${index}`, tierSize(tier));
    for (const [index, { from, to }] of bundles.entries()) graph.setEdge(`${from}`, `${to}`, {}, `${index}`);
    layout(graph);
    const edges = bundles.map(({ from, to, kind, highlighted }, index) => ({
      from: tiers[from],
      to: tiers[to],
      kind,
      highlighted,
      ...curve(graph.edge(`${from}`, `${to}`, `${index}`).points),
    }));
    const size = graph.graph();
    if (size.width > width) continue;
    const boxes = tiers.map((variables, index): TierLayout => {
      const { x, y } = graph.node(`${index}`);
      return { variables, x, y, ...tierSize(variables) };
    });
    return { width: size.width, height: size.height, nodes: boxes.flatMap(nodesIn), tiers: boxes, edges };
  }
  return undefined;
}
