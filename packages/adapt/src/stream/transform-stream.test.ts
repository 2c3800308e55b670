import { once } from "node:events";
import { linear } from "@fair/quantile";
import { transport } from "@fair/transport";
import { expect, test } from "vitest";
import { onWorkers } from "../../../../tools/testing/on-workers.js";
import { roles, simulate } from "../../testing/populations.js";
import { adapt } from "../adapt.js";
import { transformStream } from "./transform-stream.js";

// The count has ties, and without an ID the draws that break them depend on a row's position.
const draw = (a, e) => ({ n: Math.round(0.5 * a + e[1]), x: a + e[2] });
const { rows } = simulate(300, draw);
const { model } = await adapt(rows, { ...roles("group -> n -> x; group -> x"), id: undefined, learner: linear() });

function* inChunks(all, size) {
  for (let first = 0; first < all.length; first += size) yield all.slice(first, first + size);
}

async function collect(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

const twinsOf = async (stream) => (await collect(stream)).flatMap(({ data }) => data);

test.each([1, 7, 300])("chunks of %i give the twins of the whole", async (size) => {
  expect(await twinsOf(transformStream(model, inChunks(rows, size)))).toEqual(model.transform(rows));
});

test("workers give the same twins, in order", async () => {
  const long = simulate(36_000, draw, { seed: 2 }).rows;
  const twins = await onWorkers(() => twinsOf(transformStream(model.save(), inChunks(long, 512), { threads: 2 })));
  expect(JSON.stringify(twins)).toBe(JSON.stringify(model.transform(long)));
});

test("the calling thread moves chunks while its worker is busy, and reads no more than two a thread ahead", async () => {
  const long = simulate(46_000, draw, { seed: 2 }).rows;
  const movedHere = new Set();
  const watched = {
    ...model,
    transformDetailedAsync(table, options) {
      movedHere.add(options.firstRow);
      return model.transformDetailedAsync(table, options);
    },
  };
  let read = 0;
  function* counted() {
    for (const chunk of inChunks(long, 500)) {
      read++;
      yield chunk;
    }
  }
  const chunks = [];
  for await (const chunk of transformStream(watched, counted(), { threads: 2 })) {
    expect(read - chunks.length).toBeLessThanOrEqual(4);
    chunks.push(chunk);
  }
  const late = chunks.filter(({ firstRow }) => firstRow > 33_000);
  expect(new Set(late.map(({ firstRow }) => movedHere.has(firstRow)))).toEqual(new Set([true, false]));
  expect(JSON.stringify(chunks.flatMap(({ data }) => data))).toBe(JSON.stringify(model.transform(long)));
});

test("a stream that ends while its worker is loading gives all twins, and leaves no worker behind", async () => {
  const long = simulate(17_000, draw, { seed: 2 }).rows;
  const started = once(process, "worker");
  const ended = started.then(([worker]) => once(worker, "exit"));
  const twins = await twinsOf(transformStream(model.save(), inChunks(long, 512), { threads: 2 }));
  expect(JSON.stringify(twins)).toBe(JSON.stringify(model.transform(long)));
  expect(await ended).toEqual([0]);
});

test("a learner that cannot travel keeps a stream from workers only if the model uses it", async () => {
  const long = simulate(36_000, draw, { seed: 2 }).rows;
  const run = (name) => {
    const options = { threads: 2, learners: [{ ...linear(), name }] };
    return onWorkers(() => twinsOf(transformStream(model.save(), inChunks(long, 512), options)));
  };
  expect(await run("unused")).toHaveLength(36_000);
  await expect(run("linear")).rejects.toThrow("No worker");
});

test("it takes the bytes of a transport", async () => {
  const moved = await transport(rows, {
    protectedAttribute: "group",
    from: "other",
    to: "base",
    columns: ["x"],
    method: "gaussian",
  });
  expect(await twinsOf(transformStream(moved.model.save(), inChunks(rows, 50)))).toEqual(moved.model.transform(rows));
});

test("it reads only just ahead of its consumer, and closes its input", async () => {
  let [read, isClosed] = [0, false];
  function* endless() {
    try {
      for (; ; read++) yield rows.slice(0, 5);
    } finally {
      isClosed = true;
    }
  }
  const stream = transformStream(model, endless());
  for (let i = 0; i < 3; i++) await stream.next();
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(read).toBeLessThanOrEqual(4);
  await stream.return();
  expect(isClosed).toBe(true);
});

test("a bad row is placed in the whole input, as an error or as a reject", async () => {
  const spoilt = rows.with(123, { group: "other", n: 1 });
  await expect(collect(transformStream(model, inChunks(spoilt, 1)))).rejects.toMatchObject({
    message: expect.stringContaining("row index 123"),
    details: { rows: [123] },
  });
  const chunks = await collect(transformStream(model, inChunks(spoilt, 50), { badRows: "reject" }));
  expect(chunks.flatMap(({ firstRow, rejected }) => rejected.map(({ row }) => firstRow + row))).toEqual([123]);
  expect(chunks.flatMap(({ data }) => data)).toEqual(model.transform(rows).toSpliced(123, 1));
});

test("an error of the input comes after the chunks before it", async () => {
  function* failing() {
    yield rows;
    throw new Error("The network is down");
  }
  const stream = transformStream(model, failing());
  expect((await stream.next()).value.data).toHaveLength(300);
  await expect(stream.next()).rejects.toThrow("The network is down");
});

test("an abort stops it", async () => {
  const controller = new AbortController();
  const stream = transformStream(model, inChunks(rows, 10), { signal: controller.signal });
  await stream.next();
  controller.abort(new Error("Enough"));
  await expect(stream.next()).rejects.toThrow("Enough");
});
