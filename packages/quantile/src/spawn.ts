import { type Thread, Worker } from "@fair/core/internal";

/** Starts a worker that grows trees. Bundlers recognise only this exact form. */
export function spawnWorker(): Thread {
  return new Worker(new URL("../dist/worker.js", import.meta.url), { type: "module" });
}
