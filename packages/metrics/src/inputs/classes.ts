// Decisions with several classes. Their codes are no amounts: 0 and 2 do not average to 1.
import { cellText, looseLabel } from "@fair/core/internal";
import { type Cells, numbersIn } from "./columns.js";

const MOST_CODES = 10;
/** Larger whole numbers are amounts, such as the steps of a pay scale. */
const LARGEST_CODE = 999;
/** In a shorter table, any scores have few different values. */
const FEWEST_ROWS_A_CODE = 5;

export interface Classes {
  readonly labels: readonly string[];
  /** Each cell's place among the labels, or -1 for a class that only later twins have. */
  read(cells: Cells): Float64Array;
}

export function classesNamed(labels: readonly string[]): Classes {
  const places = new Map(labels.map((label, place) => [looseLabel(label), place]));
  return { labels, read: (cells) => Float64Array.from(cells, (cell) => places.get(looseLabel(cellText(cell))) ?? -1) };
}

/** The classes of an output that has a few small whole numbers, other than just 0 and 1. */
export function findCodes(outputs: Cells): Classes | undefined {
  const numbers = numbersIn(outputs)?.filter((value) => !Number.isNaN(value));
  if (!numbers?.every((value) => Number.isInteger(value) && Math.abs(value) <= LARGEST_CODE)) return undefined;
  const codes = Float64Array.from(new Set(numbers)).sort();
  const areFew = codes.length <= Math.min(MOST_CODES, numbers.length / FEWEST_ROWS_A_CODE);
  return areFew && codes.some((code) => code !== 0 && code !== 1) ? classesNamed(Array.from(codes, String)) : undefined;
}
