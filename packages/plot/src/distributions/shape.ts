// How a numeric variable is best drawn: as bars, as shares of each whole number, or as a density.
import type { Notation } from "@fair/core";
import * as Plot from "@observablehq/plot";
import { type Axis, clamp, extent, padded, type Range } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { bandwidth, binShares, density, largestTie, quantile, type Sample } from "./sample.js";

export type Curve = [x: number, y: number][];

export interface Shape {
  /** The values that are drawn. */
  readonly range: Range;
  readonly axis: Axis;
  /** Whether heights are shares, which mean something on an axis, and not densities. */
  readonly inShares: boolean;
  /** Set when a bar stands for more than one value. */
  readonly roundedTo?: number;
  /** The curves of the baseline, a group before and, if given, that group after. */
  readonly curves: (samples: readonly Sample[]) => Curve[];
  readonly marks: (curves: readonly Curve[]) => Plot.Markish[];
}

const MOST_BARS = 14;
const MOST_WHOLE_NUMBERS = 40;
/** With fewer rows for each whole number, their shares are mostly noise. */
const ROWS_PER_WHOLE_NUMBER = 20;
/** A density would smear a single value that holds this share, such as zero income or a 40-hour week. */
const SPIKE = 0.25;

/** Leaves the last few rows off each end, so that extreme people neither squash the rest nor show. */
function centralRange(sample: Sample): Range {
  const tail = clamp(2.5 / sample.values.length, [0.005, 0.05]);
  return [quantile(sample, tail), quantile(sample, 1 - tail)];
}

function barMarks(curves: readonly Curve[], step: number): Plot.Markish[] {
  const width = (0.81 * step) / curves.length;
  return curves.map((curve, i) => {
    const start = width * (i - curves.length / 2);
    const x2 = ([x]: number[]): number => x + start + 0.93 * width;
    return Plot.rect(curve, { x1: ([x]) => x + start, x2, y1: 0, y2: "1", fill: [GRAY, BEFORE, AFTER][i] });
  });
}

function lineMarks([baseline, before, after = []]: readonly Curve[]): Plot.Markish[] {
  const outline = [[baseline[0][0], 0], ...baseline, [baseline[baseline.length - 1][0], 0]];
  return [
    Plot.line(outline, { fill: GRAY, fillOpacity: 0.6 }),
    Plot.line(after, { stroke: AFTER, strokeWidth: 1.8 }),
    Plot.line(before, { stroke: BEFORE, strokeWidth: 1.8, strokeDasharray: "5 3" }),
  ];
}

/** Shares of values rounded to multiples of `step`, so that a spike at a round number is drawn at that number. */
function binned([low, high]: Range, step: number): Pick<Shape, "range" | "inShares" | "curves"> {
  const first = (Math.round(low / step) - 0.5) * step;
  const count = Math.floor((high - first) / step + 1e-9) + 1;
  return {
    range: [first, first + count * step],
    inShares: true,
    curves: (samples) =>
      samples.map((sample) =>
        Array.from(binShares(sample, first, count, step), (share, i) => [first + (i + 0.5) * step, share]),
      ),
  };
}

function histogram(central: Range): Shape {
  const [low, high] = padded(central, 0);
  const power = 10 ** Math.floor(Math.log10((high - low) / (MOST_BARS - 1)));
  const step = power * ([1, 2, 5].find((multiple) => (high - low) / (multiple * power) <= MOST_BARS - 1) ?? 10);
  const bins = binned([low, high], step);
  return { ...bins, roundedTo: step, axis: { domain: bins.range }, marks: (curves) => barMarks(curves, step) };
}

/** One shape for all the samples, none of which may be empty. */
export function chooseShape(samples: readonly Sample[], notation?: Notation): Shape {
  const shape = shapeOfNumbers(samples);
  return notation?.type === "date" ? { ...shape, axis: { ...shape.axis, style: "date" } } : shape;
}

function shapeOfNumbers(samples: readonly Sample[]): Shape {
  const central = extent(samples.flatMap(centralRange));
  const span = central[1] - central[0] + 1;
  const isWhole = samples.every(({ values }) => values.every(Number.isSafeInteger));
  const fewest = Math.min(...samples.map(({ values }) => values.length));
  if (isWhole && span <= MOST_BARS) {
    const axis: Axis = { domain: [central[0] - 0.6, central[1] + 0.6], style: "whole" };
    return { ...binned(central, 1), axis, marks: (curves) => barMarks(curves, 1) };
  }
  const axis: Axis = { domain: central, style: isWhole ? "whole" : undefined };
  if (isWhole && span <= Math.min(MOST_WHOLE_NUMBERS, fewest / ROWS_PER_WHOLE_NUMBER)) {
    return { ...binned(central, 1), axis, marks: lineMarks };
  }
  if (samples.some((sample) => largestTie(sample) > SPIKE)) return histogram(central);
  const support = extent(samples.flatMap(({ values }) => [values[0], values[values.length - 1]]));
  const domain: Range = central[0] > 0 && central[0] < 0.05 * central[1] ? [0, central[1]] : central;
  const curves = (compared: readonly Sample[]): Curve[] => {
    // One bandwidth for all, or equal distributions would look different.
    const smoothing = Math.max(isWhole ? 0.6 : 0, ...compared.map((sample) => bandwidth(sample)));
    return compared.map((sample) => density(sample, central, support, smoothing));
  };
  return { range: central, axis: { ...axis, domain }, inShares: false, curves, marks: lineMarks };
}

export function heightAxis(curves: readonly Curve[]): Axis {
  return { domain: [0, 1.05 * (extent(curves.flat().map(([, y]) => y))[1] || 1)], style: "percent" };
}
