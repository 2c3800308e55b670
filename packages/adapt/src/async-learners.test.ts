import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { forest, linear } from "@fair/quantile";
import { transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { delayed, gridded } from "../../../tools/testing/outside-learners.js";
import { adapt, bootstrap, loadModel, transformStream, tune } from "./index.js";

const random = createRandom(1);
const rows = Array.from({ length: 534 }, (_, i) => {
  const x = (i % 2) + random.normal();
  const hours = random.below(2) ? 40 : Math.round(30 + 3 * x + 5 * random.normal());
  const job = ["desk", "field", "shop"][random.below(2 + Number(x > 0))];
  return { g: i % 2 ? "b" : "a", x, hours, job, y: (i % 2) + x + random.normal() };
});
const roles = { protectedAttribute: "g", baseline: "a", outcome: "y" };
const small = { ...roles, graph: parseGraph("g -> {x y}; x -> y") };
const large = { ...roles, graph: parseGraph("g -> {x hours job y}; x -> {hours job} -> y") };

describe.each([linear(), forest()])("$name behind promises gives exactly its own results", (plain) => {
  const learner = delayed(plain);

  test.each(["baseline", "barycenter"] as const)("in adapt to the %s, a loaded model and a stream", async (target) => {
    const expected = await adapt(rows, { ...large, target, learner: plain });
    const fit = await adapt(rows, { ...large, target, learner });
    expect(fit.data).toEqual(expected.data);
    expect(fit.summary).toEqual(expected.summary);
    const twins = expected.model.transform(rows);
    const model = loadModel(fit.model.save(), { learners: [learner] });
    expect(await Promise.all([model.transformAsync(rows), model.transformAsync(rows)])).toEqual([twins, twins]);
    const streamed = [];
    for await (const { data } of transformStream(model, [rows.slice(0, 99), rows.slice(99)])) streamed.push(...data);
    expect(streamed).toEqual(twins);
    expect(() => model.transform(rows)).toThrow(new RegExp(`"${plain.name}".*Use transformAsync`));
  });

  test("in transport, bootstrap and tune", async () => {
    const results = async (learner: typeof plain): Promise<unknown[]> => {
      const repeated = await bootstrap(rows, { ...small, learner, replicates: 2, test: rows, keepModels: true });
      const moved = await transport(rows, { graph: small.graph, protectedAttribute: "g", from: "b", to: "a", learner });
      const { variables } = await tune(rows, { ...small, candidates: [learner], folds: 2 });
      const tests = repeated.replicates.map(({ test }) => test);
      return [repeated.summary, tests, await repeated.transformAsync(rows), moved.data, variables];
    };
    expect(await results(learner as typeof plain)).toEqual(await results(plain));
  });
});

test("a grid gives nearly the same twins in few calls", async () => {
  let calls = 0;
  const fit = await adapt(rows, { ...small, learner: gridded(linear(), () => calls++) });
  expect(calls).toBeLessThan(40);
  const { data } = await adapt(rows, { ...small, learner: linear() });
  expect(fit.data.reduce((sum, { y }, i) => sum + Math.abs(y - data[i].y), 0) / rows.length).toBeLessThan(0.02);
  calls = 0;
  await fit.model.transformAsync(rows);
  expect(calls).toBe(2);
});

test("a rejected promise names the learner and the variable", async () => {
  let isDown = false;
  const learner = delayed(linear(), () => {
    if (isDown) throw new Error("no connection");
  });
  const { model } = await adapt(rows, { ...small, learner });
  isDown = true;
  const message = 'The learner "linear", on the variable "x", failed: no connection';
  await expect(model.transformAsync(rows)).rejects.toThrow(message);
  await expect(adapt(rows, { ...small, learner })).rejects.toThrow(message);
});
