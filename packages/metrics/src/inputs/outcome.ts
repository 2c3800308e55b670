import { FairError, type Label } from "@fair/core";
import { quoteList } from "@fair/core/internal";
import { type Cells, findLevel, numbersIn, readLabels, readNumbers } from "./columns.js";

/** The outcome as numbers: a quantity, or 1 for positive and 0 for negative. NaN is missing. */
export interface Outcome {
  readonly values: Float64Array;
  readonly isBinary: boolean;
}

export function isZeroOrOne(values: Float64Array): boolean {
  return values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
}

export function readOutcome(cells: Cells, positive: Label | undefined): Outcome {
  const numbers = numbersIn(cells);
  const named = positive === undefined ? 1 : numbersIn([positive])?.[0];
  if (numbers && isZeroOrOne(numbers) && (named === 0 || named === 1)) {
    return { values: numbers.map((value) => (named ? value : 1 - value)), isBinary: true };
  }
  if (positive === undefined) return { values: numbers ?? refuseWords(cells), isBinary: false };
  const { levels, values } = readLabels("outcome", cells);
  const code = findLevel("positive", positive, levels);
  return { values: values.map((value) => (Number.isNaN(value) ? value : Number(value === code))), isBinary: true };
}

function refuseWords(cells: Cells): never {
  // Any number among the cells makes the words slips, which this names.
  if (Array.from(cells).some((cell) => Number.isFinite(numbersIn([cell])?.[0]))) readNumbers("outcome", cells);
  const message = `The outcome has the labels ${quoteList(readLabels("outcome", cells).levels)}. Name one in the option "positive".`;
  throw new FairError("missing-option", message, { column: "outcome" });
}
