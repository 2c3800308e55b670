import { FairError, isFairError, type Table, type Warning } from "@fair/core";
import { getColumn, warningLines } from "@fair/core/internal";
import {
  type ChunkOptions,
  type FileSource,
  type Format,
  formatOf,
  type Output,
  type ReadOptions,
  type ReadResult,
  readChunks,
  readTable,
  type WriteOptions,
  writeTable,
} from "@fair/io/node";
import type { Session } from "../options/command.js";
import { PIPE } from "../options/values.js";
import { tell } from "../terminal/terminal.js";

function readOptions({ settings, signal }: Session): ReadOptions {
  const { inputFormat, encoding, delimiter, decimal, dateOrder, headerLine, names, quotes, sheet, where } = settings;
  return {
    format: inputFormat,
    encoding,
    delimiter,
    decimal,
    dateOrder,
    headerLine,
    names,
    quotes,
    sheet,
    where,
    na: settings.na,
    signal,
  };
}

function sourceOf(session: Session, path: string): FileSource {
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

function noteReading(session: Session, { table, warnings, leftOut }: ReadResult, key: "data" | "test"): void {
  tell(session, warningLines(warnings));
  if (session.settings.where === undefined) return;
  const earlier = session.counts.where?.[key] ?? { kept: 0, leftOut: 0 };
  const counts = { kept: earlier.kept + table.rowCount, leftOut: earlier.leftOut + leftOut };
  session.counts.where = { ...session.counts.where, [key]: counts };
}

async function readWhole(session: Session, path: string, options: ReadOptions): Promise<ReadResult> {
  return readTable(sourceOf(session, path), options).catch((error) => {
    throw inFile(error, path);
  });
}

/** Reads a whole table, and prints what was skipped on the way. */
export async function readData(
  session: Session,
  path: string,
  options: Pick<ReadOptions, "badRows"> = {},
): Promise<ReadResult> {
  const result = await readWhole(session, path, { ...readOptions(session), ...options });
  noteReading(session, result, "data");
  // Under a misspelled name, a code would stay an amount.
  for (const name of Object.keys(session.settings.na ?? {})) if (name !== "*") getColumn(result.table, name, "--na");
  if (result.leftOut === 0 || result.table.rowCount > 0) return result;
  throw new FairError(
    "no-rows",
    `None of the ${result.leftOut} rows meets --where ${JSON.stringify(session.settings.where)}.`,
  );
}

/** Test rows need no outcome, so `--where` may name a column that they lack. They are then all kept. */
export async function readTest(session: Session): Promise<ReadResult | undefined> {
  const { test } = session.settings;
  if (test === undefined) return undefined;
  const result = await readWhole(session, test, readOptions(session)).catch((error) => {
    // A pipe cannot be read again.
    if (!isFairError(error) || error.code !== "unknown-column" || test === PIPE) throw error;
    const message = `--where was not applied to the test rows, which have no column ${JSON.stringify(error.details.column)}.`;
    tell(session, warningLines([{ code: "doubtful-condition", message }]));
    return readWhole(session, test, { ...readOptions(session), where: undefined });
  });
  noteReading(session, result, "test");
  return result;
}

/** Reads a table of any length, and prints what was skipped on the way. */
export async function* readDataChunks(
  session: Session,
  path: string,
  options: Pick<ChunkOptions, "chunkRows" | "badRows"> = {},
): AsyncGenerator<ReadResult> {
  const source = sourceOf(session, path);
  try {
    for await (const chunk of readChunks(source, { ...readOptions(session), ...options })) {
      noteReading(session, chunk, "data");
      yield chunk;
    }
  } catch (error) {
    throw inFile(error, path);
  }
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

/** Prints a writer's warnings, apart from escaped formulas, which the summary counts. */
export function noteWriting(session: Session, warnings: readonly Warning[]): void {
  const isEscape = ({ code }: Warning): boolean => code === "escaped-formulas";
  for (const { count = 0 } of warnings.filter(isEscape))
    session.counts.escapedCells = (session.counts.escapedCells ?? 0) + count;
  tell(session, warningLines(warnings.filter((warning) => !isEscape(warning))));
}

export async function writeData(session: Session, output: Output, table: Table, asRead: Format): Promise<void> {
  noteWriting(session, await writeTable(output, table, writeOptions(session, output, asRead)));
}
