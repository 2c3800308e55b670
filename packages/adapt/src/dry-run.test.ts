import { expect, test } from "vitest";
import { roles, simulate } from "../testing/populations.js";
import { adapt, dryRun } from "./index.js";

const { rows } = simulate(100, (a, e) => ({ x: a + e[1], z: e[2], twice: 2 * (a + e[1]), half: e[2] / 2 }));
const options = { ...roles("group -> x; z"), derive: ["twice = 2 * x", "half = z / 2"] };

test("names what would move, and refuses in the words of adapt", async () => {
  const { moved, derived } = dryRun(rows, options);
  expect(moved).toEqual(["x", "twice"]);
  expect(derived.get("half")).toEqual(["z"]);
  const broken = { ...options, rules: ["x > 100"] };
  const refusal = await adapt(rows, broken).catch((error) => error);
  expect(refusal.code).toBe("broken-rule");
  expect(() => dryRun(rows, broken)).toThrow(refusal.message);
});
