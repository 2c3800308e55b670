// A model's score over the plane, as labelled level curves.
import { FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import type { Point } from "../drawing/arrowhead.js";
import type { Content } from "../drawing/markup.js";
import { chooseTicks, extent, type Range } from "../drawing/numbers.js";
import { GRAY, MUTED } from "../drawing/palette.js";
import type { Panel } from "../drawing/panel.js";
import { textAt, textWidth } from "../drawing/text.js";

export type Score = (x: number, y: number) => number;

const PROBES = 12;
const LABEL = { size: 10, color: MUTED, anchor: "middle", halo: true } as const;

function checked(score: Score): Score {
  return (x, y) => {
    const value = score(x, y);
    if (Number.isFinite(value)) return value;
    throw new FairError("invalid-score", `The score at (${x}, ${y}) is ${quote(value)}. It must be a finite number.`);
  };
}

/** Points just inside the frame, clockwise from its top left corner. */
function rim(chart: Panel, domain: { x: Range; y: Range }, inset: number): Point[] {
  const [left, right] = domain.x.map((value, end) => chart.x.toPixel(value) + (end ? -inset : inset));
  const [bottom, top] = domain.y.map((value, end) => chart.y.toPixel(value) + (end ? 10 : -10));
  const side = (from: Point, to: Point): Point[] =>
    Array.from({ length: 100 }, (_, i) => ({
      x: from.x + ((to.x - from.x) * i) / 100,
      y: from.y + ((to.y - from.y) * i) / 100,
    }));
  const ends = [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ];
  return ends.flatMap((end, i) => side(end, ends[(i + 1) % 4]));
}

export function levelCurves(
  model: Score,
  domain: { x: Range; y: Range },
  sampled: Plot.ContourOptions,
): { mark: Plot.Markish; labels: (chart: Panel) => Content } {
  const score = checked(model);
  const along = ([low, high]: Range): number[] =>
    Array.from({ length: PROBES + 1 }, (_, i) => low + ((high - low) * i) / PROBES);
  const range = extent(along(domain.x).flatMap((x) => along(domain.y).map((y) => score(x, y))));
  if (range[0] === range[1]) return { mark: null, labels: () => false };
  const ticks = chooseTicks({ domain: range }, 330, "up");
  const thresholds = ticks.values.filter((level) => level > range[0] && level < range[1]);
  const labels = (chart: Panel): Content => {
    const points = rim(chart, domain, ticks.width / 2 + 5);
    const scores = points.map(({ x, y }) => score(chart.x.toValue(x), chart.y.toValue(y)));
    const used: Point[] = [];
    return thresholds.map((level) => {
      const label = ticks.format(level);
      const isFree = ({ x, y }: Point): boolean =>
        used.every((other) => Math.abs(other.x - x) > textWidth(label, LABEL) + 6 || Math.abs(other.y - y) > 12);
      const spot = points.find((point, i) => i > 0 && scores[i - 1] < level !== scores[i] < level && isFree(point));
      if (spot) used.push(spot);
      return spot && textAt(spot.x, spot.y, label, LABEL);
    });
  };
  return {
    mark: Plot.contour({ ...sampled, value: score, thresholds, pixelSize: 8, stroke: GRAY, strokeWidth: 0.7 }),
    labels,
  };
}
