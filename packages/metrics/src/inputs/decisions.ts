// Which way is good, and who gets the favorable decision.
import { FairError, type Label, type Warning } from "@fair/core";
import { cellText, findLabel, isMissing, looseLabel, plural, quote, quoteList } from "@fair/core/internal";
import { type Classes, classesNamed, findCodes } from "./classes.js";
import { amountsIn, type Cells, numbersIn, readLabels, readNumbers } from "./columns.js";
import { isZeroOrOne } from "./outcome.js";

/** How a model's output becomes numbers. */
export interface Scale {
  readonly isLow: boolean;
  /** Set when the output is decisions. These read as 1, and every other as 0. */
  readonly labels?: readonly string[];
  /** Set when there is more to the decisions than favorable or not. */
  readonly classes?: Classes;
  readonly warnings?: readonly Warning[];
  read(name: string, cells: Cells): Float64Array;
}

/** What a model gave each row. */
export interface Outputs {
  readonly scores: Float64Array;
  readonly classes?: Float64Array;
}

export function readOutputs(scale: Scale, name: string, cells: Cells): Outputs {
  return { scores: scale.read(name, cells), classes: scale.classes?.read(cells) };
}

type Favorable = Label | readonly Label[];

/** The options that say who is selected. */
interface Selection {
  readonly favorable?: Favorable;
  readonly threshold?: number;
  readonly top?: number;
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

function labelScale(favorable: readonly Label[], outputs: Cells): Scale {
  const numbers = numbersIn(outputs);
  if (numbers?.some((value) => value % 1)) {
    const message = `The option "favorable" names the decision ${quote(favorable[0])}, but the scores are not decisions. Give "high" or "low".`;
    throw new FairError("invalid-option", message);
  }
  const levels = numbers && isZeroOrOne(numbers) ? ["0", "1"] : readLabels("scores", outputs).levels;
  const places = favorable.map((label) => findLabel(levels, label, true));
  if (places.includes(-1)) {
    const message = `The option "favorable" has ${quote(favorable[places.indexOf(-1)])}, but the decisions are ${quoteList(levels)}. Name some of them or, for scores, give "high" or "low".`;
    throw new FairError("invalid-option", message);
  }
  const labels = levels.filter((_, place) => places.includes(place));
  const wanted = new Set(labels.map(looseLabel));
  const read = (cell: unknown): number =>
    isMissing(cell) ? Number.NaN : Number(wanted.has(looseLabel(cellText(cell))));
  // A second spelling of the good decision, such as "Y", would otherwise pass for a rejection.
  const others = levels.filter((level) => !labels.includes(level));
  const message = `Only ${quoteList(labels)} ${labels.length > 1 ? "count" : "counts"} as favorable, and ${quoteList(others)} all count as unfavorable. Name every good decision in "favorable".`;
  return {
    isLow: false,
    labels,
    classes: levels.length > 2 ? classesNamed(levels) : undefined,
    warnings: others.length > 1 ? [{ code: "several-unfavorable", message }] : [],
    read: (_, cells) => Float64Array.from(cells, read),
  };
}

function wordOf(favorable: Favorable | undefined): string | undefined {
  const [first, ...rest] = [favorable ?? []].flat();
  return first === undefined || rest.length > 0 ? undefined : cellText(first).toLowerCase();
}

/** "high" and "low" are directions, unless the output is words among which they are, as with a risk class. */
export function namesDecision(favorable: Favorable | undefined, outputs: readonly unknown[]): favorable is Favorable {
  const word = wordOf(favorable);
  if (word !== "high" && word !== "low") return favorable !== undefined;
  return !outputs.some(isNumeric) && outputs.some((cell) => cellText(cell).toLowerCase() === word);
}

/** A direction, a threshold or a number of places says that numbers have an order. Otherwise they may be codes. */
export function chooseScale({ favorable, threshold, top }: Selection, scores: Cells, twinScores: Cells = []): Scale {
  const outputs = Array.from(scores).concat(Array.from(twinScores));
  const isLow = wordOf(favorable) === "low";
  if (namesDecision(favorable, outputs)) return labelScale([favorable].flat(), outputs);
  const classes = (favorable ?? threshold ?? top) === undefined ? findCodes(outputs) : undefined;
  if (!classes) return { isLow, read: readDirected };
  const message = `The scores are only ${quoteList(classes.labels)}, so they are compared as classes. If they are amounts, set "favorable" to "high" or "low"; otherwise name the good decisions in it.`;
  return { isLow, classes, warnings: [{ code: "scores-as-classes", message }], read: readDirected };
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
  given: Selection,
  { isLow, labels }: Scale,
  scores: Float64Array,
  areProbabilities: boolean,
): DecisionRule {
  if ([given.threshold, given.top, labels].filter((way) => way !== undefined).length > 1) {
    const message = 'Give only one of "threshold", "top" and a decision in "favorable": each says who is selected.';
    throw new FairError("invalid-option", message);
  }
  if (given.top !== undefined) return topRule(given.top, isLow, scores);
  const { threshold = areProbabilities ? 0.5 : null } = given;
  if (threshold === null) return { threshold, decision: null, decide: () => 0, warnings: [] };
  const decision = labels
    ? `the decision ${labels.map(quote).join(" or ")}`
    : `a score ${isLow ? "below" : "of at least"} ${threshold}`;
  // Whichever way is good, a score on the threshold goes with those above it, so "low" counts exactly the others.
  return { threshold, decision, decide: cutAt(threshold, isLow, Number(!isLow)), warnings: [] };
}
