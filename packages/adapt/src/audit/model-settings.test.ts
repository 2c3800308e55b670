import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { linear } from "@fair/quantile";
import { expect, test } from "vitest";
import { adapt, audit, findTwins } from "../index.js";

const random = createRandom(1);
const rows = Array.from({ length: 400 }, (_, id) => {
  const x = random.normal() + (id % 2);
  return { id, g: "ab"[id % 2], x, double: 2 * x, n: 2 };
});
const options = { graph: parseGraph("g -> x"), protectedAttribute: "g", baseline: "a", id: "id", learner: linear() };

async function floorsOf(more, column = "x") {
  const { model } = await adapt(rows, { ...options, ...more, threads: 1 });
  const scorer = (batch) => batch.map((row) => row[column]);
  const { summary } = await audit(rows, { model, scorer, placebos: 2, threads: 1 });
  return summary.placebo.groups.map(({ meanAbsoluteChange }) => meanAbsoluteChange.value);
}

test("the placebo moves as the model does: all the way, to the same target, and with its formulas", async () => {
  const [resting, floor] = await floorsOf({});
  expect([resting, floor > 0]).toEqual([0, true]);
  expect((await floorsOf({ strength: 0.5 }))[1]).toBe(floor);
  expect((await floorsOf({ target: "barycenter" }))[0]).toBeGreaterThan(0);
  expect((await floorsOf({ derive: ["double = 2 * x"] }, "double"))[1]).toBeCloseTo(2 * floor, 3);
});

test("counted rows, which do not pair off with their twins, are refused", async () => {
  const { model } = await adapt(rows, { ...options, counts: "n", threads: 1 });
  await expect(audit(rows, { model, scorer: () => [] })).rejects.toThrow("a row for each person");
  await expect(findTwins(rows, { model })).rejects.toThrow("a row for each person");
});
