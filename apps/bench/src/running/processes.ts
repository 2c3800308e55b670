// Every job gets a process of its own. Linux counts a parent's memory in its child's peak, so this one holds no data.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Usage } from "./usage.js";

export const ROOT = fileURLToPath(new URL("../../../../", import.meta.url));
export const FAIR = fileURLToPath(import.meta.resolve("@fair/cli/dist/fair.js"));
export const THREADS = 2;

export interface Run<Result> extends Usage {
  /** Wall time, from the start of the process to its end. */
  readonly seconds: number;
  readonly result: Result;
}

/** Runs a Node program from the repository's root. Its result is what it prints. */
export function runNode(program: string, ...args: string[]): Run<string> {
  const start = performance.now();
  const { status, signal, error, output } = spawnSync(
    process.execPath,
    ["--import", new URL("usage.js", import.meta.url).href, program, ...args],
    { cwd: ROOT, encoding: "utf8", stdio: ["ignore", "pipe", "pipe", "pipe"] },
  );
  const seconds = (performance.now() - start) / 1000;
  if (error) throw error;
  const [, printed, complaints, usage] = output as string[];
  if (status !== 0) throw new Error(`${program} ended with ${signal ?? `status ${status}`}:\n${complaints || printed}`);
  return { ...(JSON.parse(usage) as Usage), seconds, result: printed };
}

export function runFair(...args: string[]): Run<string> {
  return runNode(FAIR, ...args);
}

/** Calls a function that the module at `url` exports. Its input and result must survive JSON. */
export function runJob<Input extends unknown[], Result>(
  url: string,
  job: (...input: Input) => Promise<Result>,
  ...input: Input
): Run<Result> {
  const run = runNode(fileURLToPath(new URL("job.js", import.meta.url)), url, job.name, JSON.stringify(input));
  return { ...run, result: JSON.parse(run.result) };
}
