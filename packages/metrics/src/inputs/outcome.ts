import { FairError, type Label } from "@fair/core";
import { cellText, findLabel, quoteList } from "@fair/core/internal";
import { amountsIn, type Cells, findLevel, numbersIn, readLabels, readNumbers } from "./columns.js";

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
  { isLow, label }: { readonly isLow: boolean; readonly label?: string },
): Outcome {
  const occurs = label !== undefined && findLabel([...new Set(Array.from(cells, cellText))], label, true) >= 0;
  const positive = named ?? (occurs ? label : undefined);
  const classes = (values: Float64Array, code: number, label: string): Outcome => ({
    values: values.map((value) => (Number.isNaN(value) ? value : Number((value === code) !== isLow))),
    positive: { label, value: Number(!isLow) },
  });
  const numbers = numbersIn(cells);
  const number = positive === undefined ? Number(!isLow) : numbersIn([positive])?.[0];
  if (numbers && isZeroOrOne(numbers) && (number === 0 || number === 1)) return classes(numbers, number, `${number}`);
  if (positive === undefined) return { values: numbers ?? amountsIn("outcome", cells) ?? refuseWords(cells) };
  const { levels, values } = readLabels("outcome", cells);
  const code = findLevel("positive", positive, levels);
  return classes(values, code, levels[code]);
}

function refuseWords(cells: Cells): never {
  // Any number among the cells makes the words slips, which this names.
  if (Array.from(cells).some((cell) => Number.isFinite(numbersIn([cell])?.[0]))) readNumbers("outcome", cells);
  const message = `The outcome has the labels ${quoteList(readLabels("outcome", cells).levels)}. Name the one that merits the favorable decision in the option "positive".`;
  throw new FairError("missing-option", message, { column: "outcome" });
}
