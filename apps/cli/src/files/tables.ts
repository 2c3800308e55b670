import { FairError, isFairError } from "@fair/core";
import {
  type FileSource,
  type Format,
  formatOf,
  type ReadOptions,
  type ReadResult,
  readTable,
  type WriteOptions,
} from "@fair/io/node";
import type { Session } from "../options/command.js";
import { PIPE } from "../options/values.js";
import { tell, warningLines } from "../terminal/terminal.js";

export function readOptions({ settings, signal }: Session): ReadOptions {
  const { inputFormat, encoding, delimiter, decimal, headerLine } = settings;
  return { format: inputFormat, encoding, delimiter, decimal, headerLine, signal };
}

export function sourceOf(session: Session, path: string): FileSource {
  if (path !== PIPE) return path;
  if (!session.stdin.isTTY) return session.stdin;
  throw new FairError("missing-option", "There is no data to read. Name a file, or pipe one to standard input.");
}

/** Says which of a run's files an error is about, unless it already does. */
export function inFile(error: unknown, path: string): unknown {
  if (!isFairError(error) || error.message.includes(JSON.stringify(path))) return error;
  return new FairError(error.code, `${path === PIPE ? "standard input" : path}: ${error.message}`, error.details);
}

/** Reads a whole table, and prints what was skipped or rewritten on the way. */
export async function readData(session: Session, path: string): Promise<ReadResult> {
  const result = await readTable(sourceOf(session, path), readOptions(session)).catch((error) => {
    throw inFile(error, path);
  });
  tell(session, warningLines(result.warnings));
  return result;
}

/** How to write a table to `path`. `asRead` is the format to fall back on. */
export function writeOptions({ settings, signal }: Session, path: string | undefined, asRead: Format): WriteOptions {
  const { format = formatOf(path ?? "") ?? asRead, escapeFormulas, types } = settings;
  return { format, escapeFormulas, types, signal };
}
