import type { Warning } from "@fair/core";
import { plural, printable, warningLines } from "@fair/core/internal";
import { withOutputs } from "@fair/io/node";
import type { Session } from "../options/command.js";
import { jsonText, tell } from "./terminal.js";

interface Result {
  readonly warnings: readonly Warning[];
}

/** Goes through io, so that a closed pipe or a full disk is an error like any other. */
function print({ stdout, signal }: Session, text: string): Promise<void> {
  return withOutputs(async (open) => (await open(stdout)).write(text), { signal });
}

function countLines({ settings, counts: { where = {}, escapedCells } }: Session): string[] {
  const selections = Object.entries(where).map(
    ([key, { kept, leftOut }]) =>
      `Where ${settings.where}: kept ${kept} of ${plural(kept + leftOut, key === "test" ? "test row" : "row")}, and left out ${leftOut}.`,
  );
  if (!escapedCells) return selections;
  const escapes = `Put an apostrophe before ${plural(escapedCells, "cell")} that a spreadsheet would run as a formula (see --no-escape-formulas).`;
  return [...selections, escapes];
}

/** For a command whose product is data: `lines`, which leave out the warnings, go to standard error. */
export async function printSummary(session: Session, summary: Result, own: readonly string[]): Promise<void> {
  const { json, quiet } = session.settings;
  const lines = [...own, ...countLines(session)];
  if (json) await print(session, jsonText({ ...summary, ...session.counts }));
  else if (!quiet) tell(session, summary.warnings.length > 0 ? [...lines, ""] : lines);
  tell(session, warningLines(summary.warnings));
}

/** For a command whose product is this text: it goes to standard output. */
export async function printResult(session: Session, result: Result, lines: readonly string[]): Promise<void> {
  const text = `${[...countLines(session), ...lines].map(printable).join("\n")}\n`;
  await print(session, session.settings.json ? jsonText({ ...result, ...session.counts }) : text);
  tell(session, warningLines(result.warnings));
}
