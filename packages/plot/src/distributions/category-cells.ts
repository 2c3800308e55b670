// Panels for a variable with levels: one row of three bars for each.
import { isRareLevel } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import type { Cell } from "../drawing/blocks.js";
import { formatPercent } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { rowChart } from "../drawing/row-chart.js";
import { largest } from "../gaps/results.js";
import { missingNote, type Trio } from "./comparison.js";
import { binShares } from "./sample.js";

const MOST_LEVELS = 8;

/** The share of a group that would have to change level to match the baseline. */
function distance(baseline: Float64Array, group: Float64Array): number {
  return baseline.reduce((sum, share, level) => sum + Math.abs(share - group[level]), 0) / 2;
}

/** One untitled cell for each group, with the same levels and axis. */
export function categoryCells(trios: readonly Trio[], levels: readonly string[]): Omit<Cell, "title">[] {
  const shares = trios.map((trio) => trio.map((sample) => binShares(sample, 0, levels.length)));
  const greatest = levels.map((_, level) => Math.max(...shares.flat().map((series) => series[level])));
  const used = [...levels.keys()].filter((level) => greatest[level] > 0);
  const shown = largest(used, MOST_LEVELS, (level) => greatest[level]).kept;
  const selection = shown.length < used.length ? ` Top ${shown.length} of ${used.length} levels.` : "";
  const x = { domain: [0, Math.max(...shown.map((level) => greatest[level]))], style: "percent" } as const;
  return shares.map((series, group) => {
    const [baseline, before, after] = series;
    const rows = shown.map((level) => ({
      label: isRareLevel(levels[level]) ? "(a rare one)" : levels[level],
      value: `${formatPercent(before[level])} → ${formatPercent(after[level])}`,
    }));
    const marks = (y: (row: number) => number): Plot.Markish[] =>
      [GRAY, BEFORE, AFTER].map((fill, i) => {
        const y1 = (_: number, row: number): number => y(row) + 6 * i - 9;
        const y2 = (level: number, row: number): number => y1(level, row) + 5.5;
        return Plot.rect(shown, { x1: 0, x2: (level) => series[i][level], y1, y2, fill });
      });
    const [from, to] = [before, after].map((series) => formatPercent(distance(baseline, series)));
    return {
      caption: `Mismatch with baseline ${from} → ${to}.${selection}${missingNote(trios[group])}`,
      draw: (width) => rowChart({ rows, x, marks }, width),
    };
  });
}
