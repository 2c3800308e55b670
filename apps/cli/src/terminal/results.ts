import type { Warning } from "@fair/core";
import { printable } from "@fair/core/internal";
import { withOutputs } from "@fair/io/node";
import type { Session } from "../options/command.js";
import { jsonText, tell, warningLines } from "./terminal.js";

interface Result {
  readonly warnings: readonly Warning[];
}

/** Goes through io, so that a closed pipe or a full disk is an error like any other. */
function print({ stdout, signal }: Session, text: string): Promise<void> {
  return withOutputs(async (open) => (await open(stdout)).write(text), { signal });
}

/** For a command whose product is data: `lines`, which leave out the warnings, go to standard error. */
export async function printSummary(session: Session, summary: Result, lines: readonly string[]): Promise<void> {
  const { json, quiet } = session.settings;
  if (json) await print(session, jsonText(summary));
  else if (!quiet) tell(session, summary.warnings.length > 0 ? [...lines, ""] : lines);
  tell(session, warningLines(summary.warnings));
}

/** For a command whose product is this text: it goes to standard output. */
export async function printResult(session: Session, result: Result, lines: readonly string[]): Promise<void> {
  await print(session, session.settings.json ? jsonText(result) : `${lines.map(printable).join("\n")}\n`);
  tell(session, warningLines(result.warnings));
}
