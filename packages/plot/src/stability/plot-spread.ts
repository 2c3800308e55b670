import { FairError } from "@fair/core";
import { is, plural } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import type { Block } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { boxEntry, dotEntry, lineEntry } from "../drawing/legend.js";
import { extent, formatAmong, formatCount, formatPercent, padded, type Range } from "../drawing/numbers.js";
import { GRAY, INK, SKY, VERMILION } from "../drawing/palette.js";
import { panel } from "../drawing/panel.js";
import { rowChart } from "../drawing/row-chart.js";
import type { StabilityResult } from "./results.js";

/** The options of `plotSpread`. */
export interface PlotSpreadOptions extends FigureOptions {
  /** The row indices of up to 100 people to draw, one labelled line each. Default: everyone, in order of score. */
  readonly rows?: readonly number[];
  /** A decision threshold to mark. A score of at least this is a positive decision. */
  readonly threshold?: number;
}

type Person = StabilityResult["people"][number];

const MOST_ROWS = 100;
const PIXELS_PER_PERSON = 4;
const THRESHOLD = { stroke: VERMILION, strokeDasharray: "5 3", strokeWidth: 1.5 };

function chosenPeople(
  people: readonly Person[],
  rows: readonly number[],
  domain: Range,
  thresholds: number[],
  width: number,
): Block {
  const format = formatAmong(domain);
  const labels = people.map(({ median, interval }, i) => ({
    label: `Row index ${rows[i]}`,
    value: `${format(median)} (${format(interval[0])} to ${format(interval[1])})`,
  }));
  const marks = (middle: (row: number) => number): Plot.Markish[] => {
    const y = (_: Person, row: number): number => middle(row);
    return [
      Plot.ruleY(people, { y, x1: (p) => p.range[0], x2: (p) => p.range[1], stroke: GRAY, strokeWidth: 1.5 }),
      Plot.ruleY(people, { y, x1: (p) => p.interval[0], x2: (p) => p.interval[1], stroke: SKY, strokeWidth: 9 }),
      Plot.dot(people, { y, x: "median", r: 3.5, fill: INK }),
    ];
  };
  return rowChart(
    { rows: labels, x: { domain, label: "score" }, marks, references: thresholds, referenceStyle: THRESHOLD },
    width,
  );
}

function crowd(people: readonly Person[], domain: Range, thresholds: number[], width: number): Block {
  const x = (_: Person, index: number): number => (index + 0.5) / people.length;
  const strokeWidth = Math.min(9, (0.65 * width) / people.length);
  const axes = {
    x: { domain: [0, 1], style: "percent", label: "people, by median score" },
    y: { domain, label: "score" },
  } as const;
  return panel({ width, height: 230, ...axes }, [
    Plot.ruleX(people, { x, y1: (p) => p.range[0], y2: (p) => p.range[1], stroke: GRAY }),
    Plot.ruleX(people, { x, y1: (p) => p.interval[0], y2: (p) => p.interval[1], stroke: SKY, strokeWidth }),
    Plot.ruleY(thresholds, THRESHOLD),
    Plot.dot(people, { x, y: "median", r: Math.max(1.3, strokeWidth / 3), fill: INK }),
  ]);
}

function evenlySpaced(people: readonly Person[], most: number): Person[] {
  const sorted = people.toSorted((a, b) => a.median - b.median);
  const count = Math.min(most, sorted.length);
  return Array.from({ length: count }, (_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / count)]);
}

/** Draws how far each person's score varies between replicates, from the result of `stabilityMetrics`. Returns SVG. */
export function plotSpread(
  stability: Pick<StabilityResult, "people" | "level">,
  options: PlotSpreadOptions = {},
): string {
  const rowsRule = {
    expected: `a list of 1 to ${MOST_ROWS} row indices`,
    accepts: (rows: unknown) =>
      Array.isArray(rows) && rows.length > 0 && rows.length <= MOST_ROWS && rows.every(is.whole(0).accepts),
  };
  const width = contentWidth("plotSpread", options, { rows: rowsRule, threshold: is.number });
  const people = stability?.people;
  demand(
    isListOf(people, "median", "interval", "range") && people.length > 0,
    "plotSpread",
    "the result of stabilityMetrics",
  );
  const { rows, threshold } = options;
  const absent = rows?.find((row) => row >= people.length);
  if (absent !== undefined) {
    const message = `There is no row index ${absent}: the result has ${plural(people.length, "row")}, counted from 0.`;
    throw new FairError("invalid-option", message, { rows: [absent] });
  }
  const shown = rows?.map((row) => people[row]) ?? evenlySpaced(people, Math.floor(width / PIXELS_PER_PERSON));
  const thresholds = threshold === undefined ? [] : [threshold];
  const domain = padded(extent([...thresholds, ...shown.flatMap(({ range }) => range)]), 0.03);
  const straddling = thresholds.map(
    (cut) => people.filter(({ interval }) => interval[0] < cut && interval[1] >= cut).length,
  );
  const captions = [
    !rows &&
      shown.length < people.length &&
      `${shown.length} of ${formatCount(people.length)} people, evenly spaced by median score.`,
    ...straddling.map(
      (count) => `The interval spans the threshold for ${formatPercent(count / people.length)} of all people.`,
    ),
  ];
  const heading = {
    title: "Each person's score across replicates",
    caption: captions.filter(Boolean).join(" "),
    legend: [
      dotEntry("Median", INK, "none"),
      boxEntry(`${formatPercent(stability.level)} interval`, SKY),
      lineEntry("Lowest to highest", GRAY),
      ...thresholds.map(() => lineEntry("Threshold", VERMILION, "5 3")),
    ],
  };
  return figure(
    heading,
    options,
    rows ? chosenPeople(shown, rows, domain, thresholds, width) : crowd(shown, domain, thresholds, width),
  );
}
