// One child process, started at the first request, which answers requests in the order in which they were sent.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {{ resolve(answer: unknown): void, reject(error: Error): void }} Waiter */
/** @type {((request: object) => Promise<unknown>) | undefined} */
let send;

function start() {
  const script = fileURLToPath(new URL("serve.py", import.meta.url));
  const child = spawn("python3", [script], { stdio: ["pipe", "pipe", "inherit"] });
  const output = /** @type {import("node:net").Socket} */ (child.stdout);
  /** @type {Waiter[]} */
  const waiting = [];

  // An idle child must not keep Node running. It ends by itself when its input closes.
  const holdWhileBusy = () => {
    for (const handle of [child, output]) handle[waiting.length > 0 ? "ref" : "unref"]();
  };
  /** @param {string} reason */
  const fail = (reason) => {
    if (send === ask) send = undefined;
    const error = new Error(`python3 ${reason}. It must be on the PATH, and have lightgbm installed.`);
    for (const { reject } of waiting.splice(0)) reject(error);
  };
  /** @param {object} request */
  const ask = (request) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      holdWhileBusy();
      child.stdin.write(`${JSON.stringify(request)}\n`);
    });

  child.on("error", ({ message }) => fail(`did not start (${message})`));
  child.on("close", (status, signal) => fail(`ended with ${signal ?? `status ${status}`}`));
  // A write fails only if the child is gone, which "close" reports.
  child.stdin.on("error", () => undefined);
  createInterface({ input: output }).on("line", (line) => {
    const { answer, error } = JSON.parse(line);
    const waiter = waiting.shift();
    holdWhileBusy();
    if (error === undefined) waiter?.resolve(answer);
    else waiter?.reject(new Error(error));
  });
  return ask;
}

/** @param {object} request */
export function askPython(request) {
  send ??= start();
  return send(request);
}
