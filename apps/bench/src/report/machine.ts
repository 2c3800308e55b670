import { readFileSync } from "node:fs";
import { arch, availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { join } from "node:path";
import { ROOT } from "../running/processes.js";

export function describeMachine(): string {
  const { version } = JSON.parse(readFileSync(join(ROOT, "packages/adapt/package.json"), "utf8"));
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model ?? arch()}, ${(totalmem() / 1e9).toFixed(0)} GB`;
  const load = `Load average at the start: ${loadavg()[0].toFixed(1)}.`;
  return `Fair ${version}, Node ${process.versions.node}, ${type()} ${arch()}, ${hardware}. ${load}`;
}
