import { afterEach, expect, test } from "vitest";
import { onWorkers } from "../../../../tools/testing/on-workers.js";
import { WorkerPool } from "./pool.js";
import { Worker } from "./threads.node.js";

const spawner = (file) => () => new Worker(new URL(`../../testing/${file}`, import.meta.url), { type: "module" });
let pool = null;
async function open(signal) {
  ({ pool } = await WorkerPool.open(spawner("worker.js"), 2, signal));
}
afterEach(() => pool?.close());

test("each task gets its own answer, and a broadcast reaches every worker first", async () => {
  await open();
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
  await open();
  const details = { column: "age", rows: [3] };
  await expect(pool.run("refuse")).rejects.toMatchObject({ name: "FairError", code: "bad-cell", details });
  await expect(pool.run("fail")).rejects.toMatchObject({ name: "RangeError", message: "Out of range." });
  await expect(pool.run("double", () => 1)).rejects.toThrow(/could not be cloned/);
  await expect(pool.run("uncloneable")).rejects.toThrow(/could not be cloned/);
  expect(await pool.run("double", [4])).toEqual([8]);
});

test("an abort rejects running, waiting and later tasks with its reason", async () => {
  const stop = new AbortController();
  await open(stop.signal);
  const tasks = [pool.run("hang"), pool.run("double", [1]), pool.broadcast("recall")];
  stop.abort("enough");
  const settled = await Promise.allSettled([...tasks, pool.run("recall")]);
  expect(settled).toEqual(Array(4).fill({ status: "rejected", reason: "enough" }));
  await expect(open(stop.signal)).rejects.toBe("enough");
});

test.each([
  ["exit", /status 3/],
  ["crash", /null/],
])("a worker that dies (%s) rejects every task and names the way out", async (task, cause) => {
  await open();
  for (const result of [pool.run("hang"), pool.run(task), pool.run("recall")]) {
    await expect(result).rejects.toThrow(cause);
    await expect(result).rejects.toThrow(/Set threads to 1/);
  }
});

test("workers that cannot load leave the work to the caller, with a warning", async () => {
  expect(await WorkerPool.open(spawner("absent.js"), 2)).toEqual({
    warnings: [{ code: "workers-unavailable", message: expect.stringMatching(/absent\.js/) }],
  });
});

test("workers that started are stopped when a later one cannot", async () => {
  let running = 0;
  const spawn = () => {
    if (running === 2) throw new Error("No more threads.");
    running++;
    return { terminate: () => running-- };
  };
  expect((await WorkerPool.open(spawn, 3)).warnings[0].message).toContain("No more threads.");
  expect(running).toBe(0);
});

test("onWorkers passes a job only if a worker sent back work", async () => {
  const job = (work) => async () => {
    await open();
    await pool.broadcast("remember", "state");
    return work().finally(() => pool.close());
  };
  expect(await onWorkers(job(() => pool.run("double", [4])))).toEqual([8]);
  await expect(onWorkers(job(async () => [8]))).rejects.toThrow("No worker");
});

async function watchExits(work) {
  const exits = [];
  const watch = (worker) => exits.push(new Promise((exited) => worker.once("exit", exited)));
  process.on("worker", watch);
  await work().finally(() => process.off("worker", watch));
  return (await Promise.all(exits)).sort();
}

// A worker that is terminated exits with 1, and may take the process with it.
test.each(["busy", "loading"])("an abort lets %s workers exit by themselves", async (when) => {
  const stop = new AbortController();
  const exits = await watchExits(async () => {
    const opening = open(stop.signal);
    const work = when === "busy" ? await opening.then(() => [pool.run("spin"), pool.run("spin")]) : [opening];
    await new Promise((wait) => setTimeout(wait, when === "busy" ? 50 : 0));
    stop.abort("enough");
    await Promise.allSettled(work);
  });
  expect(exits).toEqual([0, 0]);
});

test("idle workers exit by themselves, and one that a timer keeps alive is stopped", async () => {
  const exits = await watchExits(() =>
    open()
      .then(() => pool.run("linger"))
      .then(() => pool.close()),
  );
  expect(exits).toEqual([0, 1]);
});
