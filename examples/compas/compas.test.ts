import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { runExample } from "../testing/run-example.js";

// Race acts on the outcome only through priors, so a model of adapted rows should show almost no gap.
const random = createRandom(1);
const rows = Array.from({ length: 900 }, (_, row) => {
  const priors = random.below(8) + 4 * (row % 2);
  return {
    sex: random.below(2) ? "Male" : "Female",
    age: 20 + random.below(40),
    race: row % 2 ? "Non-White" : "White",
    juv_fel_count: random.below(2),
    juv_misd_count: random.below(2),
    juv_other_count: random.below(2),
    priors_count: priors,
    c_charge_degree: random.below(2) ? "F" : "M",
    two_year_recid: Number(priors + random.normal() > 5),
  };
});

test.each(["logistic", "random-forest"])("the workflow with %s closes most of the gap", async (model) => {
  const { row } = await runExample(`compas/${model}.ts`, rows);
  const [before, after] = row("gap in mean score");
  expect(before).toBeGreaterThan(0.2);
  expect(after).toBeLessThan(before / 3);
  expect(row("AUC")[0]).toBeGreaterThan(0.9);
});

test("the uncertainty study finds that both resampling and draws move the scores", async () => {
  const { row, files } = await runExample("compas/uncertainty.ts", rows.slice(0, 300), ["--replicates", "3"]);
  const [sample, draws] = ["Resampled rows", "Random draws"].map((mode) => row(mode).at(-1));
  expect(draws).toBeGreaterThan(0);
  expect(sample).toBeGreaterThan(draws);
  expect(files["stability.svg"]).toContain("Stability across 3 replicates");
});

test("the frontier's gap falls with the strength, and is drawn", async () => {
  const { row, files } = await runExample("compas/frontier.ts", rows);
  const [none, half, full] = ["strength 0", "strength 0.5", "strength 1"].map((name) => row(name)[0]);
  expect(none > half && half > full).toBe(true);
  expect(files["frontier.svg"]).toContain("Accuracy against fairness");
});
