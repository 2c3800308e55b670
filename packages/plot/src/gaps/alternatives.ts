// Every remedy on every measure, so that no cost is out of sight.

import * as Plot from "@observablehq/plot";
import { type Cell, grid } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { dotEntry } from "../drawing/legend.js";
import { extent, formatPercent, padded } from "../drawing/numbers.js";
import { AFTER, BEFORE, MUTED } from "../drawing/palette.js";
import { rowChart } from "../drawing/row-chart.js";
import type { Measured } from "./results.js";

/** One way to decide. */
interface Alternative {
  /** Its name. */
  readonly label: string;
  /** Whether it must know a person's group when deciding. */
  readonly needsAttribute: boolean;
  /** What was measured of its decisions. */
  readonly metrics: {
    /** The measures of accuracy. */
    readonly overall: Readonly<Record<"accuracy", Measured>>;
    /** The measures of unfairness. */
    readonly disparities: Readonly<Record<"demographicParityDifference" | "equalizedOdds", Measured>>;
  };
  /** The share of people outside the baseline whose twin gets the other decision. */
  readonly flipped: Measured;
}

/** The result of `evaluate` with `alternatives`, as far as this package reads it. */
interface ComparisonResult {
  /** Twins beside simpler remedies. */
  readonly comparison?: {
    /** The share that every alternative selects. */
    readonly selectionRate: number;
    /** The remedies. */
    readonly alternatives: readonly Alternative[];
    /** The label of the one that the others are held against. */
    readonly chosen: string;
    /** The verdict, and then its details. */
    readonly findings: readonly string[];
  };
}

const MEASURES: readonly (Omit<Cell, "draw"> & { readonly of: (alternative: Alternative) => Measured })[] = [
  { title: "Accuracy", caption: "Higher is better.", of: ({ metrics }) => metrics.overall.accuracy },
  {
    title: "Gap in selection rates",
    caption: "0 is parity.",
    of: ({ metrics }) => metrics.disparities.demographicParityDifference,
  },
  {
    title: "Gap in error rates",
    caption: "The larger of the gaps in true and false positives.",
    of: ({ metrics }) => metrics.disparities.equalizedOdds,
  },
  { title: "Flips", caption: "People whose twin gets the other decision.", of: ({ flipped }) => flipped },
];

const percent = (share: number): number => 100 * share;

function drawMeasure(alternatives: readonly Alternative[], chosen: string, values: readonly Measured[]): Cell["draw"] {
  const points = values.flatMap(({ value, interval }, row) => {
    if (value === null) return [];
    const [x, x1, x2] = [value, ...(interval ?? [value, value])].map(percent);
    return { row, x, x1, x2, ...alternatives[row] };
  });
  const color = ({ needsAttribute }: Alternative): string => (needsAttribute ? AFTER : BEFORE);
  const fill = (point: Alternative): string => (point.needsAttribute ? AFTER : "#fff");
  return (width) =>
    rowChart(
      {
        rows: alternatives.map(({ label }, row) => {
          const { value } = values[row];
          return { label, value: value === null ? "n/a" : `${percent(value).toFixed(1)}%`, bold: label === chosen };
        }),
        x: { domain: padded(extent(points.flatMap(({ x, x1, x2 }) => [x, x1, x2])), 0.08) },
        references: points.filter(({ label }) => label === chosen).map(({ x }) => x),
        referenceStyle: { stroke: MUTED, strokeDasharray: "2 2" },
        marks: (y) => [
          Plot.ruleY(points, { y: ({ row }) => y(row), x1: "x1", x2: "x2", stroke: color, strokeWidth: 1.5 }),
          Plot.dot(points, { x: "x", y: ({ row }) => y(row), r: 4, fill, stroke: color, strokeWidth: 2 }),
        ],
      },
      width,
    );
}

/** Draws each remedy's accuracy, parity, error rates and flips, with intervals, for the result of `evaluate`. Returns SVG. */
export function plotAlternatives(evaluation: ComparisonResult, options: FigureOptions = {}): string {
  const width = contentWidth("plotAlternatives", options, {});
  const comparison = evaluation?.comparison;
  demand(
    comparison && isListOf(comparison.alternatives, "label", "metrics", "flipped"),
    "plotAlternatives",
    'the result of evaluate with "alternatives"',
  );
  const { alternatives, chosen, selectionRate, findings } = comparison;
  const cells = MEASURES.map(({ of, ...cell }) => ({
    ...cell,
    draw: drawMeasure(alternatives, chosen, alternatives.map(of)),
  }));
  const heading = {
    title: "Less discriminatory alternatives",
    caption: `Each selects ${formatPercent(selectionRate)} of the same test rows. ${findings[0]}`,
    legend: [dotEntry("needs the attribute when deciding", AFTER), dotEntry("does not", "#fff", BEFORE)],
  };
  const footnote =
    "Lines are intervals, and a number in a name is a strength. Flips are among people outside the baseline, against twins from a separate fit.";
  return figure(heading, options, grid(cells, width, 300), footnote);
}
