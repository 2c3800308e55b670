// What each step of strength costs in accuracy, and buys in fairness.

import { is } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { dotEntry } from "../drawing/legend.js";
import { extent, padded } from "../drawing/numbers.js";
import { AFTER, BEFORE, MUTED, SKY } from "../drawing/palette.js";
import { panel } from "../drawing/panel.js";
import { textAt } from "../drawing/text.js";
import type { Measured } from "./results.js";

const DISPARITIES = {
  demographicParityDifference: "gap in positive decisions",
  demographicParityRatio: "ratio of positive decisions",
  equalizedOdds: "gap in error rates",
  totalVariation: "gap in mean score",
} as const;
const PERFORMANCES = { accuracy: "accuracy", auc: "AUC" } as const;
const HEIGHT = 260;
/** A label is left out within this many pixels of the one before. */
const LABEL_ROOM = 26;

/** The result of `evaluate` with `strengths`, as far as this package reads it. */
interface FrontierResult {
  /** One point for each strength. */
  readonly frontier?: readonly {
    /** How far people were moved. */
    readonly strength: number;
    /** What was measured there. */
    readonly metrics: {
      /** The measures of accuracy. */
      readonly overall: Readonly<Record<keyof typeof PERFORMANCES, Measured>>;
      /** The measures of unfairness. */
      readonly disparities: Readonly<Record<keyof typeof DISPARITIES, Measured>>;
    };
  }[];
}

/** Options of `plotFrontier`. */
export interface PlotFrontierOptions extends FigureOptions {
  /** What runs across. Default: "demographicParityDifference". */
  readonly disparity?: keyof typeof DISPARITIES;
  /** What runs up. Default: "accuracy". */
  readonly performance?: keyof typeof PERFORMANCES;
}

/** Draws accuracy against unfairness at each strength, with intervals, for the result of `evaluate`. Returns SVG. */
export function plotFrontier(evaluation: FrontierResult, options: PlotFrontierOptions = {}): string {
  const width = contentWidth("plotFrontier", options, {
    disparity: is.oneOf(...Object.keys(DISPARITIES)),
    performance: is.oneOf(...Object.keys(PERFORMANCES)),
  });
  const { disparity = "demographicParityDifference", performance = "accuracy" } = options;
  const all = evaluation?.frontier ?? [];
  demand(
    all.length > 0 && isListOf(all, "strength", "metrics"),
    "plotFrontier",
    'the result of evaluate with "strengths"',
  );
  const points = all
    .flatMap(({ strength, metrics }) => {
      const [across, up] = [metrics.disparities[disparity], metrics.overall[performance]];
      if (across.value === null || up.value === null) return [];
      const [[x1, x2], [y1, y2]] = [
        across.interval ?? [across.value, across.value],
        up.interval ?? [up.value, up.value],
      ];
      return [{ strength, x: across.value, y: up.value, x1, x2, y1, y2 }];
    })
    .sort((a, b) => a.strength - b.strength);
  demand(
    points.length > 0,
    "plotFrontier",
    `a value of ${disparity} and of ${performance}, which needs test rows with an outcome`,
  );
  const x = {
    domain: padded(extent(points.flatMap(({ x, x1, x2 }) => [x, x1, x2])), 0.08),
    label: DISPARITIES[disparity],
  };
  const y = {
    domain: padded(extent(points.flatMap(({ y, y1, y2 }) => [y, y1, y2])), 0.08),
    label: PERFORMANCES[performance],
  };
  const chart = panel({ width, height: HEIGHT, x, y }, [
    Plot.ruleY(points, { y: "y", x1: "x1", x2: "x2", stroke: SKY }),
    Plot.ruleX(points, { x: "x", y1: "y1", y2: "y2", stroke: SKY }),
    Plot.line(points, { x: "x", y: "y", stroke: AFTER, strokeWidth: 1.8 }),
    Plot.dot(points, { x: "x", y: "y", r: 4.5, fill: ({ strength }) => (strength === 0 ? BEFORE : AFTER) }),
  ]);
  let last = [Number.NaN, Number.NaN];
  const labels = points.map((point) => {
    const [left, top] = [chart.x.toPixel(point.x), chart.y.toPixel(point.y)];
    if (Math.hypot(left - last[0], top - last[1]) < LABEL_ROOM) return false;
    last = [left, top];
    return textAt(left + 6, top - 10, String(Number(point.strength.toFixed(2))), { color: MUTED });
  });
  const heading = {
    title: "Accuracy against fairness",
    caption: "Each point is a strength, from 0 for the rows as observed to 1 for full twins. Thin lines are intervals.",
    legend: [dotEntry("as observed", BEFORE), dotEntry("adapted", AFTER)],
  };
  const footnote = points.length < all.length ? "Strengths at which a measure is undefined are left out." : "";
  return figure(heading, options, { height: chart.height, content: [chart.content, labels] }, footnote);
}
