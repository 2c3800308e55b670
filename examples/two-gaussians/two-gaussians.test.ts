import { expect, test } from "vitest";
import { runExample } from "../testing/run-example.js";

test("the three maps give the chapter's twins and scores, and the learned one comes close", async () => {
  const { row, files } = await runExample("two-gaussians/two-gaussians.ts");
  expect(row("x1, then x2")).toEqual([0.75, 2.197, 0.616]);
  expect(row("x2, then x1")).toEqual([0.706, 1.5, 0.526]);
  expect(row("Optimal transport")).toEqual([0.635, 1.89, 0.565]);
  expect(row("x1, then x2, learned")[2]).toBeCloseTo(0.616, 1);
  expect(files["transport.svg"]).toContain("0.182 → 0.076");
});
