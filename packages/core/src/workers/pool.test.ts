import { afterEach, expect, test } from "vitest";
import { WorkerPool } from "./pool.js";
import { Worker } from "./threads.node.js";

let pool = null;
function open(size, signal, file = "worker.js") {
  pool = new WorkerPool(
    () => new Worker(new URL(`../../testing/${file}`, import.meta.url), { type: "module" }),
    size,
    signal,
  );
}
afterEach(() => pool?.close());

test("each task gets its own answer, and a broadcast reaches every worker first", async () => {
  open(2);
  const told = pool.broadcast("remember", "state");
  const recalled = await Promise.all([pool.run("recall"), pool.run("recall")]);
  await told;
  expect(recalled.map(({ shared }) => shared)).toEqual(["state", "state"]);
  const both = await Promise.all([pool.run("recall"), pool.run("recall")]);
  expect(new Set(both.map(({ threadId }) => threadId)).size).toBe(2);
  const inputs = Array.from({ length: 20 }, (_, i) => Float64Array.of(i));
  const outputs = await Promise.all(inputs.map((input) => pool.run("double", input)));
  expect(outputs).toEqual(inputs.map(([i]) => Float64Array.of(2 * i)));
});

test("an error rejects its own task, with its code, and the pool goes on", async () => {
  open(1);
  const details = { column: "age", rows: [3] };
  await expect(pool.run("refuse")).rejects.toMatchObject({ name: "FairError", code: "bad-cell", details });
  await expect(pool.run("fail")).rejects.toMatchObject({ name: "RangeError", message: "Out of range." });
  await expect(pool.run("double", () => 1)).rejects.toThrow(/could not be cloned/);
  await expect(pool.run("uncloneable")).rejects.toThrow(/could not be cloned/);
  expect(await pool.run("double", [4])).toEqual([8]);
});

test("an abort rejects running, waiting and later tasks with its reason", async () => {
  const stop = new AbortController();
  open(1, stop.signal);
  const tasks = [pool.run("hang"), pool.run("double", [1]), pool.broadcast("recall")];
  stop.abort("enough");
  const settled = await Promise.allSettled([...tasks, pool.run("recall")]);
  expect(settled).toEqual(Array(4).fill({ status: "rejected", reason: "enough" }));
  expect(() => open(1, stop.signal)).toThrow("enough");
});

test.each([
  ["exit", "worker.js", /status 3/],
  ["crash", "worker.js", /null/],
  ["recall", "absent.js", /absent\.js/],
])("a worker that dies (%s in %s) rejects every task and names the way out", async (task, file, cause) => {
  open(1, undefined, file);
  for (const result of [pool.run(task), pool.run("recall")]) {
    await expect(result).rejects.toThrow(cause);
    await expect(result).rejects.toThrow(/Set threads to 1/);
  }
});

test("workers that started are stopped when a later one cannot", () => {
  let running = 0;
  const spawn = () => {
    if (running === 2) throw new Error("No more threads.");
    running++;
    return { terminate: () => running-- };
  };
  expect(() => new WorkerPool(spawn, 3)).toThrow("No more threads.");
  expect(running).toBe(0);
});
