// Scores rows through another program: CSV on its standard input, one score a line on its standard output.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { FairError, type Table } from "@fair/core";
import { plural } from "@fair/core/internal";
import { encodeTable } from "@fair/io";
import type { Session } from "../../options/command.js";
import { tell } from "../../terminal/terminal.js";

/** Enough for a slow model to score a full batch. */
const DEFAULT_TIMEOUT_SECONDS = 600;
/** No score or decision is this long, so a program that prints without end is stopped early. */
const MOST_BYTES_PER_ROW = 1024;
/** Holds the end of a Python traceback, where the cause is. */
const MOST_MESSAGE_CHARACTERS = 4000;

const IS_WINDOWS = process.platform === "win32";

interface Ending {
  readonly output: string;
  readonly messages: string;
  /** Completes "The scorer …", if it went wrong. */
  readonly problem?: string;
}

/** The command runs in a shell, which may have started programs of its own. */
function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) {
    if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended.
  }
}

function runOnce(
  command: string,
  csv: Uint8Array,
  rows: number,
  seconds: number,
  signal: AbortSignal,
): Promise<Ending> {
  signal.throwIfAborted();
  return new Promise((resolve) => {
    const child = spawn(command, { shell: true, detached: !IS_WINDOWS, windowsHide: true });
    const parts: Buffer[] = [];
    let [size, messages] = [0, ""];
    const end = (problem?: string): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      for (const stream of child.stdio) stream?.destroy();
      resolve({ output: problem ? "" : new TextDecoder().decode(Buffer.concat(parts)), messages, problem });
    };
    const stop = (problem: string): void => {
      killTree(child);
      end(problem);
    };
    const onAbort = (): void => stop("was interrupted");
    const late = `did not finish ${plural(rows, "row")} within ${seconds} s (see --scorer-timeout)`;
    const timer = setTimeout(() => stop(late), seconds * 1000);
    signal.addEventListener("abort", onAbort);
    child.stdout.on("data", (part: Buffer) => {
      parts.push(part);
      size += part.length;
      if (size > rows * MOST_BYTES_PER_ROW) stop(`wrote far more than a score for each of ${plural(rows, "row")}`);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      messages = (messages + text).slice(-MOST_MESSAGE_CHARACTERS);
    });
    // A program that stops reading is judged by its status and its output.
    child.stdin.on("error", () => {}).end(csv);
    child.on("error", (error) => stop(`could not be started: ${error.message}`));
    // What it left running would hold the pipes open.
    child.on("exit", () => killTree(child));
    child.on("close", (status, killer) => {
      if (killer) end(`was ended by ${killer}`);
      else end(status === 0 ? undefined : `failed with exit status ${status}`);
    });
  });
}

function linesOf(text: string): string[] {
  return text.trim() === "" ? [] : text.trimEnd().split(/\r?\n/);
}

/** Starts the command once for each batch, and passes on what it says on standard error. */
export function commandScorer(session: Session, command: string): (rows: Table) => Promise<string[]> {
  const { settings, signal } = session;
  const { scorerTimeout = DEFAULT_TIMEOUT_SECONDS } = settings;
  let lastMessages = "";
  return async (rows) => {
    const { bytes: csv } = await encodeTable(rows, { format: "csv", escapeFormulas: false, signal });
    const { output, messages, problem } = await runOnce(command, csv, rows.rowCount, scorerTimeout, signal);
    signal.throwIfAborted();
    const said = messages === lastMessages && !problem ? [] : linesOf(messages);
    lastMessages = messages;
    tell(
      session,
      said.map((line) => `scorer: ${line}`),
    );
    if (problem) throw new FairError("scorer-failed", `The scorer ${problem}.`);
    return linesOf(output).map((line) => line.trim());
  };
}
