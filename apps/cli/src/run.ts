import { isFairError } from "@fair/core";
import { CommanderError } from "commander";
import { BAD_INPUT, FAILED } from "./options/command.js";
import { createProgram } from "./program.js";
import { type Terminal, tell } from "./terminal/terminal.js";

/** These have a clear message, but neither the input nor the usage is at fault. */
const NOT_THE_INPUT = new Set(["closed-pipe", "disk-full"]);

/** Runs one command line and returns its exit status. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  let status = 0;
  const program = createProgram(terminal, (result) => {
    if (typeof result === "number") status = result;
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
    if (terminal.signal.aborted) return FAILED;
    if (isFairError(error)) {
      tell(terminal, [`fair: ${error.message}`]);
      return NOT_THE_INPUT.has(error.code) ? FAILED : BAD_INPUT;
    }
    tell(terminal, `fair: ${(error as Error)?.stack ?? error}`.split("\n"));
    return FAILED;
  }
}
