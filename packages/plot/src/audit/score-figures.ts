import * as Plot from "@observablehq/plot";
import { type Cell, grid } from "../drawing/blocks.js";
import { type FigureOptions, figure, innerWidth } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { boxEntry, lineEntry } from "../drawing/legend.js";
import { extent } from "../drawing/numbers.js";
import { AFTER, GRAY, INK, seriesStyle } from "../drawing/palette.js";
import { panel } from "../drawing/panel.js";
import type { AuditCurves } from "./input.js";

const HISTOGRAM_HEIGHT = 110;
const MOST_ROC_SIZE = 380;

export function plotScores(curves: readonly AuditCurves[], threshold: number | null, options: FigureOptions): string {
  const highest = extent(curves.flatMap(({ shares, twinShares = [] }) => [...shares, ...twinShares]))[1];
  const domain = extent(curves[0].edges);
  const cuts = threshold !== null && threshold >= domain[0] && threshold <= domain[1] ? [threshold] : [];
  const cells = curves.map(({ label, edges, shares, twinShares = [] }): Cell => {
    const outline = twinShares.flatMap((share, i) => [edges[i], edges[i + 1]].map((edge) => [edge, share]));
    const marks = [
      Plot.rect(shares, { x1: (_, i) => edges[i], x2: (_, i) => edges[i + 1], y1: 0, y2: shares, fill: GRAY }),
      Plot.line(outline, { stroke: AFTER, strokeWidth: 2 }),
      Plot.ruleX(cuts, { stroke: INK, strokeDasharray: "4 3" }),
    ];
    const y = { domain: [0, 1.05 * highest], style: "percent" } as const;
    return {
      title: groupName(label),
      caption: "",
      draw: (width) => panel({ width, height: HISTOGRAM_HEIGHT, x: { domain, label: "score" }, y }, marks),
    };
  });
  const legend = [
    boxEntry("People", GRAY),
    ...(curves[0].twinShares ? [lineEntry("Their twins", AFTER)] : []),
    ...cuts.map(() => lineEntry("Threshold", INK, "4 3", 1)),
  ];
  const caption = "The share of each group in each bin of scores. The end bins also hold any outliers.";
  return figure({ title: "Scores by group", caption, legend }, options, grid(cells, innerWidth(options)));
}

export function plotRoc(curves: readonly AuditCurves[], options: FigureOptions): string {
  const styles = curves.map((_, k) => seriesStyle(k));
  const lines = curves.map(({ roc }, k) =>
    Plot.line(roc, { stroke: styles[k].color, strokeDasharray: styles[k].dash, strokeWidth: 2 }),
  );
  const chance = Plot.line([0, 1], { x: [0, 1], y: [0, 1], stroke: GRAY, strokeWidth: 1 });
  const width = Math.min(innerWidth(options), MOST_ROC_SIZE);
  const [x, y] = ["false", "true"].map((kind) => ({ domain: [0, 1] as const, label: `${kind} positive rate` }));
  const heading = {
    title: "ROC curves by group",
    caption:
      "At every threshold: the share favored among those whose outcome merits it (up), and among the rest (across). The diagonal is chance.",
    legend: curves.map(({ label }, k) => lineEntry(groupName(label), styles[k].color, styles[k].dash)),
  };
  return figure(heading, options, panel({ width, height: width - 50, x, y }, [chance, ...lines]));
}
