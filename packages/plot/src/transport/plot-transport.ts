import { type Data, FairError, toTable } from "@fair/core";
import { encodeColumn, is, type OptionRules, quote, readWeights } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import { quantile } from "../distributions/sample.js";
import type { Point } from "../drawing/arrowhead.js";
import { stack } from "../drawing/blocks.js";
import { contentWidth, createFrame, demand, type FigureOptions, isListOf, MARGIN } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { boxEntry, dotEntry, legend, lineEntry } from "../drawing/legend.js";
import { clamp, extent, padded, type Range } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY, INK } from "../drawing/palette.js";
import { HIDDEN, panel } from "../drawing/panel.js";
import { type Cloud, densityContours, marginal } from "./cloud.js";
import { levelCurves } from "./level-curves.js";
import { drawPaths, PATH_STYLES, pathEntries, type TransportPath } from "./paths.js";

/** Three populations. Each is rows with named columns, or a list of [x, y] points. */
export interface TransportClouds {
  /** The group that is moved. */
  readonly source: Data;
  /** The group that it is moved to. */
  readonly target: Data;
  /** The source after the move. */
  readonly transported?: Data;
}

/** The options of `plotTransport` and `prepareTransport`. */
export interface PlotTransportOptions extends FigureOptions {
  /** The column on the horizontal axis. For lists of points, its label. */
  readonly x: string;
  /** The column on the vertical axis. For lists of points, its label. */
  readonly y: string;
  /** The source's name in the legend. */
  readonly from?: string;
  /** The target's name in the legend. */
  readonly to?: string;
  /** The column of row weights. */
  readonly weights?: string;
  /** The model whose level curves are drawn. It is called some thousands of times, and never on a redraw. */
  readonly score?: (x: number, y: number) => number;
}

/** A figure whose contours are computed, and over which a person can be drawn again and again. */
export interface TransportFigure {
  /** The SVG, with up to four paths. The plotting area never moves between calls. */
  draw(paths?: readonly TransportPath[]): string;
  /** From the data's units to the SVG's `viewBox` units. */
  toPixel(point: Point): Point;
  /** From the SVG's `viewBox` units to the data's. A point beyond the plotting area gives the nearest inside it. */
  toData(pixel: Point): Point;
}

const SHARES = [0.9, 0.5];
const LOOKS = {
  target: { fill: GRAY, fillOpacity: 0.4 },
  source: { fill: BEFORE, fillOpacity: 0.13, stroke: BEFORE, strokeWidth: 1.6, strokeDasharray: "5 3" },
  transported: { stroke: AFTER, strokeWidth: 1.6 },
};
const rules: OptionRules<Omit<PlotTransportOptions, keyof FigureOptions>> = {
  x: is.required(is.text),
  y: is.required(is.text),
  from: is.text,
  to: is.text,
  weights: is.text,
  score: is.function,
};

function readCloud(data: Data, name: string, options: PlotTransportOptions): Cloud {
  const isPoints = Array.isArray(data) && (Array.isArray(data[0]) || ArrayBuffer.isView(data[0]));
  const table = toTable(isPoints ? { [options.x]: data.map((p) => p[0]), [options.y]: data.map((p) => p[1]) } : data);
  const empty = new FairError(
    "invalid-input",
    `The ${name} has no row with both ${quote(options.x)} and ${quote(options.y)}.`,
  );
  if (table.rowCount === 0) throw empty;
  const [x, y] = [options.x, options.y].map((name) => encodeColumn(table, { name, kind: "continuous" }).values);
  const weights = options.weights === undefined ? undefined : readWeights(table, options.weights);
  const rows = [...x.keys()].filter((row) => !Number.isNaN(x[row] + y[row]) && weights?.[row] !== 0);
  if (rows.length === 0) throw empty;
  return { x, y, weights, rows };
}

function checkPaths(owner: string, paths: readonly TransportPath[]): void {
  const isPath = ({ points }: TransportPath): boolean =>
    isListOf(points) &&
    points.length > 0 &&
    points.length <= 100 &&
    points.every(({ x, y }) => [x, y].every(Number.isFinite));
  demand(
    isListOf(paths, "label") && paths.length <= PATH_STYLES.length && paths.every(isPath),
    owner,
    `at most ${PATH_STYLES.length} paths, each { label, points } with 1 to 100 points { x, y } of finite numbers`,
  );
}

