import { FairError } from "@fair/core";

/** Characters in one row of a text format, and so in one cell. */
export const LONGEST_ROW: number = 8_000_000;
export const MOST_COLUMNS: number = 20_000;
/** Levels of lists and objects within one cell. */
export const DEEPEST_NESTING: number = 64;
/** How many lines of a text format settle its layout, whatever the size of the chunks. */
export const SAMPLE_LINES: number = 1000;

export function checkColumnCount(count: number): void {
  if (count <= MOST_COLUMNS) return;
  throw new FairError("too-many-columns", `The data has more than ${MOST_COLUMNS} columns, which is the limit.`);
}

export function checkNesting(depth: number, where: string): void {
  if (depth <= DEEPEST_NESTING) return;
  throw new FairError("too-deep", `${where} nests more than ${DEEPEST_NESTING} levels deep, which is the limit.`);
}

export function checkRowLength(length: number, line: number): void {
  if (length <= LONGEST_ROW) return;
  const message = `The row that starts on line ${line} is longer than ${LONGEST_ROW} characters, which is the limit. Look there for a quote that is never closed.`;
  throw new FairError("row-too-long", message);
}
