import { FairError } from "@fair/core";

/** Characters in one row of a text format, and so in one cell. */
export const LONGEST_ROW: number = 8_000_000;
export const MOST_COLUMNS: number = 20_000;
/** Levels of lists and objects within one cell. */
export const DEEPEST_NESTING: number = 64;
/** How many lines of a text format settle its layout, whatever the size of the chunks. */
export const SAMPLE_LINES: number = 1000;
/** Characters, or bytes, at which a chunk or a batch ends however few its rows are. */
export const CHUNK_SIZE: number = 8_000_000;
/** Bytes that have to be in memory at once: a typed file from a pipe or gzip, or one unpacked part of a file. */
export const MOST_HELD_BYTES: number = 2 ** 31;

/** Bytes of a workbook, and of the parts that are unpacked from it. A sheet is parsed as one string. */
const MOST_WORKBOOK_BYTES = 2 ** 28;
/** Rows times columns of a sheet, which stores no empty cell and so can be far larger than its bytes. */
const MOST_SHEET_CELLS = 20_000_000;

export function checkWorkbookBytes(length: number): void {
  if (length <= MOST_WORKBOOK_BYTES) return;
  const message = `The workbook unpacks to more than ${MOST_WORKBOOK_BYTES / 2 ** 20} MiB, which is the limit. Save the sheet as CSV.`;
  throw new FairError("too-large", message);
}

export function checkSheetCells(count: number): void {
  if (count <= MOST_SHEET_CELLS) return;
  throw new FairError(
    "too-large",
    `The sheet spans more than ${MOST_SHEET_CELLS} cells, which is the limit. Save it as CSV.`,
  );
}

export function checkHeldBytes(length: number, what: string): void {
  if (length <= MOST_HELD_BYTES) return;
  const message = `${what} takes more than ${MOST_HELD_BYTES / 2 ** 30} GiB of memory, which is the limit. Name an unpacked file, or write it in smaller parts.`;
  throw new FairError("too-large", message);
}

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
