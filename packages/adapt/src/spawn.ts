import { type Thread, Worker } from "@fair/core/internal";

export function spawnStreamWorker(): Thread {
  return new Worker(new URL("../dist/worker.js", import.meta.url), { type: "module" });
}
