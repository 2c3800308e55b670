import { FairError, type Label } from "@fair/core";
import { cellText, findLabel, quoteList } from "@fair/core/internal";
import { amountsIn, type Cells, findPositive, numbersIn, readLabels, readNumbers } from "./columns.js";

/** The outcome as numbers. NaN is missing. */
export interface Outcome {
  /** A quantity, or 1 for the class that a high score predicts and 0 for the rest. */
  readonly values: Float64Array;
  /** For classes: the label of the one that merits the favorable decision, and its entry in `values`. */
  readonly positive?: { readonly label: string; readonly value: number };
}

export function isZeroOrOne(values: Float64Array): boolean {
  return values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
}

/** Unless `named`, the positive class is the one that the favorable decision predicts. */
export function readOutcome(
  cells: Cells,
  named: Label | undefined,
  { isLow, labels = [] }: { readonly isLow: boolean; readonly labels?: readonly string[] },
): Outcome {
  const present = labels.length > 0 ? [...new Set(Array.from(cells, cellText))] : [];
  const positive = named === undefined ? labels.filter((label) => findLabel(present, label, true) >= 0) : [named];
  const classes = (values: Float64Array, codes: readonly number[], label: string): Outcome => ({
    values: values.map((value) => (Number.isNaN(value) ? value : Number(codes.includes(value) !== isLow))),
    positive: { label, value: Number(!isLow) },
  });
  const numbers = numbersIn(cells);
  const wanted = positive.length === 0 ? [Number(!isLow)] : Array.from(numbersIn(positive) ?? [Number.NaN]);
  if (numbers && isZeroOrOne(numbers) && wanted.every((number) => number === 0 || number === 1))
    return classes(numbers, wanted, wanted.join(" or "));
  if (positive.length === 0) return { values: numbers ?? amountsIn("outcome", cells) ?? refuseWords(cells) };
  const { levels, values } = readLabels("outcome", cells);
  const codes = positive.map((label) => findPositive(label, levels));
  return classes(values, codes, codes.map((code) => levels[code]).join(" or "));
}

function refuseWords(cells: Cells): never {
  // Any number among the cells makes the words slips, which this names.
  if (Array.from(cells).some((cell) => Number.isFinite(numbersIn([cell])?.[0]))) readNumbers("outcome", cells);
  const message = `The outcome has the labels ${quoteList(readLabels("outcome", cells).levels)}. Name the one that merits the favorable decision in the option "positive".`;
  throw new FairError("missing-option", message, { column: "outcome" });
}
