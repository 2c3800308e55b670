// The four measures of Plečko, Bennett and Meinshausen's uncertainty study.

import * as Plot from "@observablehq/plot";
import { quantile, takeSample } from "../distributions/sample.js";
import { type Block, type Cell, grid, note } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { lineEntry } from "../drawing/legend.js";
import { extent, formatPercent, padded } from "../drawing/numbers.js";
import { seriesStyle } from "../drawing/palette.js";
import { type LabelledAxis, panel } from "../drawing/panel.js";
import type { GroupStability, StabilityResult } from "./results.js";

type Curve = [x: number, y: number][];

const HEIGHT = 150;
const MOST_GROUPS = 12;
const MOST_BANDS = 3;
const STEPS = 100;

function lines(curves: readonly Curve[], curve?: "step-before"): Plot.Markish[] {
  return curves.map((points, index) => {
    const { color: stroke, dash: strokeDasharray } = seriesStyle(index);
    return points.length === 1
      ? Plot.dot(points, { fill: stroke })
      : Plot.line(points, { stroke, strokeDasharray, strokeWidth: 1.8, curve });
  });
}

function jaccardPanel(groups: readonly GroupStability[], width: number): Block {
  const points = groups.flatMap((group) => group.jaccard);
  if (points.length === 0) return note("No thresholds were measured.", width);
  const bands = (groups.length > MOST_BANDS ? [] : groups).map(({ jaccard }, index) =>
    Plot.areaY(jaccard, {
      x: "threshold",
      y1: ({ mean, sd }) => Math.max(0, mean - sd),
      y2: ({ mean, sd }) => Math.min(1, mean + sd),
      fill: seriesStyle(index).color,
      fillOpacity: 0.15,
    }),
  );
  const x = { domain: padded(extent(points.map(({ threshold }) => threshold)), 0), label: "decision threshold" };
  const curves = groups.map(({ jaccard }): Curve => jaccard.map(({ threshold, mean }) => [threshold, mean]));
  return panel({ width, height: HEIGHT, x, y: { domain: [0, 1], label: "Jaccard similarity" } }, [
    bands,
    lines(curves),
  ]);
}

/** A cumulative curve needs no smoothing, and shows a group whose values are all equal as a plain step. */
function cumulative(values: ArrayLike<number>): Curve {
  const sample = takeSample(
    values,
    Array.from(values, (_, index) => index),
  );
  const steps = Math.min(STEPS, sample.values.length);
  if (steps === 0) return [];
  return Array.from({ length: steps + 1 }, (_, i) => [quantile(sample, i / steps - 1e-9), i / steps]);
}

function cumulativePanel(
  series: readonly ArrayLike<number>[],
  x: Omit<LabelledAxis, "domain">,
  of: string,
): Cell["draw"] {
  const curves = series.map(cumulative);
  const range = extent(curves.flat().map(([value]) => value));
  const domain = range[0] < range[1] ? padded(range, 0.02) : ([-0.02, 1.02 * Math.max(1, range[1])] as const);
  const y = { domain: [0, 1], style: "percent", label: `share of ${of} at or below` } as const;
  return (width) =>
    curves.flat().length === 0
      ? note(`There are no ${of}.`, width)
      : panel({ width, height: HEIGHT, x: { ...x, domain }, y }, lines(curves, "step-before"));
}

/** Draws the four stability panels for the result of `stabilityMetrics`, one line per group. Returns SVG. */
export function plotStability(stability: StabilityResult, options: FigureOptions = {}): string {
  const width = contentWidth("plotStability", options, {});
  const all = stability?.groups?.length > 0 ? stability.groups : [stability?.overall];
  demand(
    isListOf(all, "jaccard", "orderKept", "inversions", "intervalWidth"),
    "plotStability",
    "the result of stabilityMetrics",
  );
  const groups = all.slice(0, MOST_GROUPS);
  const valuesOf = (measure: "orderKept" | "inversions" | "intervalWidth"): ArrayLike<number>[] =>
    groups.map((group) => group[measure].values);
  const cells: Cell[] = [
    {
      title: "Do the same people get a positive decision?",
      caption: `Higher is steadier.${groups.length > MOST_BANDS ? "" : " Bands are one standard deviation."}`,
      draw: (cellWidth) => jaccardPanel(groups, cellWidth),
    },
    {
      title: "Do two people keep their order?",
      caption: "Further right is steadier.",
      draw: cumulativePanel(
        valuesOf("orderKept"),
        { label: "probability of keeping order", style: "percent" },
        "pairs of people",
      ),
    },
    {
      title: "How much of the ranking is reversed?",
      caption: "Further left is steadier.",
      draw: cumulativePanel(valuesOf("inversions"), { label: "inversions", style: "percent" }, "pairs of replicates"),
    },
    {
      title: "How far does a person's score move?",
      caption: "Further left is steadier.",
      draw: cumulativePanel(
        valuesOf("intervalWidth"),
        { label: `width of ${formatPercent(stability.level)} interval` },
        "people",
      ),
    },
  ];
  const heading = {
    title: `Stability across ${stability.replicates} replicates`,
    legend: groups.map(({ label }, index) =>
      lineEntry(groupName(label), seriesStyle(index).color, seriesStyle(index).dash),
    ),
  };
  const footnote = all.length > groups.length ? `The first ${groups.length} of ${all.length} groups are shown.` : "";
  return figure(heading, options, grid(cells, width, Math.max(270, width / 2.9)), footnote);
}
