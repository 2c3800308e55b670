// Columns outside the graph pass through as they are, so one that tells the group undoes the adaptation.
import type { Warning } from "@fair/core";
import { cellNumber, cellText, checkpoint, findColumn, isMissing, quote } from "@fair/core/internal";
import { normalCdf } from "@fair/quantile/internal";
import type { WalkProblem } from "@fair/transport/internal";
import type { AdaptOptions } from "../../options.js";
import { lotsOf, type Pairing, pairWithBaseline, shuffledRows } from "../cohort.js";
import { areaUnderCurve, FOLDS } from "./separation.js";

/** A value that 40% of one group have, and nobody in the other, reaches this. Most columns differ a little. */
const LEAST_AREA = 0.7;
/** The chance, at most, of a warning when no column says anything of the group. */
const FALSE_ALARM_RATE = 0.01;
/** Shared by the groups. A thousand a side measure the AUC to within 0.025. */
const MOST_ROWS = 2000;
const FEWEST_ROWS = 50;
/** Of a number with many values: enough to see a shift or a tail, with rows to spare in each. */
const RANGES = 12;
/** Beyond these, the last warning counts the rest. */
const MOST_WARNINGS = 5;

/** A class for each cell. Values too rare to be a class by themselves share one: their range, for numbers. */
function classesOf(cells: readonly unknown[]): string[] {
  const numbers = cells.map((cell) => (cell instanceof Date ? cell.getTime() : cellNumber(cell)));
  const sorted = Float64Array.from(numbers.filter(Number.isFinite)).sort();
  const cuts = Array.from({ length: RANGES - 1 }, (_, i) => sorted[Math.floor(((i + 1) * sorted.length) / RANGES)]);
  // A list or a record has no text worth comparing.
  const textOf = (cell: unknown): string =>
    isMissing(cell) ? "" : typeof cell === "object" ? "object" : `text ${cellText(cell)}`;
  const keys = cells.map((cell, i) => (Number.isFinite(numbers[i]) ? `number ${numbers[i]}` : textOf(cell)));
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return keys.map((key, i) => {
    const count = counts.get(key) as number;
    if (!Number.isFinite(numbers[i])) return count > 1 ? key : "single";
    return count > FOLDS ? key : `range ${cuts.filter((cut) => cut <= numbers[i]).length}`;
  });
}

/** Scores each row by the members of its class in the other folds, and gives the AUC of those scores. */
function areaOf(classes: readonly string[], labels: Float64Array, lots: Int32Array): number {
  const members = labels.reduce((sum, label) => sum + label, 0);
  const sizes = [labels.length - members, members];
  const tallies = new Map<string, Float64Array>();
  for (const [i, key] of classes.entries()) {
    const tally = tallies.get(key) ?? new Float64Array(2 * FOLDS);
    tallies.set(key, tally);
    for (let fold = 0; fold < FOLDS; fold++)
      if (fold !== lots[i] % FOLDS) tally[2 * fold + labels[i]] += 1 / sizes[labels[i]];
  }
  const scores = labels.map((_, i) => {
    const [theirs, own] = (tallies.get(classes[i]) as Float64Array).subarray(2 * (lots[i] % FOLDS));
    // One row of the smaller side, on both, pulls a rare class towards a half.
    const pull = 1 / Math.min(...sizes);
    return (own + pull) / (own + theirs + 2 * pull);
  });
  return areaUnderCurve(labels, scores);
}

/** Mann and Whitney's standard error for unrelated scores, doubled in variance as the folds learn from each other. */
function chanceOf(area: number, { isMember }: Pairing): number {
  const members = isMember.reduce((sum, label) => sum + label, 0);
  return normalCdf((0.5 - area) / Math.sqrt((isMember.length + 1) / (6 * members * (isMember.length - members))));
}

export async function revealingColumnWarnings(
  { training, layout, groups }: WalkProblem,
  options: AdaptOptions,
): Promise<Warning[]> {
  const named = [...layout.protectedColumns, ...layout.variables].map(({ name }) => name);
  const used = new Set([...named, options.id, options.weights].map((name) => name && findColumn(training.table, name)));
  const columns = training.table.columns.filter((column) => !used.has(column));
  if (columns.length === 0) return [];
  const shuffled = shuffledRows(
    training,
    layout.variables.map(({ name }) => training.column(name)),
  );
  const most = Math.max(FEWEST_ROWS, Math.floor(MOST_ROWS / groups.length));
  const pairings = pairWithBaseline(training, shuffled, { groups: groups.length, baseline: layout.target }, most);
  const lots = pairings.map(({ rows }) => lotsOf(rows, training.clusters));
  const alpha = FALSE_ALARM_RATE / (columns.length * pairings.length);
  const found: { name: string; group: string; area: number }[] = [];
  for (const { name, cells } of columns) {
    await checkpoint(options.signal);
    const areas = pairings.map((pairing, i) => {
      const area = areaOf(classesOf(Array.from(pairing.rows, (row) => cells[row])), pairing.isMember, lots[i]);
      return chanceOf(area, pairing) < alpha ? area : 0;
    });
    const area = Math.max(...areas);
    if (area >= LEAST_AREA) found.push({ name, group: groups[pairings[areas.indexOf(area)].group], area });
  }
  found.sort((a, b) => b.area - a.area || (a.name < b.name ? -1 : 1));
  return found.slice(0, MOST_WARNINGS).map(({ name, group, area }, i) => {
    const rest =
      i === MOST_WARNINGS - 1 && found.length > MOST_WARNINGS
        ? ` So do ${found.length - MOST_WARNINGS} more columns.`
        : "";
    const message = `The column ${quote(name)} is outside the graph, so twins keep it, and it gives the group away: it tells ${quote(group)} from the baseline with an AUC of ${area.toFixed(2)}.${rest} Add it to the graph, or keep it from any model that uses the twins.`;
    return { code: "column-reveals-group", message, column: name };
  });
}
