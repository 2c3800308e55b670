import type { Graph } from "@fair/graph";
import { type GraphLayout, type LayoutGraphOptions, layoutGraph } from "@fair/plot";
import { type Choices, hasEdge } from "../../setup/choices.ts";

const SPACING = 16;

/**
 * The layout of the linked variables, with the others in rows below. Left to the layout, a new file's variables
 * would stand in one column, too tall to drag across.
 */
export function arrange(
  graph: Graph,
  { protectedAttribute, fairEdges }: Choices,
  { width, highlight, missingEdges = [] }: LayoutGraphOptions & { width: number },
): GraphLayout {
  const { nodes, directed, bidirected } = graph.toJSON();
  const linked = new Set([...directed, ...bidirected].flat());
  const layout = layoutGraph(
    {
      graph: { directed, bidirected },
      fairEdges: fairEdges.filter((edge) => hasEdge(directed, edge)),
      variables: protectedAttribute === undefined ? [] : [{ name: protectedAttribute, role: "protected" }],
    },
    { width, highlight, missingEdges: missingEdges.filter(({ between }) => between.every((name) => linked.has(name))) },
  );
  const loose = layoutGraph({ nodes: nodes.filter((name) => !linked.has(name)) }, { width }).nodes;
  if (loose.length === 0) return layout;
  // The rows are centered on the layout, and so may start left of its origin.
  const rows: (typeof loose)[] = [[]];
  const lengthOf = (row: typeof loose): number => row.reduce((sum, box) => sum + box.width + SPACING, -SPACING);
  for (const box of loose) {
    const longer = [...rows[rows.length - 1], box];
    if (lengthOf(longer) > width && longer.length > 1) rows.push([box]);
    else rows[rows.length - 1] = longer;
  }
  const step = loose[0].height + SPACING;
  const top = layout.height && layout.height + SPACING;
  const placed = rows.flatMap((row, line) =>
    row.map((box, place) => ({
      ...box,
      x: (layout.width - lengthOf(row)) / 2 + lengthOf(row.slice(0, place + 1)) - box.width / 2,
      y: top + (line + 0.5) * step,
    })),
  );
  return { ...layout, height: top + rows.length * step, nodes: [...layout.nodes, ...placed] };
}
