// One person's moves across the plane. Plain markup, so that a drag redraws without Plot.
import { arrowhead, type Point } from "../drawing/arrowhead.js";
import { type LegendEntry, lineEntry } from "../drawing/legend.js";
import { type Content, markup } from "../drawing/markup.js";
import { clamp, extent, formatFor, type Range } from "../drawing/numbers.js";
import { GREEN, INK, PURPLE, VERMILION } from "../drawing/palette.js";
import { textAt, textWidth } from "../drawing/text.js";

/** One stop on a person's path, in the data's units. */
export interface Stop extends Point {
  /** The model's score there. It is written beside the stop. */
  readonly score?: number;
}

/** One way of moving a person. */
export interface TransportPath {
  /** Its name in the legend. */
  readonly label: string;
  /** The person as observed, and then after each move. */
  readonly points: readonly Stop[];
}

export interface Plane {
  readonly x: Range;
  readonly y: Range;
}

export const PATH_STYLES: readonly { color: string; dash: string }[] = [
  { color: INK, dash: "none" },
  { color: VERMILION, dash: "7 3" },
  { color: GREEN, dash: "2 2.5" },
  { color: PURPLE, dash: "9 3 2 3" },
];
const LABEL_HEIGHT = 14;

export function pathEntries(paths: readonly TransportPath[]): LegendEntry[] {
  return paths.map(({ label }, i) => lineEntry(label, PATH_STYLES[i].color, PATH_STYLES[i].dash));
}

interface Obstacle extends Point {
  readonly width: number;
}

/** The place around a stop that covers least of the stops, lines and labels so far. */
function labelSpot(stop: Point, width: number, obstacles: readonly Obstacle[], plane: Plane): Obstacle {
  const directions = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
    [0, -2],
    [0, 2],
  ];
  const spots = directions.map(([across, down]) => ({
    x: clamp(stop.x + across * (width / 2 + 8), [plane.x[0] + width / 2, plane.x[1] - width / 2]),
    y: clamp(stop.y + down * LABEL_HEIGHT, [plane.y[0] + 7, plane.y[1] - 7]),
    width,
  }));
  const covered = (spot: Obstacle): number =>
    obstacles
      .filter((other) => Math.abs(other.x - spot.x) < (other.width + width) / 2 + 2)
      .filter((other) => Math.abs(other.y - spot.y) < (other.width > 8 ? LABEL_HEIGHT - 1 : 9))
      .reduce((sum, other) => sum + other.width ** 2, 0);
  return spots.reduce((best, spot) => (covered(spot) < covered(best) ? spot : best));
}

function alongLine(stops: readonly Point[]): Obstacle[] {
  return stops.slice(1).flatMap((end, i) => {
    const count = Math.ceil(Math.hypot(end.x - stops[i].x, end.y - stops[i].y) / 6);
    const between = (from: number, to: number, step: number): number => from + ((to - from) * step) / count;
    return Array.from({ length: count }, (_, n) => ({
      x: between(stops[i].x, end.x, n),
      y: between(stops[i].y, end.y, n),
      width: 2,
    }));
  });
}

function drawLine(stops: readonly Point[], { color, dash }: (typeof PATH_STYLES)[number]): Content {
  const points = stops.map(({ x, y }) => markup`${x},${y} `);
  return [
    markup`<polyline points="${points}" fill="none" stroke="${color}" stroke-width="2" stroke-dasharray="${dash}"/>`,
    stops
      .slice(1)
      .map((end, i) => Math.hypot(end.x - stops[i].x, end.y - stops[i].y) > 10 && arrowhead(stops[i], end, color, 11)),
  ];
}

/** `plane` is the plotting area in pixels. A stop beyond it is drawn at its edge, and `clipped` says so. */
export function drawPaths(
  paths: readonly TransportPath[],
  toPixel: (point: Point) => Point,
  plane: Plane,
): { content: Content; clipped: boolean } {
  let clipped = false;
  const routes = paths.map(({ points }) =>
    points.map(({ score, ...point }): Stop => {
      const { x, y } = toPixel(point);
      const stop = { x: clamp(x, plane.x), y: clamp(y, plane.y), score };
      clipped ||= Math.hypot(stop.x - x, stop.y - y) > 1;
      return stop;
    }),
  );
  const [low, high] = extent(routes.flat().map(({ score }) => score ?? 0));
  const format = formatFor(Math.max(-low, high));
  const obstacles = [...routes.flatMap(alongLine), ...routes.flat().map((stop) => ({ ...stop, width: 8 }))];
  const written = new Set<string>();
  const labels = routes.map((stops, route) =>
    stops.map((stop, index) => {
      // A move of the group alone changes the score and not the place, so one label tells both scores.
      const scores = stops.filter(({ x, y }) => x === stop.x && y === stop.y).flatMap(({ score }) => score ?? []);
      const text = [...new Set(scores.map(format))].join(" → ");
      const key = `${stop.x} ${stop.y} ${text}`;
      if (!text || written.has(key)) return false;
      written.add(key);
      const style = {
        bold: true,
        halo: true,
        anchor: "middle",
        color: index ? PATH_STYLES[route].color : INK,
      } as const;
      const spot = labelSpot(stop, textWidth(text, style), obstacles, plane);
      obstacles.push(spot);
      return textAt(spot.x, spot.y, text, style);
    }),
  );
  const starts = routes.map(
    ([{ x, y }]) => markup`<circle cx="${x}" cy="${y}" r="6" fill="${INK}" stroke="#fff" stroke-width="2"/>`,
  );
  return { content: [routes.map((stops, i) => drawLine(stops, PATH_STYLES[i])), labels, starts], clipped };
}
