import * as Plot from "@observablehq/plot";
import { type Block, note } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { dotEntry, type LegendEntry } from "../drawing/legend.js";
import { extent, formatFor, padded } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { rowChart } from "../drawing/row-chart.js";
import { type Balance, type Gap, gapLabel, largest, largestOfEachGroup } from "./results.js";

interface Change {
  readonly label: string;
  readonly before: number;
  readonly after: number;
  readonly bold?: boolean;
}

const MOST_ROWS = 24;
const changeLegend = (): LegendEntry[] => [dotEntry("Before", "#fff", BEFORE), dotEntry("After", AFTER)];

function dumbbells(changes: readonly Change[], label: string, signed: boolean, width: number): Block {
  if (changes.length === 0) return note("There is nothing to compare.", width);
  const range = extent([0, ...changes.flatMap(({ before, after }) => [before, after])]);
  const format = formatFor(Math.max(-range[0], range[1]), signed);
  const rows = changes.map((change) => ({ ...change, value: `${format(change.before)} → ${format(change.after)}` }));
  const marks = (middle: (row: number) => number): Plot.Markish[] => {
    const y = (_: Change, row: number): number => middle(row);
    return [
      Plot.ruleY(changes, { y, x1: "before", x2: "after", stroke: GRAY, strokeWidth: 2 }),
      Plot.dot(changes, { y, x: "before", r: 5.5, fill: "#fff", stroke: BEFORE, strokeWidth: 2 }),
      Plot.dot(changes, { y, x: "after", r: 4.5, fill: AFTER }),
    ];
  };
  return rowChart({ rows, x: { domain: padded(range, 0.05), label }, marks, references: [0] }, width);
}

/** Draws each group's gap to the baseline, before and after. Takes the `summary` of a fit. Returns SVG. */
export function plotGaps(
  summary: { readonly gaps: readonly Gap[]; readonly baseline?: string; readonly outcome?: string },
  options: FigureOptions = {},
): string {
  const width = contentWidth("plotGaps", options, {});
  demand(isListOf(summary?.gaps, "group", "before", "after"), "plotGaps", "a summary with gaps, such as fit.summary");
  const { gaps, baseline = "baseline", outcome = "the outcome" } = summary;
  const { kept, footnote } = largestOfEachGroup(gaps, MOST_ROWS, [({ before }) => before, ({ after }) => after]);
  const changes = kept.map((gap) => ({ ...gap, label: gapLabel(gap) }));
  const measure = gaps.some((gap) => gap.level !== undefined) ? "share" : "mean";
  const heading = {
    title: `Gap in ${outcome}`,
    caption: `The ${measure} in the baseline group (${baseline}) minus the ${measure} in each other group. Zero is parity.`,
    legend: changeLegend(),
  };
  return figure(heading, options, dumbbells(changes, "baseline minus group", true, width), footnote);
}

/** Draws how far each variable differs between groups beyond what the graph allows, before and after. Returns SVG. */
export function plotBalance(
  check: readonly Balance[] | { readonly balance: readonly Balance[] },
  options: FigureOptions = {},
): string {
  const width = contentWidth("plotBalance", options, {});
  const balance = (check as { balance?: readonly Balance[] })?.balance ?? (check as readonly Balance[]);
  demand(
    isListOf(balance, "variable", "group", "before", "after"),
    "plotBalance",
    'the result of checkBalance, or the summary of a fit with the option "balance"',
  );
  const groups = new Set(balance.map(({ group }) => group));
  const failures = balance.filter(({ balanced }) => !balanced).length;
  const doubts = balance.filter(({ conclusive }) => conclusive === false).length;
  // A failed check outranks any that passed, so that it is never the one left out.
  const ceiling = extent(balance.map(({ after }) => Math.abs(after)))[1];
  const { kept } = largest(balance, MOST_ROWS, (one) => Math.abs(one.after) + (one.balanced ? 0 : ceiling + 1));
  const changes = kept.map(({ variable, group, before, after, balanced, conclusive }) => ({
    label: `${balanced ? (conclusive === false ? "? " : "") : "! "}${variable}${groups.size > 1 ? ` · ${groupName(group)}` : ""}`,
    bold: !balanced,
    before,
    after,
  }));
  const heading = {
    title: "Balance between groups",
    caption: `How far ${groups.size === 1 ? groupName(balance[0].group) : "each group"} differs from the baseline beyond what the graph allows. Zero is best.`,
    legend: changeLegend(),
  };
  const footnotes = [
    failures > 0 && `! marks a failed check: ${failures} of ${balance.length}.`,
    doubts > 0 && `? marks too few rows to tell: ${doubts} of ${balance.length}.`,
    failures + doubts < balance.length &&
      `${failures + doubts > 0 ? "The others" : "All"} are within chance or the tolerance.`,
    kept.length < balance.length && `The ${kept.length} least balanced of ${balance.length} are shown.`,
  ];
  return figure(
    heading,
    options,
    dumbbells(changes, "largest difference in share", false, width),
    footnotes.filter(Boolean).join(" "),
  );
}
