import type { Table, Warning } from "@fair/core";
import { is, noValuesRule, type OptionRule, type OptionRules } from "@fair/core/internal";
import { FORMATS, type Format } from "./format.js";

/** How to read a table. */
export interface ReadOptions {
  /** The format. Default: by the file's extension, or else by its first bytes. */
  readonly format?: Format;
  /** The encoding of a text format, as `TextDecoder` names it, such as "windows-1252". Default: "utf-8". */
  readonly encoding?: string;
  /** The one character between the cells of a CSV file. Default: the comma, semicolon, tab or bar that fits. */
  readonly delimiter?: string;
  /** The decimal mark, for columns whose numbers are needed. The other mark then groups thousands. Default: as the numbers show. */
  readonly decimal?: "." | ",";
  /** Which field comes first in dates such as 01/02/2024. Default: as the dates show, or as a model's training rows had it. */
  readonly dateOrder?: "day-first" | "month-first" | "year-first";
  /** For each column, or "*" for all: the words and codes that stand for no value, as in `{ "*": [-9], wage: [999999] }`. */
  readonly na?: Readonly<Record<string, readonly (string | number)[]>>;
  /** A condition in the syntax of rules, such as "age >= 18 and status != 'withdrawn'". Other rows are left out, and counted. */
  readonly where?: string;
  /** The line, from 1, that holds the header of a CSV file or a sheet. Default: the first line that is not a title. */
  readonly headerLine?: number;
  /** The columns' names, for a CSV file or a sheet without a header. A header that it does have is replaced. */
  readonly names?: readonly string[];
  /** How a quoted CSV cell holds a quote: as `""`, or as `\"`. With "none", quotes are only text. Default: "doubled". */
  readonly quotes?: "doubled" | "backslash" | "none";
  /** The sheet of a workbook, by name. Default: the first that is not hidden and holds a table. */
  readonly sheet?: string;
  /** Whether a CSV column keeps its decimal commas even where its numbers are needed, in its twins too. Default: none does. */
  readonly verbatim?: (column: string) => boolean;
  /** Whether a row that cannot be read stops the reading or is listed in `rejected`. Default: "error". */
  readonly badRows?: "error" | "reject";
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** How to read a table in chunks. */
export interface ChunkOptions extends ReadOptions {
  /** The most rows in a chunk, which also ends once it holds 8 MB. Default: 8192. */
  readonly chunkRows?: number;
}

/** A row of a text format that could not be read. */
export interface RejectedLine {
  /** The line, from 1, on which it starts. */
  readonly line: number;
  /** The row as the file has it. */
  readonly text: string;
  /** What is wrong with it. */
  readonly message: string;
}

/** A table, or one chunk of it, with what was found on the way. */
export interface ReadResult {
  /** The rows. From a text format they have `lines`. */
  readonly table: Table;
  /** The format that was read. A sheet counts as "csv": its cells are text, and workbooks are not written. */
  readonly format: Format;
  /** What was skipped or rewritten. Each warning comes with one chunk only. */
  readonly warnings: readonly Warning[];
  /** The rows left out under `badRows: "reject"`. Each comes with one chunk only. */
  readonly rejected: readonly RejectedLine[];
  /** How many rows did not meet `where`, since the chunk before. */
  readonly leftOut: number;
}

/** What a format's reader yields, in any size. */
export interface Piece {
  readonly table: Table;
  readonly warnings?: readonly Warning[];
  readonly rejected?: readonly RejectedLine[];
  readonly leftOut?: number;
}

/** A type that a column can be asked to have in Arrow and Parquet. */
export type ColumnType = "text" | "float64" | "int64" | "boolean";

/** How to write a table. */
export interface WriteOptions {
  /** The format. Default: by the file's extension, or else "csv". */
  readonly format?: Format;
  /** In CSV and TSV, puts an apostrophe before text that a spreadsheet would run as a formula. Readers remove it. Default: true. */
  readonly escapeFormulas?: boolean;
  /** In Arrow and Parquet, the types of the named columns. Default: the stored type, or else one that fits the cells. */
  readonly types?: Readonly<Record<string, ColumnType>>;
  /** Stops the writing, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** What a format's writer does. Both calls give the bytes that are ready. */
export interface Encoder {
  /** `isWhole` promises that no other rows come before or after. */
  write(table: Table, isWhole: boolean): Iterable<Uint8Array>;
  end(): Iterable<Uint8Array>;
  readonly warnings?: readonly Warning[];
}

const oneCharacter: OptionRule = {
  expected: "one character other than a quote or a line break",
  accepts: (value) => typeof value === "string" && /^[^"\r\n\ufeff]$/.test(value),
};
const columnType = is.oneOf("text", "float64", "int64", "boolean");

export const readRules: OptionRules<ReadOptions> = {
  format: is.oneOf(...FORMATS),
  encoding: is.text,
  delimiter: oneCharacter,
  decimal: is.oneOf(".", ","),
  dateOrder: is.oneOf("day-first", "month-first", "year-first"),
  na: noValuesRule,
  where: is.text,
  headerLine: is.whole(1, 500),
  names: {
    expected: "a list of different names",
    accepts: (value) =>
      is.texts.accepts(value) && new Set(value as string[]).size === ((value as string[]).length || -1),
  },
  quotes: is.oneOf("doubled", "backslash", "none"),
  sheet: is.text,
  verbatim: { expected: "a function", accepts: (value) => typeof value === "function" },
  badRows: is.oneOf("error", "reject"),
  signal: is.object,
};

export const chunkRules: OptionRules<ChunkOptions> = { ...readRules, chunkRows: is.whole(1) };

export const writeRules: OptionRules<WriteOptions> = {
  format: is.oneOf(...FORMATS),
  escapeFormulas: is.boolean,
  types: {
    expected: `an object whose values are each ${columnType.expected}`,
    accepts: (value) => is.object.accepts(value) && Object.values(value as object).every(columnType.accepts),
  },
  signal: is.object,
};
