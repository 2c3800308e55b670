import { expect, test } from "vitest";
import { cutPoints } from "./search.js";

test("few values get a bin each, however rare", () => {
  const values = Float64Array.from({ length: 10_000 }, (_, i) => (i === 7777 ? 0.5 : i % 5 === 0 ? Number.NaN : i % 2));
  expect([...cutPoints(values, 8)]).toEqual([0, 0.5]);
});

test("many values get bins of about equal counts, also when the rows repeat a pattern", () => {
  const values = Float64Array.from({ length: 10_240 }, (_, i) => i % 40);
  for (const [i, cut] of cutPoints(values, 4).entries()) expect(Math.abs(cut - 10 * (i + 1))).toBeLessThan(3);
});
