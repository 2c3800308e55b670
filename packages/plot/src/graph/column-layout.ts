// Dense graphs, and those too wide for the page, are laid out as one column of tiers, causes first.
// Arrows that skip a tier run down rails on the left. Marked edges are arcs on the right, between single variables.
import type { Point } from "../drawing/arrowhead.js";
import { curve } from "./curve.js";
import { type Bundle, bundle, type Diagram, isDirected, type Link } from "./links.js";
import { type Box, type EdgeLayout, type GraphLayout, nodesIn, type TierLayout, tierSize } from "./shapes.js";

const TIER_GAP = 24;
const CLEARANCE = 22;
const CORNER = 7;

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Numbers the spans from 0 so that no two that overlap share a lane, with short ones innermost. */
function assignLanes(spans: readonly Span[]): number[] {
  const taken: Span[][] = [];
  const lanes = new Map<Span, number>();
  for (const span of spans.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
    const free = taken.findIndex((lane) => lane.every((other) => other.end < span.start || other.start > span.end));
    const lane = free < 0 ? taken.push([]) - 1 : free;
    taken[lane].push(span);
    lanes.set(span, lane);
  }
  return spans.map((span) => lanes.get(span) ?? 0);
}

/** The lane of each tier that has arrows to tiers beyond the next. */
function railLanes(skips: readonly Bundle[]): Map<number, number> {
  const ends = new Map<number, number>();
  for (const { from, to } of skips) ends.set(from, Math.max(to, ends.get(from) ?? 0));
  const spans = Array.from(ends, ([start, end]) => ({ start, end }));
  return new Map(assignLanes(spans).map((lane, index) => [spans[index].start, lane]));
}

/** Arrows enter a tall box side by side, and a short one at one point. */
function entryHeight(box: Box, index: number, count: number): number {
  const step = (box.height - 26) / count >= 9 ? Math.min(14, (box.height - 26) / count) : 0;
  return step ? box.y - 4 + (index - (count - 1) / 2) * step : box.y - 5;
}

function rail(source: Box, target: Box, x: number, entry: number): Point[] {
  const exit = source.y + source.height / 2 - (source.height > 30 ? 12 : 6);
  return [
    { x: source.x - source.width / 2, y: exit },
    { x: x + 2 * CORNER, y: exit },
    { x, y: exit },
    { x, y: exit + 2 * CORNER },
    { x, y: entry - 2 * CORNER },
    { x, y: entry },
    { x: x + 2 * CORNER, y: entry },
    { x: target.x - target.width / 2, y: entry },
  ];
}

function arc(source: Box, target: Box, x: number): Point[] {
  const [start, end] = [source, target].map((box) => ({ x: box.x + box.width / 2, y: box.y }));
  return [start, { x, y: start.y }, { x, y: end.y }, end];
}

function stackTiers(tiers: readonly string[][], left: number, width: number): TierLayout[] {
  let top = 2;
  return tiers.map((variables) => {
    const { height } = tierSize(variables);
    top += height + TIER_GAP;
    return { variables, x: left + width / 2, y: top - TIER_GAP - height / 2, width, height };
  });
}

export function columnLayout(diagram: Diagram, width: number): GraphLayout {
  const plain = diagram.links
    .filter(isDirected)
    .map((link): Link => ({ ...link, kind: "directed", highlighted: false }));
  const { tiers, bundles: all } = bundle({ ...diagram, links: plain });
  const marked = diagram.links.filter((link) => link.kind !== "directed" || link.highlighted);
  const tierOf = new Map(tiers.flatMap((tier, index) => tier.map((name) => [name, index] as const)));
  const asArcs = new Map<string, number>();
  for (const link of marked.filter(isDirected)) {
    const pair = `${tierOf.get(link.from)} ${tierOf.get(link.to)}`;
    asArcs.set(pair, (asArcs.get(pair) ?? 0) + 1);
  }
  // Where arcs show every edge between two tiers, a plain arrow would add one that is not there.
  const bundles = all.filter(({ from, to }) => asArcs.get(`${from} ${to}`) !== tiers[from].length * tiers[to].length);
  const skips = bundles.filter(({ from, to }) => to > from + 1);
  const rails = railLanes(skips);
  const row = new Map(tiers.flat().map((name, index) => [name, index]));
  const arcLanes = assignLanes(
    marked.map((link) => {
      const [start, end] = [link.from, link.to].map((name) => row.get(name) ?? 0).sort((a, b) => a - b);
      return { start, end };
    }),
  );

  const [railCount, arcCount] = [[...rails.values()], arcLanes].map((lanes) =>
    lanes.reduce((a, b) => Math.max(a, b + 1), 0),
  );
  const fixed = 4 + (railCount && CLEARANCE) + (arcCount && CLEARANCE);
  const lanes = Math.max(0, railCount - 1) + Math.max(0, arcCount - 1);
  const widest = Math.max(...tiers.map((tier) => tierSize(tier).width), Math.min(190, 0.3 * width));
  const boxWidth = Math.min(widest, Math.max(0.45 * width, width - fixed - 7 * lanes));
  const laneWidth = Math.min(18, (width - fixed - boxWidth) / Math.max(1, lanes));
  const left = 2 + (railCount && CLEARANCE + (railCount - 1) * laneWidth);
  const boxes = stackTiers(tiers, left, boxWidth);
  const nodes = boxes.flatMap(nodesIn);

  const route = ({ from, to }: Bundle): Point[] => {
    const [source, target] = [boxes[from], boxes[to]];
    if (to === from + 1) {
      return [
        { x: source.x, y: source.y + source.height / 2 },
        { x: target.x, y: target.y - target.height / 2 },
      ];
    }
    const lane = rails.get(from) ?? 0;
    const arriving = skips.filter((skip) => skip.to === to).map((skip) => rails.get(skip.from) ?? 0);
    const entry = entryHeight(target, arriving.filter((other) => other < lane).length, arriving.length);
    return rail(source, target, left - CLEARANCE - lane * laneWidth, entry);
  };
  const edges: EdgeLayout[] = [
    ...bundles.map((link) => ({ ...link, from: tiers[link.from], to: tiers[link.to], ...curve(route(link)) })),
    ...marked.map((link, index) => {
      const [source, target] = [link.from, link.to].map((name) => nodes[row.get(name) ?? 0]);
      const x = left + boxWidth + CLEARANCE + arcLanes[index] * laneWidth;
      return { ...link, from: [link.from], to: [link.to], ...curve(arc(source, target, x)) };
    }),
  ];
  const last = boxes[boxes.length - 1];
  return {
    width: fixed + boxWidth + lanes * laneWidth,
    height: last.y + last.height / 2 + 2,
    nodes,
    tiers: boxes,
    edges,
  };
}
