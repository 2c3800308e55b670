import type { VariableSummary } from "../distributions/populations.js";
import { arrowhead } from "../drawing/arrowhead.js";
import { placed } from "../drawing/blocks.js";
import { contentWidth, type FigureOptions, figure } from "../drawing/figure.js";
import { boxEntry, type LegendEntry, lineEntry } from "../drawing/legend.js";
import { type Content, type Markup, markup } from "../drawing/markup.js";
import { BLUE, GRAY, GREEN, INK, MUTED, PURPLE, VERMILION } from "../drawing/palette.js";
import { textAt } from "../drawing/text.js";
import { arrange, type GraphSubject, type LayoutGraphOptions, layoutRules, withRoles } from "./layout-graph.js";
import { type Box, type EdgeKind, type EdgeLayout, NODE_PADDING, type NodeLayout } from "./shapes.js";

/** The options of `plotGraph`. */
export interface PlotGraphOptions extends FigureOptions, Omit<LayoutGraphOptions, "width"> {}

type Role = NonNullable<VariableSummary["role"]>;

// Roles differ in lightness and outline as well as in hue.
const ROLES: Record<Role, { label: string; fill: string; stroke: string; text?: string; radius: number }> = {
  protected: { label: "Protected", fill: "#b34d00", stroke: "#b34d00", text: "#fff", radius: 12 },
  adapted: { label: "Adapted", fill: "#bfe0f5", stroke: BLUE, radius: 12 },
  resolving: { label: "Resolving (kept)", fill: "#f7f0a1", stroke: "#7a7200", radius: 1 },
  unchanged: { label: "Unchanged", fill: "#fff", stroke: GRAY, radius: 12 },
};
const EDGES: Record<EdgeKind, { label: string; color: string; dash: string; weight: number }> = {
  directed: { label: "May cause", color: MUTED, dash: "none", weight: 1.3 },
  fair: { label: "Fair edge", color: GREEN, dash: "none", weight: 3 },
  bidirected: { label: "Hidden common cause", color: VERMILION, dash: "5 3", weight: 1.3 },
  suggested: { label: "Suggested by the data", color: PURPLE, dash: "2 3", weight: 2.6 },
};
const HIGHLIGHT = "#ffe066";

function rectangle({ x, y, width, height }: Box, style: Markup): Markup {
  return markup`<rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" ${style}/>`;
}

function drawEdge(edge: EdgeLayout): Content {
  const { color, dash, weight } = EDGES[edge.kind];
  const { points, path, kind } = edge;
  const size = kind === "fair" ? 11 : 8;
  return [
    markup`<path d="${path}" fill="none" stroke="${color}" stroke-width="${weight}" stroke-dasharray="${dash}"/>`,
    kind !== "suggested" && arrowhead(points[points.length - 2], points[points.length - 1], color, size),
    kind === "bidirected" && arrowhead(points[1], points[0], color),
  ];
}

function drawNode(node: NodeLayout, role: Role = "unchanged", isOutcome: boolean = false): Markup {
  const { fill, stroke, text, radius } = ROLES[role];
  const outline = isOutcome ? markup`stroke="${INK}" stroke-width="2.5"` : markup`stroke="${stroke}"`;
  const style = { anchor: "middle", color: text, bold: isOutcome || role === "protected" } as const;
  return markup`<g data-variable="${node.name}">${rectangle(node, markup`rx="${radius}" fill="${fill}" ${outline}`)}${textAt(
    node.x,
    node.y,
    node.name,
    style,
    node.width - 1.2 * NODE_PADDING,
  )}</g>`;
}

function graphLegend(
  roles: readonly (Role | undefined)[],
  edges: readonly EdgeLayout[],
  outcome?: string,
): LegendEntry[] {
  const outline = markup`<rect x="2" y="-5" width="17" height="10" rx="4" fill="#fff" stroke="${INK}" stroke-width="2.5"/>`;
  return [
    ...Object.entries(ROLES)
      .filter(([role]) => roles.includes(role as Role))
      .map(([, { label, fill, stroke }]) => boxEntry(label, fill, stroke)),
    ...(outcome === undefined ? [] : [{ label: "Outcome", swatch: outline }]),
    ...Object.entries(EDGES)
      .filter(([kind]) => edges.some((edge) => edge.kind === kind))
      .map(([, { label, color, dash, weight }]) => lineEntry(label, color, dash, weight)),
    ...(edges.some((edge) => edge.highlighted) ? [lineEntry("Highlighted path", HIGHLIGHT, "none", 8)] : []),
  ];
}

/** Draws a causal graph. Given a fit's `summary`, it also shows roles and fair edges. Returns SVG. */
export function plotGraph(subject: GraphSubject, options: PlotGraphOptions = {}): string {
  const width = contentWidth("plotGraph", options, layoutRules);
  const described = withRoles("plotGraph", subject);
  const { variables = [], outcome } = described;
  const { nodes, tiers, edges, ...size } = arrange(described, options, width);
  const roles = new Map(variables.map(({ name, role }) => [name, role]));
  const content = placed((width - size.width) / 2, 0, [
    tiers.map((tier) => rectangle(tier, markup`rx="9" fill="#e9edf0" stroke="${MUTED}" stroke-width="1.3"`)),
    edges.map(
      ({ highlighted, path }) =>
        highlighted && markup`<path d="${path}" fill="none" stroke="${HIGHLIGHT}" stroke-width="9"/>`,
    ),
    edges.map(drawEdge),
    nodes.map((node) => drawNode(node, roles.get(node.name), node.name === outcome)),
  ]);
  const heading = {
    title: "Causal graph",
    caption: tiers.length > 0 ? "An arrow to or from a gray box applies to every variable in it." : "",
    legend: graphLegend([...roles.values()], edges, outcome),
  };
  return figure(heading, options, { content, height: size.height });
}
