// Sparse graphs are laid out in layers by dagre.
import { Graph, layout } from "@dagrejs/dagre";
import type { Point } from "../drawing/arrowhead.js";
import { extent } from "../drawing/numbers.js";
import { curve } from "./curve.js";
import { bundle, type Diagram } from "./links.js";
import { type Box, type GraphLayout, nodesIn, type TierLayout, tierSize } from "./shapes.js";

const MOST_TIERS = 60;
const MARGIN = 5;
const SPACINGS = [
  { rankdir: "LR", ranksep: 64, nodesep: 30, edgesep: 20 },
  { rankdir: "LR", ranksep: 40, nodesep: 26, edgesep: 18 },
  { rankdir: "TB", ranksep: 38, nodesep: 24, edgesep: 16 },
] as const;

/** Dagre's own size leaves out the edges that pass outside every node. */
function boundsOf(
  boxes: readonly Box[],
  points: readonly Point[],
): Record<"left" | "top" | "width" | "height", number> {
  const [left, right] = extent([
    ...points.map(({ x }) => x),
    ...boxes.flatMap(({ x, width }) => [x - width / 2, x + width / 2]),
  ]);
  const [top, bottom] = extent([
    ...points.map(({ y }) => y),
    ...boxes.flatMap(({ y, height }) => [y - height / 2, y + height / 2]),
  ]);
  return {
    left: left - MARGIN,
    top: top - MARGIN,
    width: right - left + 2 * MARGIN,
    height: bottom - top + 2 * MARGIN,
  };
}

/** The first arrangement that fits the width. None when the graph is so dense that its lines would tangle. */
export function layeredLayout(diagram: Diagram, width: number): GraphLayout | undefined {
  const { tiers, bundles } = bundle(diagram);
  if (tiers.length > MOST_TIERS || bundles.length > 2 * tiers.length + 1) return undefined;
  for (const spacing of SPACINGS) {
    // Indices serve as keys, because dagre keeps nodes in plain objects.
    const graph = new Graph({ multigraph: true }).setGraph({ ...spacing });
    for (const [index, tier] of tiers.entries()) graph.setNode(`${index}`, tierSize(tier));
    for (const [index, { from, to }] of bundles.entries()) graph.setEdge(`${from}`, `${to}`, {}, `${index}`);
    layout(graph);
    const boxes = tiers.map((variables, index): TierLayout => {
      const { x, y } = graph.node(`${index}`);
      return { variables, x, y, ...tierSize(variables) };
    });
    const routes = bundles.map(({ from, to }, index): Point[] => graph.edge(`${from}`, `${to}`, `${index}`).points);
    const bounds = boundsOf(boxes, routes.flat());
    if (bounds.width > width) continue;
    const shift = <Part extends Point>(part: Part): Part => ({
      ...part,
      x: part.x - bounds.left,
      y: part.y - bounds.top,
    });
    const edges = bundles.map((link, i) => ({
      ...link,
      from: tiers[link.from],
      to: tiers[link.to],
      ...curve(routes[i].map(shift)),
    }));
    const shifted = boxes.map(shift);
    return { width: bounds.width, height: bounds.height, nodes: shifted.flatMap(nodesIn), tiers: shifted, edges };
  }
  return undefined;
}
