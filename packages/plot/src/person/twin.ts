import { cellNumber, cellText, isMissing } from "@fair/core/internal";
import { formatAmong } from "../drawing/numbers.js";

/** One variable of one person, and of their twin. */
export interface TwinVariable {
  /** The variable. */
  readonly name: string;
  /** The person's value. */
  readonly observed: unknown;
  /** The twin's value. */
  readonly twin: unknown;
  /** The person's rank among similar people in their own group, from 0 to 1, when the variable moves by rank. */
  readonly rank?: number;
  /** Whether the twin's value rests on extrapolation. */
  readonly outside?: boolean;
}

/** One person beside their twin. */
export interface Twin {
  /** The person's row index. */
  readonly row: number;
  /** The person's ID. */
  readonly id?: unknown;
  /** The person's group. */
  readonly group: string;
  /** The variables. */
  readonly variables: readonly TwinVariable[];
}

export function personLabel({ row, id }: Twin): string {
  return id === undefined ? `row index ${row}` : `ID ${cellText(id)}`;
}

const LONGEST_EXACT = 7;

/** The two values as they came, except that long fractions are rounded, and never to the point of looking equal. */
export function cellsAsText({ observed, twin }: TwinVariable): string[] {
  const numbers = [observed, twin].map(cellNumber);
  const format = formatAmong(numbers);
  return [observed, twin].map((cell, i) => {
    if (isMissing(cell)) return "missing";
    const text = cellText(cell);
    return text.length > LONGEST_EXACT && numbers[i] % 1 ? format(numbers[i]) : text;
  });
}
