import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "@fair/core";
import { expect } from "@playwright/test";
import { chanceOf, fitLogistic, type Terms } from "../src/worker/logistic.ts";
import { ROOT, test } from "./demo.ts";
import { toCsv } from "./tables.ts";

const LAW_SCHOOL = join(ROOT, "../shared/data/law_school.csv");

test("a model trained on adapted data is nearer parity, and the bootstrap draws its panels", async ({ demo, page }) => {
  await demo.example("University admissions");
  await demo.go("Judge a model");
  await demo.button("Train and compare").click();
  const [original, adapted] = await demo.measure(/^Accuracy/);
  expect(original).toBeGreaterThan(75);
  // Closing a gap of some 40 points must go against the recorded outcome for about a fifth of the people.
  expect(adapted).toBeGreaterThan(original - 25);
  const [before, after] = await demo.measure(/^Parity gap/);
  expect(after).toBeLessThan(before / 2);

  const frontier = demo.region("What does parity cost?");
  await expect(frontier).toContainText(`parity gap ${after.toFixed(1)} points`);
  await frontier.getByLabel("Strength", { exact: true }).fill("0");
  await expect(frontier).toContainText(`parity gap ${before.toFixed(1)} points`);

  await demo.field("Replicates").fill("500");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByText("Use a whole number from 2 to 200.")).toBeVisible();
  await expect(demo.button("Cancel")).toBeHidden();
  await demo.field("Replicates").fill("2");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByRole("img", { name: /^Stability across 2 replicates/ })).toBeVisible();
  await demo.figuresDrawn();
  expect(await demo.measure(/^Parity gap/)).toEqual([before, after]);
});

test("refuses a cutoff that nobody reaches, and cancels a bootstrap", async ({ demo, page }) => {
  await demo.go("Judge a model");
  await demo.field("A yes is when wage is at least").fill("1000");
  await demo.button("Train and compare").click();
  await expect(demo.alert).toContainText("Change what counts as a yes");
  await demo.field("A yes is when wage is at least").fill("8");
  await expect(demo.alert).toHaveCount(0);
  await demo.field("Replicates").fill("200");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByText("Training classifiers")).toBeVisible();
  await demo.button("Cancel").click();
  await expect.poll(() => page.workers().length).toBe(1);
  await expect(demo.region("Accuracy and parity")).toBeHidden();
});

test("the classifier gives each of two groups its own rate, as the closed form does", () => {
  const rows = Array.from(
    { length: 20_000 },
    (_, row): Terms => [
      [0, 1],
      [1, row % 2],
    ],
  );
  const labels = rows.map((_, row) => Number(row % 100 < (row % 2 ? 98 : 30)));
  const coefficients = fitLogistic(rows, labels, 2);
  expect(chanceOf(coefficients, rows[0])).toBeCloseTo(0.3, 3);
  expect(chanceOf(coefficients, rows[1])).toBeCloseTo(0.98, 3);
});

test("asks which label is the yes, learns a lopsided outcome, and says when there is nothing to learn", async ({
  demo,
}) => {
  const random = createRandom(3);
  const rows = Array.from({ length: 2000 }, (_, row) => {
    const skill = random.normal() + (row % 2);
    const loan = skill + 2 * random.normal() > -3 ? "approved" : "denied";
    return [row % 2 ? "a" : "b", `$${(100 + 10 * skill).toFixed(2)}`, loan, Number(random.uniform() < 0.9)];
  });
  await demo.open("loans.csv", toCsv(rows, ["group", "skill", "loan", "luck"]));
  await demo.describe("group -> skill -> loan", "group", "a", "loan");
  await demo.go("Judge a model");
  await expect(demo.button("Train and compare")).toBeDisabled();
  await demo.field("A yes is when loan is").selectOption("approved");
  await demo.button("Train and compare").click();
  // A cutoff near the middle of two normals that are one deviation apart parts them by some 38 points.
  expect((await demo.measure(/^Parity gap/))[0]).toBeGreaterThan(25);
  const card = demo.region("Accuracy and parity");
  await expect(card).toContainText(/loans.csv.*loan = approved.*group to a with the forest learner/);
  await expect(card).not.toContainText(/learned nothing|nearly everyone/);
  await demo.field("The model says yes").selectOption("half");
  await demo.button("Train and compare").click();
  await expect(card).toContainText("original data says yes to nearly everyone");

  await demo.describe("group -> skill -> luck", "group", "a", "luck");
  await demo.go("Judge a model");
  await demo.button("Train and compare").click();
  await expect(card).toContainText("original data has learned nothing");
});

test("finds the gap in passing the bar in the law school data", async ({ demo }) => {
  test.skip(!existsSync(LAW_SCHOOL), "needs ../shared/data/law_school.csv");
  await demo.open("law_school.csv", readFileSync(LAW_SCHOOL, "utf8"));
  await demo.describe(
    "race -> { UGPA LSAT first_pf }; UGPA -> { LSAT first_pf }; LSAT -> first_pf",
    "race",
    "White",
    "first_pf",
  );
  await demo.go("Judge a model");
  await demo.button("Train and compare").click();
  const [gap] = await demo.measure(/^Parity gap/);
  // What scikit-learn's LogisticRegression gives on the same split.
  expect(gap).toBe(23.1);
});
