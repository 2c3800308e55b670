import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { runExample } from "../testing/run-example.js";

test("when one group is the other shifted, every method finds the shift's effect on the score", async () => {
  const random = createRandom(1);
  const white = Array.from({ length: 200 }, () => {
    return { race: "White", UGPA: 3.2 + 0.4 * random.normal(), LSAT: 37 + 5 * random.normal() };
  });
  const black = white.map(({ UGPA, LSAT }) => ({ race: "Black", UGPA: UGPA - 0.4, LSAT: LSAT - 8 }));
  const meanScore = (rows, intercept) =>
    rows.reduce((sum, { UGPA, LSAT }) => sum + 1 / (1 + Math.exp(intercept - 0.499737 * UGPA - 0.059558 * LSAT)), 0) /
    rows.length;
  const total = meanScore(white, 5.004967 - 1.228233) - meanScore(black, 5.004967);
  const { row, files } = await runExample("law-school/law-school.ts", [...white, ...black]);
  for (const method of ["sequential", "exact", "gaussian"]) expect(row(method).at(-1)).toBeCloseTo(total, 2);
  expect(files["group.svg"]).toContain("n = 200");
});
