// Loaded ahead of a measured program. Reports what the process used on descriptor 3, which the program leaves alone.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

export interface Usage {
  readonly cpuSeconds: number;
  /** Peak resident memory, workers included. */
  readonly megabytes: number;
  readonly workers: number;
}

if (isMainThread) {
  let workers = 0;
  process.on("worker", () => workers++);
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage: Usage = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6, workers };
    writeSync(3, JSON.stringify(usage));
  });
}
