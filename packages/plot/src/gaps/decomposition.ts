import * as Plot from "@observablehq/plot";
import { type Cell, grid, note } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, innerWidth, isListOf } from "../drawing/figure.js";
import { boxEntry, lineEntry } from "../drawing/legend.js";
import { extent, formatFor, padded, type Range } from "../drawing/numbers.js";
import { BLUE, GRAY, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION } from "../drawing/palette.js";
import { rowChart } from "../drawing/row-chart.js";
import { type GapDecomposition, gapLabel, largestOfEachGroup } from "./results.js";

type Part = GapDecomposition["parts"][number];

const MOST_GAPS = 12;
const KINDS: Record<Part["kind"], { color: string; name: string; meaning: string }> = {
  direct: { color: BLUE, name: "Direct", meaning: "Direct" },
  joint: { color: VERMILION, name: "Joint", meaning: "Joint (direct and indirect)" },
  indirect: { color: SKY, name: "Via", meaning: "Indirect" },
  allowed: { color: GREEN, name: "Allowed", meaning: "Allowed as fair" },
  spurious: { color: ORANGE, name: "Spurious", meaning: "Spurious (confounders)" },
  unremoved: { color: PURPLE, name: "Unremoved", meaning: "Left by the fit" },
};

export function partLabel({ kind, variables }: Part): string {
  const { name } = KINDS[kind];
  if (kind === "direct" || kind === "spurious" || variables.length === 0)
    return kind === "indirect" ? "Indirect" : name;
  return `${name}${kind === "indirect" ? "" : ":"} ${variables.join(", ")}`;
}

function gapCell(gap: GapDecomposition, range: Range): Cell {
  const format = formatFor(Math.max(-range[0], range[1]), true);
  const bars = [
    ...gap.parts.map((part) => ({ ...part, label: partLabel(part), color: KINDS[part.kind].color, bold: false })),
    { label: "Whole gap", value: gap.total, interval: undefined, color: GRAY, bold: true },
  ].map((bar, row) => ({ ...bar, row }));
  const rows = bars.map(({ label, value, interval, bold }) => ({
    label,
    bold,
    value: format(value) + (interval ? ` (${format(interval[0])} to ${format(interval[1])})` : ""),
  }));
  const marks = (y: (row: number) => number): Plot.Markish[] => [
    Plot.rect(bars, { x1: 0, x2: "value", y1: (b) => y(b.row) - 7, y2: (b) => y(b.row) + 7, fill: "color" }),
    Plot.ruleY(
      bars.filter((bar) => bar.interval),
      { y: (b) => y(b.row), x1: (b) => b.interval[0], x2: (b) => b.interval[1], stroke: INK, strokeWidth: 1.5 },
    ),
  ];
  const x = { domain: padded(range, 0.03), label: "baseline minus group" };
  return { title: gapLabel(gap), caption: "", draw: (width) => rowChart({ rows, x, marks, references: [0] }, width) };
}

export function gapsToDraw(gaps: readonly GapDecomposition[]): { kept: GapDecomposition[]; footnote: string } {
  return largestOfEachGroup(gaps, MOST_GAPS, [({ total }) => total]);
}

/** The values that one axis for all these gaps must hold. */
export function decompositionRange(gaps: readonly GapDecomposition[]): Range {
  const parts = gaps.flatMap((gap) => gap.parts);
  return extent([
    0,
    ...gaps.map((gap) => gap.total),
    ...parts.flatMap((part) => [part.value, ...(part.interval ?? [])]),
  ]);
}

export function drawDecomposition(
  gaps: readonly GapDecomposition[],
  range: Range,
  options: FigureOptions,
  footnote?: string,
): string {
  const width = innerWidth(options);
  const parts = gaps.flatMap((gap) => gap.parts);
  const kinds = Object.entries(KINDS).filter(([kind]) => parts.some((part) => part.kind === kind));
  const heading = {
    title: "Where the gap comes from",
    caption:
      "The parts add up to the whole gap. Each is measured after those above it, so its size depends on that order.",
    legend: [
      ...kinds.map(([, { meaning, color }]) => boxEntry(meaning, color)),
      ...(parts.some((part) => part.interval) ? [lineEntry("Bootstrap interval", INK, "none", 1.5)] : []),
    ],
  };
  const cells = gaps.map((gap) => gapCell(gap, range));
  return figure(
    heading,
    options,
    cells.length ? grid(cells, width, 520) : note("There is no gap to split.", width),
    footnote,
  );
}

export function isDecomposition(value: unknown): boolean {
  const isPart = ({ kind }: Part): boolean => Object.hasOwn(KINDS, kind);
  return (
    isListOf(value, "group", "total", "parts") &&
    (value as GapDecomposition[]).every(({ parts }) => isListOf(parts, "variables", "value") && parts.every(isPart))
  );
}

/**
 * Draws the direct or joint, indirect, allowed, spurious and unremoved parts of each gap, with their intervals. Every group is drawn; of
 * more than 12 gaps, its smaller ones may not be, so filter the list by `group` to see those. Returns SVG.
 */
export function plotDecomposition(decomposition: readonly GapDecomposition[], options: FigureOptions = {}): string {
  contentWidth("plotDecomposition", options, {});
  demand(
    isDecomposition(decomposition),
    "plotDecomposition",
    'fit.summary.decomposition, from a fit with the option "decompose"',
  );
  const { kept, footnote } = gapsToDraw(decomposition);
  return drawDecomposition(kept, decompositionRange(kept), options, footnote);
}