function prepare(
  owner: string,
  populations: TransportClouds,
  options: PlotTransportOptions,
  include: readonly Point[],
): TransportFigure {
  const width = contentWidth(owner, options, rules);
  demand(populations?.source && populations.target, owner, "{ source, target }, and optionally transported");
  demand(options.x !== options.y, owner, "two different names for x and y");
  const clouds = (["target", "source", "transported"] as const).flatMap((name) => {
    const data = populations[name];
    return data ? [{ look: LOOKS[name], cloud: readCloud(data, name, options) }] : [];
  });
  const rangeOf = (axis: "x" | "y"): Range => {
    const samples = clouds.map(({ cloud }) => marginal(cloud, axis));
    const tails = samples.flatMap((sample) => [quantile(sample, 0.005), quantile(sample, 0.995)]);
    return padded(extent([...tails, ...include.map((point) => point[axis])]), 0.1);
  };
  const domain = { x: rangeOf("x"), y: rangeOf("y") };
  const height = clamp(0.68 * width, [260, 620]);
  // Contours close along the edge of the area that is sampled, so that edge goes where the frame hides it.
  const [[x1, x2], [y1, y2]] = [padded(domain.x, (0.7 * HIDDEN) / width), padded(domain.y, (0.7 * HIDDEN) / height)];
  const sampled = { x1, x2, y1, y2 };
  const contours = clouds.map(({ cloud, look }) => {
    const { density, levels } = densityContours(cloud, domain, SHARES);
    return Plot.contour({
      ...sampled,
      value: density,
      thresholds: levels,
      pixelSize: width / 120,
      stroke: "none",
      ...look,
    });
  });
  const model = options.score && levelCurves(options.score, domain, sampled);
  const axes = { x: { domain: domain.x, label: options.x }, y: { domain: domain.y, label: options.y } };
  const chart = panel({ width, height, ...axes, framed: true }, [model?.mark, contours]);
  const background = [chart.content, model?.labels(chart)];
  const [from, to] = [options.from ?? "source", options.to ?? "target"].map(groupName);
  const frame = createFrame(
    {
      title: `Transport from ${from} to ${to}`,
      caption: "Contours enclose half and nine tenths of each group.",
      legend: [
        lineEntry(from, BEFORE, "5 3"),
        boxEntry(to, GRAY),
        ...(populations.transported ? [lineEntry(`${from}, transported`, AFTER)] : []),
        ...(model ? [lineEntry("Equal score", GRAY, "none", 1)] : []),
      ],
    },
    options,
  );
  const plane = { x: extent(domain.x.map(chart.x.toPixel)), y: extent(domain.y.map(chart.y.toPixel)) };
  const inPanel = ({ x, y }: Point): Point => ({ x: chart.x.toPixel(x), y: chart.y.toPixel(y) });
  return {
    draw: (paths = []) => {
      checkPaths(owner, paths);
      const { content, clipped } = drawPaths(paths, inPanel, plane);
      const key = legend(paths.length > 0 ? [dotEntry("The person", INK), ...pathEntries(paths)] : [], width);
      const body = stack([{ content: [background, content], height: chart.height }, key], 4);
      const footnotes = [
        paths.some(({ points }) => points.some(({ score }) => score !== undefined)) &&
          "Bold numbers are scores. Two at one point are before and after a change of group alone.",
        clipped && "A point beyond the axes is drawn at their edge.",
      ];
      return frame.around(body, footnotes.filter(Boolean).join(" "));
    },
    toPixel: (point) => ({ x: inPanel(point).x + MARGIN, y: inPanel(point).y + frame.bodyTop }),
    toData: ({ x, y }) => ({
      x: clamp(chart.x.toValue(x - MARGIN), domain.x),
      y: clamp(chart.y.toValue(y - frame.bodyTop), domain.y),
    }),
  };
}

/** Computes the contours and level curves once, for a page that redraws the person as they are dragged. */
export function prepareTransport(populations: TransportClouds, options: PlotTransportOptions): TransportFigure {
  return prepare("prepareTransport", populations, options, []);
}

/** Draws source, target and transported contours, with one person's paths over a model's level curves. Returns SVG. */
export function plotTransport(
  populations: TransportClouds,
  options: PlotTransportOptions & {
    /** Up to four ways of moving one person. The axes stretch to hold them. */
    readonly paths?: readonly TransportPath[];
  },
): string {
  const { paths = [], ...rest } = options ?? {};
  checkPaths("plotTransport", paths);
  return prepare(
    "plotTransport",
    populations,
    rest as PlotTransportOptions,
    paths.flatMap(({ points }) => points),
  ).draw(paths);
}
