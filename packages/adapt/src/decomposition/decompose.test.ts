import { linear } from "@fair/quantile";
import { expect, test } from "vitest";
import { roles, simulate } from "../../testing/populations.js";
import { adapt, formatSummary } from "../index.js";

async function partsOf(rows, graph, more) {
  const options = { ...roles(graph), outcome: "y", learner: linear(), decompose: { replicates: 0 }, ...more };
  const { summary } = await adapt(rows, options);
  const parts = Object.fromEntries(summary.decomposition[0].parts.map(({ kind, value }) => [kind, value]));
  return { summary, parts, ...summary.gaps[0] };
}

test("a mediator that shares a hidden cause with the outcome has a joint part, and none is called direct", async () => {
  // The whole effect runs through m.
  const { rows } = simulate(2000, (a, e) => ({ m: a + e[1] + e[3], y: a + e[1] + 2 * e[3] + e[2] }));
  const { summary, parts } = await partsOf(rows, "group -> m -> y; group -> y; m <-> y");
  expect(Object.keys(parts)).toEqual(["joint", "spurious", "unremoved"]);
  expect(parts.joint).toBeCloseTo(-1, 0);
  expect(formatSummary(summary)).toMatch(/joint .* m, y/);
});

test("under a barycenter, the parts are those of moving both groups there", async () => {
  // m has means 0 and 1, and y's slope on it is 1 and 2. In the middle the slope is 1.5, and so is the indirect part.
  const { rows } = simulate(4000, (a, e) => ({ m: a + e[1], y: (1 + a) * (a + e[1]) + 0.5 * e[2] }));
  const { parts, before, after } = await partsOf(rows, "group -> m -> y; group -> y", { target: "barycenter" });
  expect(Math.abs(parts.indirect + 1.5)).toBeLessThan(0.15);
  expect(parts.direct + parts.indirect).toBeCloseTo(before - after, 9);
  expect(parts.unremoved).toBeCloseTo(after, 9);
});

test("where confounders are moved too, what is unremoved is the gap after", async () => {
  const { rows } = simulate(2000, (a, e) => ({ z: a + e[1], y: 1.5 * a + e[1] + 0.5 * e[2] }));
  const { parts, after } = await partsOf(rows, "group <-> z; {group z} -> y", { spurious: "remove" });
  expect(Math.abs(parts.spurious + 1)).toBeLessThan(0.15);
  expect(parts.unremoved).toBeCloseTo(after, 9);
});
