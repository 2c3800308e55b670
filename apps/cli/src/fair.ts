#!/usr/bin/env node
import { FAILED } from "./options/command.js";
import { run } from "./run.js";

const controller = new AbortController();
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.once(name, () => {
    // Aborting removes the temporary files at once. Dying of the signal itself tells a shell to stop its script too.
    controller.abort();
    process.kill(process.pid, name);
  });
}
// A closed standard error must not end a run whose data is going elsewhere.
process.stderr.on("error", () => {});
// Help is the one thing written without waiting to learn whether it arrived.
process.stdout.on("error", () => {
  process.exitCode ||= FAILED;
});

const status = await run(process.argv.slice(2), {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  signal: controller.signal,
});
process.exitCode = status || process.exitCode;
