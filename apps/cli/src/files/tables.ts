import { FairError, isFairError, type Table } from "@fair/core";
import { foldName } from "@fair/core/internal";
import {
  type FileSource,
  type Format,
  formatOf,
  type Output,
  type ReadOptions,
  type ReadResult,
  readTable,
  type WriteOptions,
  writeTable,
} from "@fair/io/node";
import type { Session } from "../options/command.js";
import { PIPE } from "../options/values.js";
import { tell, warningLines } from "../terminal/terminal.js";
import type { IsUsed } from "./used-columns.js";

/** Without `isUsed`, every column but the ID may hold numbers. */
export function readOptions({ settings, signal }: Session, isUsed?: IsUsed): ReadOptions {
  const { inputFormat, encoding, delimiter, decimal, headerLine, names, quotes, sheet, id } = settings;
  const verbatim = (header: string): boolean =>
    (id !== undefined && foldName(header) === foldName(id)) || isUsed?.(header) === false;
  return { format: inputFormat, encoding, delimiter, decimal, headerLine, names, quotes, sheet, verbatim, signal };
}

/** Hands the flags on spelling to whatever infers a column's notation. */
function withSpelling(table: Table, { settings: { decimal, dateOrder } }: Session): Table {
  if (!decimal && !dateOrder) return table;
  return {
    ...table,
    columns: table.columns.map((column) => ({ ...column, declared: column.declared ?? { decimal, dateOrder } })),
  };
}

export function sourceOf(session: Session, path: string): FileSource {
  if (path !== PIPE) return path;
  if (session.settings.data === PIPE && session.settings.test === PIPE) {
    throw new FairError("invalid-option", "Standard input can hold DATA or --test, not both. Name a file for one.");
  }
  if (!session.stdin.isTTY) return session.stdin;
  throw new FairError("missing-option", "There is no data to read. Name a file, or pipe one to standard input.");
}

/** Says which of a run's files an error is about, unless it already does. */
export function inFile(error: unknown, path: string): unknown {
  if (!isFairError(error) || error.message.includes(JSON.stringify(path))) return error;
  return new FairError(error.code, `${path === PIPE ? "standard input" : path}: ${error.message}`, error.details);
}

/** Reads a whole table, and prints what was skipped or rewritten on the way. */
export async function readData(session: Session, path: string, isUsed?: IsUsed): Promise<ReadResult> {
  const result = await readTable(sourceOf(session, path), readOptions(session, isUsed)).catch((error) => {
    throw inFile(error, path);
  });
  tell(session, warningLines(result.warnings));
  return { ...result, table: withSpelling(result.table, session) };
}

const BINARY_FORMATS: readonly Format[] = ["arrow", "arrows", "parquet"];

/** How to write a table to `output`. `asRead` is the format to fall back on. */
export function writeOptions(session: Session, output: Output, asRead: Format): WriteOptions {
  const { format = formatOf(output.name ?? "") ?? asRead, escapeFormulas, types } = session.settings;
  if (output.name === undefined && session.stdout.isTTY && BINARY_FORMATS.includes(format)) {
    throw new FairError("invalid-option", `A terminal cannot show ${format}. Give --out FILE, or --format csv.`);
  }
  return { format, escapeFormulas, types, signal: session.signal };
}

/** Writes a whole table, and prints any change of type. */
export async function writeData(session: Session, output: Output, table: Table, asRead: Format): Promise<void> {
  tell(session, warningLines(await writeTable(output, table, writeOptions(session, output, asRead))));
}
