import type { Point } from "../drawing/arrowhead.js";
import { textWidth } from "../drawing/text.js";

/** A rectangle, placed by its centre. */
export interface Box extends Point {
  /** The width in pixels. */
  readonly width: number;
  /** The height in pixels. */
  readonly height: number;
}

/** Where one variable is drawn. */
export interface NodeLayout extends Box {
  /** The variable. */
  readonly name: string;
}

/** A box around variables that share their causes and effects. */
export interface TierLayout extends Box {
  /** The variables inside. */
  readonly variables: readonly string[];
}

/** An edge of the graph (directed, fair or bidirected), or one that is only suggested. */
export type EdgeKind = "directed" | "fair" | "bidirected" | "suggested";

/** One drawn line. It stands for an edge from each variable of `from` to each variable of `to`. */
export interface EdgeLayout {
  /** The variables at its start. */
  readonly from: readonly string[];
  /** The variables at its end. */
  readonly to: readonly string[];
  /** What it means. */
  readonly kind: EdgeKind;
  /** Whether it lies on the highlighted path. */
  readonly highlighted: boolean;
  /** Its ends, and between them the control points of a quadratic B-spline. */
  readonly points: readonly Point[];
  /** The same curve as SVG path data. */
  readonly path: string;
}

/** The positions of a graph's parts, in pixels from its top left corner. */
export interface GraphLayout {
  /** The width of the drawing. */
  readonly width: number;
  /** The height of the drawing. */
  readonly height: number;
  /** Every variable. */
  readonly nodes: readonly NodeLayout[];
  /** The boxes around two or more variables. */
  readonly tiers: readonly TierLayout[];
  /** The lines. */
  readonly edges: readonly EdgeLayout[];
}

export const NODE_HEIGHT = 24;
export const NODE_PADDING = 10;
const NODE_STEP = NODE_HEIGHT + 4;
const TIER_PADDING = 6;
const WIDEST_NODE = 240;

const paddingOf = (tier: readonly string[]): number => (tier.length > 1 ? TIER_PADDING : 0);

/** The size of a tier whose variables are listed one under another. */
export function tierSize(tier: readonly string[]): { width: number; height: number } {
  const label = Math.max(...tier.map((name) => textWidth(name, { bold: true })));
  return {
    width: Math.min(WIDEST_NODE, Math.max(44, label + 2 * NODE_PADDING)) + 2 * paddingOf(tier),
    height: (tier.length - 1) * NODE_STEP + NODE_HEIGHT + 2 * paddingOf(tier),
  };
}

export function nodesIn({ variables, x, y, width }: TierLayout): NodeLayout[] {
  return variables.map((name, index) => ({
    name,
    x,
    y: y + (index - (variables.length - 1) / 2) * NODE_STEP,
    width: width - 2 * paddingOf(variables),
    height: NODE_HEIGHT,
  }));
}
