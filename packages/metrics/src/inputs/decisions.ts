// Which way is good, and who gets the favorable decision.
import { FairError, type Label, type Warning } from "@fair/core";
import { cellText, findLabel, isMissing, looseLabel, plural, quote, quoteList } from "@fair/core/internal";
import { amountsIn, type Cells, numbersIn, readLabels, readNumbers } from "./columns.js";
import { isZeroOrOne } from "./outcome.js";

/** How a model's output becomes numbers. */
export interface Scale {
  readonly isLow: boolean;
  /** Set when the output is decisions. This one reads as 1, and every other as 0. */
  readonly label?: string;
  readonly warnings?: readonly Warning[];
  read(name: string, cells: Cells): Float64Array;
}

export interface DecisionRule {
  readonly threshold: number | null;
  /** The favorable decision in words. */
  readonly decision: string | null;
  /** 1 for a favorable decision and 0 for another, or a share of one for people who tie for the last places. */
  readonly decide: (score: number) => number;
  readonly warnings: readonly Warning[];
}

export const isNumeric = (cell: unknown): boolean => Number.isFinite(numbersIn([cell])?.[0]);

function readDirected(name: string, cells: Cells): Float64Array {
  const present =
    (numbersIn(cells) ?? amountsIn(name, cells)) ? [] : Array.from(cells).filter((cell) => !isMissing(cell));
  if (present.length === 0 || present.some(isNumeric)) return readNumbers(name, cells);
  const labels = quoteList([...new Set(present.map(cellText))]);
  const message = `The column ${quote(name)} holds ${labels}, and no number. Name the good decision in the option "favorable".`;
  throw new FairError("invalid-cell", message, { column: name });
}

function labelScale(favorable: Label, outputs: Cells): Scale {
  const numbers = numbersIn(outputs);
  if (numbers?.some((value) => value % 1)) {
    const message = `The option "favorable" names the decision ${quote(favorable)}, but the scores are not decisions. Give "high" or "low".`;
    throw new FairError("invalid-option", message);
  }
  const levels = numbers && isZeroOrOne(numbers) ? ["0", "1"] : readLabels("scores", outputs).levels;
  const label = levels[findLabel(levels, favorable, true)];
  if (label === undefined) {
    const message = `The option "favorable" is ${quote(favorable)}, but the decisions are ${quoteList(levels)}. Name one of them or, for scores, give "high" or "low".`;
    throw new FairError("invalid-option", message);
  }
  const wanted = looseLabel(label);
  const read = (cell: unknown): number =>
    isMissing(cell) ? Number.NaN : Number(looseLabel(cellText(cell)) === wanted);
  // A second spelling of the good decision, such as "Y", would otherwise pass for a rejection.
  const others = levels.filter((level) => level !== label);
  const message = `Only ${quote(label)} counts as favorable, and ${quoteList(others)} all count as unfavorable.`;
  const warnings = others.length > 1 ? [{ code: "several-unfavorable", message }] : [];
  return { isLow: false, label, warnings, read: (_, cells) => Float64Array.from(cells, read) };
}

/** "high" and "low" are directions, unless the output is words among which they are, as with a risk class. */
export function namesDecision(favorable: Label | undefined, outputs: readonly unknown[]): favorable is Label {
  if (favorable === undefined) return false;
  const word = cellText(favorable).toLowerCase();
  if (word !== "high" && word !== "low") return true;
  return !outputs.some(isNumeric) && outputs.some((cell) => cellText(cell).toLowerCase() === word);
}

export function chooseScale(favorable: Label | undefined, scores: Cells, twinScores: Cells = []): Scale {
  const outputs = Array.from(scores).concat(Array.from(twinScores));
  const isLow = cellText(favorable).toLowerCase() === "low";
  return namesDecision(favorable, outputs) ? labelScale(favorable, outputs) : { isLow, read: readDirected };
}

function cutAt(threshold: number, isLow: boolean, tieShare: number): DecisionRule["decide"] {
  return (score) => (score === threshold ? tieShare : Number(isLow ? score < threshold : score > threshold));
}

/** Ties share the last places evenly, since the order of the rows may follow the groups. */
function topRule(top: number, isLow: boolean, scores: Float64Array): DecisionRule {
  if (top > scores.length) {
    throw new FairError("invalid-option", `The option "top" is ${top}, but there are ${plural(scores.length, "row")}.`);
  }
  const best = isLow ? scores.toSorted() : scores.toSorted().reverse();
  const threshold = best[top - 1];
  const ahead = best.indexOf(threshold);
  const [places, tied] = [top - ahead, best.lastIndexOf(threshold) + 1 - ahead];
  const message = `${tied} rows tie at the score ${threshold} for the last ${plural(places, "place")} of the top ${top}. Each counts as selected by that share.`;
  return {
    threshold,
    decision: `a score among the ${top} ${isLow ? "lowest, up" : "highest, down"} to ${threshold}`,
    decide: cutAt(threshold, isLow, places / tied),
    warnings: places < tied ? [{ code: "tied-at-top", message }] : [],
  };
}

/** `scores` are those of the rows that count. */
export function chooseRule(
  given: { readonly threshold?: number; readonly top?: number },
  { isLow, label }: Scale,
  scores: Float64Array,
  areProbabilities: boolean,
): DecisionRule {
  if ([given.threshold, given.top, label].filter((way) => way !== undefined).length > 1) {
    const message = 'Give only one of "threshold", "top" and a decision in "favorable": each says who is selected.';
    throw new FairError("invalid-option", message);
  }
  if (given.top !== undefined) return topRule(given.top, isLow, scores);
  const { threshold = areProbabilities ? 0.5 : null } = given;
  if (threshold === null) return { threshold, decision: null, decide: () => 0, warnings: [] };
  const decision =
    label === undefined ? `a score ${isLow ? "below" : "of at least"} ${threshold}` : `the decision ${quote(label)}`;
  // Whichever way is good, a score on the threshold goes with those above it, so "low" counts exactly the others.
  return { threshold, decision, decide: cutAt(threshold, isLow, Number(!isLow)), warnings: [] };
}
