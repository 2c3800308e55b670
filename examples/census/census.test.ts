import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { runExample } from "../testing/run-example.js";

test("men who earn twice as much get twins who earn half, as training rows and as new rows", async () => {
  const random = createRandom(1);
  const words = "race hispanic_origin nativity economic_region marital".split(" ");
  const counts = "age citizenship family_size children education_level english_level hours_worked weeks_worked";
  const codes = ["occupation", "industry"];
  const rows = Array.from({ length: 205 }, (_, row) => ({
    sex: row % 2 ? "female" : "male",
    ...Object.fromEntries(words.map((name) => [name, random.below(2) ? "a" : "b"])),
    ...Object.fromEntries([...counts.split(" "), ...codes].map((name) => [name, random.below(3)])),
    salary: Math.round((row % 2 ? 30_000 : 60_000) * Math.exp(0.05 * random.normal())),
  }));
  const { printed, files } = await runExample("census/census.ts", rows);
  const men = Array.from(printed.matchAll(/'male → female'.*'(\d+) → (\d+)'/g), ([, own, twin]) => twin / own);
  expect(men).toEqual(Array(6).fill(expect.closeTo(0.5, 1)));
  expect(files["report.html"]).toMatch(/goes from <b>−0\.(69|70|68)\d<\/b> to <b>[−+]?0\.0[01]\d<\/b>/);
  expect(files["report.html"]).toContain('id="balance"');
});
