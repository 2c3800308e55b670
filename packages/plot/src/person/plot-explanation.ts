import * as Plot from "@observablehq/plot";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { boxEntry, dotEntry } from "../drawing/legend.js";
import { extent, formatAmong, formatCount, padded } from "../drawing/numbers.js";
import { BLUE, GRAY, INK, ORANGE } from "../drawing/palette.js";
import { type Row, rowChart } from "../drawing/row-chart.js";
import { cellsAsText } from "./twin.js";

/** The way from a score to the twin's score, for one person or averaged over a group. */
export interface ScorePath {
  /** The group as observed. */
  readonly group: string;
  /** For a person, their row index. */
  readonly row?: number;
  /** For a group, the number of people. */
  readonly rows?: number;
  /** The score as observed. */
  readonly before: number;
  /** The twin's score. */
  readonly after: number;
  /** The steps, in order. */
  readonly steps: readonly {
    /** The column that changes. */
    readonly variable: string;
    /** The change in the score. */
    readonly change: number;
    /** For a person, their cell. */
    readonly observed?: unknown;
    /** For a person, their twin's cell. */
    readonly twin?: unknown;
  }[];
}

export const MOST_STEPS = 200;

function stepLabel({ variable, observed, twin }: ScorePath["steps"][number]): string {
  if (observed === undefined && twin === undefined) return variable;
  return `${variable}: ${[...new Set(cellsAsText({ name: variable, observed, twin }))].join(" → ")}`;
}

function titleOf({ group, row, rows }: ScorePath): string {
  if (row !== undefined) return `From score to twin's score for row index ${row} (group: ${group})`;
  return `From mean score to twins' mean score (group: ${group}${rows === undefined ? "" : `, n = ${formatCount(rows)}`})`;
}

/** Draws one of the `people` or `groups` of `explainScore` as a waterfall. Returns SVG. */
export function plotExplanation(path: ScorePath, options: FigureOptions = {}): string {
  const width = contentWidth("plotExplanation", options, {});
  demand(
    isListOf(path?.steps, "variable") &&
      path.steps.length <= MOST_STEPS &&
      [path.before, path.after, ...path.steps.map(({ change }) => change)].every(Number.isFinite),
    "plotExplanation",
    `one path of at most ${MOST_STEPS} steps, such as explanation.people[0] or explanation.groups[0]`,
  );
  const { before, after, steps } = path;
  const scores = [before];
  for (const { change } of steps) scores.push(scores[scores.length - 1] + change);
  const bars = steps.map((_, i) => ({ row: i + 1, start: scores[i], end: scores[i + 1] }));
  const [format, signed] = [false, true].map((sign) => formatAmong([...scores, after], sign));
  const rows: Row[] = [
    { label: "As observed", value: format(before), bold: true },
    ...steps.map((step) => ({ label: stepLabel(step), value: signed(step.change) })),
    { label: "Twin", value: `${format(after)} (${signed(after - before)})`, bold: true },
  ];
  const marks = (y: (row: number) => number, labelsBeside: boolean): Plot.Markish[] => [
    // A connector would run through the labels when they lie between the rows.
    Plot.ruleX(scores, {
      y1: (_, i) => y(i + 1) - (labelsBeside ? 24 : 9),
      y2: (_, i) => y(i + 1) + 7 * Number(i < steps.length),
      stroke: GRAY,
    }),
    Plot.rect(bars, {
      x1: "start",
      x2: "end",
      y1: ({ row }) => y(row) - 7,
      y2: ({ row }) => y(row) + 7,
      fill: ({ start, end }) => (end > start ? BLUE : ORANGE),
    }),
    Plot.dot(
      [
        [before, y(0)],
        [after, y(rows.length - 1)],
      ],
      { r: 5, fill: INK },
    ),
  ];
  const heading = {
    title: titleOf(path),
    caption: "Each step changes one more column to the twin's. Its size depends on the steps above it.",
    legend: [dotEntry("Score", INK), boxEntry("Raises it", BLUE), boxEntry("Lowers it", ORANGE)],
  };
  const x = { domain: padded(extent([...scores, after]), 0.04), label: "score" };
  return figure(heading, options, rowChart({ rows, x, marks }, width));
}
