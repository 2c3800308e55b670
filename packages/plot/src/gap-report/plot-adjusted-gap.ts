import * as Plot from "@observablehq/plot";
import { type Cell, grid, note } from "../drawing/blocks.js";
import { contentWidth, type FigureOptions, figure } from "../drawing/figure.js";
import { dotEntry } from "../drawing/legend.js";
import { extent, padded } from "../drawing/numbers.js";
import { BLUE, MUTED } from "../drawing/palette.js";
import { rowChart } from "../drawing/row-chart.js";
import { type AdjustedGapSummary, type ComparedGroup, checkSummary } from "./input.js";
import { intervalText, levelText, stepsOf, unitsOf } from "./steps.js";

const MOST_GROUPS = 12;
const SERIES = [
  { key: "adjusted", name: "Among comparable people", color: BLUE, fill: BLUE, shift: -4 },
  { key: "regression", name: "Plain regression", color: MUTED, fill: "#fff", shift: 4 },
] as const;

/** Draws each group's gap as the controls are added one by one, beside a plain regression's. Returns SVG. */
export function plotAdjustedGap(summary: AdjustedGapSummary, options: FigureOptions = {}): string {
  const width = contentWidth("plotAdjustedGap", options, {});
  checkSummary("plotAdjustedGap", summary);
  const { baseline, level } = summary;
  const { name, factor, format } = unitsOf(summary);
  const measured = summary.gaps.filter(({ raw }) => raw);
  const largest = new Set(measured.toSorted((a, b) => b.people - a.people).slice(0, MOST_GROUPS));
  const drawn = measured.filter((gap) => largest.has(gap));
  const ends = drawn.flatMap(stepsOf).flatMap((step) => SERIES.flatMap(({ key }) => step[key]?.interval ?? []));
  const x = { domain: padded(extent([0, ...ends.map((end) => factor * end)]), 0.04), label: name };
  const cellOf = (gap: ComparedGroup): Cell => {
    const steps = stepsOf(gap);
    const rows = steps.map(({ label, adjusted }, row) => ({
      label,
      value: adjusted ? `${format(adjusted.value)} (${intervalText(adjusted, format)})` : "too few to compare",
      bold: row === steps.length - 1,
    }));
    const marks = (y: (row: number) => number): Plot.Markish[] =>
      SERIES.flatMap(({ key, color, fill, shift }) => {
        const points = steps.flatMap(({ [key]: found }, row) => {
          if (!found) return [];
          const [value, low, high] = [found.value, ...found.interval].map((one) => factor * one);
          return { value, low, high, y: y(row) + shift };
        });
        return [
          Plot.ruleY(points, { y: "y", x1: "low", x2: "high", stroke: color, strokeWidth: 1.5 }),
          Plot.dot(points, { x: "value", y: "y", r: 3.5, stroke: color, fill }),
        ];
      });
    const draw: Cell["draw"] = (room) => rowChart({ rows, x, marks, references: [0] }, room);
    return { title: `${baseline} minus ${gap.group}`, caption: "", draw };
  };
  const heading = {
    title: "The gap as each control is added",
    caption: `Each row holds one more column equal, and the last is the adjusted gap. Lines are ${levelText(level)} intervals.`,
    legend: SERIES.map(({ name, color, fill }) => dotEntry(name, fill, color)),
  };
  const body = drawn.length > 0 ? grid(drawn.map(cellOf), width, 520) : note("No group is large enough.", width);
  const footnote =
    drawn.length < measured.length ? `Of ${measured.length} groups, the ${MOST_GROUPS} largest are drawn.` : "";
  return figure(heading, options, body, footnote);
}
