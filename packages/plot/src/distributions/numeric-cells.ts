// Panels for a numeric variable: bars for a few whole numbers, shares for more of them, and otherwise densities.
import * as Plot from "@observablehq/plot";
import type { Cell } from "../drawing/blocks.js";
import { extent, formatFor, formatPercent, padded, type Range } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { panel } from "../drawing/panel.js";
import { mapTrio, missingNote, type Trio } from "./comparison.js";
import { bandwidth, density, mean, quantile, type Sample, shareOutside, wholeShares } from "./sample.js";

type Curve = [x: number, y: number][];

/** The share left off each end of the axis, so that a few extreme rows neither squash the rest nor show. */
const TAIL = 0.005;
const MOST_BARS = 14;
const MOST_WHOLE_NUMBERS = 100;
/** With fewer rows for each whole number, their shares are mostly noise. */
const ROWS_PER_WHOLE_NUMBER = 20;

function barMarks(curves: Trio<Curve>): Plot.Markish[] {
  return [GRAY, BEFORE, AFTER].map((fill, i) => {
    const start = 0.27 * (i - 1.5);
    return Plot.rect(curves[i], { x1: (p) => p[0] + start, x2: (p) => p[0] + start + 0.25, y1: 0, y2: "1", fill });
  });
}

function curveMarks([baseline, before, after]: Trio<Curve>): Plot.Markish[] {
  return [
    Plot.areaY(baseline, { x: "0", y1: 0, y2: "1", fill: GRAY, fillOpacity: 0.6 }),
    Plot.line(after, { stroke: AFTER, strokeWidth: 1.8 }),
    Plot.line(before, { stroke: BEFORE, strokeWidth: 1.8, strokeDasharray: "5 3" }),
  ];
}

function caption(trio: Trio, range: Range): string {
  const [baseline, before, after] = mapTrio(trio, mean).map(formatFor(range[1] - range[0] || range[0]));
  const outside = Math.max(...trio.map((sample) => shareOutside(sample, range)));
  const beyond = outside > 2.5 * TAIL ? ` Up to ${formatPercent(outside)} lie beyond the axis.` : "";
  return `Mean ${before} → ${after} (baseline ${baseline}).${beyond}${missingNote(trio)}`;
}

/** One untitled cell for each group, on shared axes. */
export function numericCells(trios: readonly Trio[], height: number): Omit<Cell, "title">[] {
  const samples = [...new Set(trios.flat())];
  const support = extent(samples.flatMap(({ values }) => [values[0], values[values.length - 1]]));
  const central = extent(samples.flatMap((sample) => [quantile(sample, TAIL), quantile(sample, 1 - TAIL)]));
  const span = central[1] - central[0] + 1;
  const isWhole = samples.every(({ values }) => values.every(Number.isInteger));
  const asBars = isWhole && span <= MOST_BARS;
  const enough = Math.min(...samples.map(({ values }) => values.length || Number.POSITIVE_INFINITY));
  const asShares = asBars || (isWhole && span <= Math.min(MOST_WHOLE_NUMBERS, enough / ROWS_PER_WHOLE_NUMBER));
  const range: Range = asBars ? [central[0] - 0.6, central[1] + 0.6] : padded(central, 0);
  const curves = trios.map((trio) => {
    // One bandwidth for the three, or equal distributions would look different.
    const smoothing = Math.max(isWhole ? 0.6 : 0, ...trio.map((sample) => bandwidth(sample) || 0));
    return mapTrio(trio, (sample: Sample): Curve => {
      if (sample.values.length === 0) return [];
      if (!asShares) return density(sample, range, support, smoothing);
      return Array.from(wholeShares(sample, central[0], span), (share, i) => [central[0] + i, share]);
    });
  });
  const top = extent(curves.flat(2).map(([, y]) => y))[1] || 1;
  const x = { domain: range, style: isWhole ? "whole" : undefined } as const;
  const y = { domain: [0, 1.05 * top], style: "percent", bare: !asShares } as const;
  return trios.map((trio, i) => ({
    caption: caption(trio, central),
    draw: (width) => panel({ width, height, x, y }, (asBars ? barMarks : curveMarks)(curves[i])),
  }));
}
