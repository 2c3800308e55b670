import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "@fair/core";
import { expect } from "@playwright/test";
import { chanceOf, fitLogistic, type Terms } from "../src/worker/logistic.ts";
import { numberIn, ROOT, test } from "./demo.ts";
import { staff, toCsv } from "./tables.ts";

const LAW_SCHOOL = join(ROOT, "../shared/data/law_school.csv");

test("a model trained on adapted data is nearer parity, and the bootstrap draws its panels", async ({ demo, page }) => {
  await demo.example("University admissions");
  await demo.go("Judge a model");
  await demo.judge();
  const [original, adapted] = await demo.measure(/^Accuracy/);
  expect(original).toBeGreaterThan(75);
  // Closing a gap of some 40 points must go against the recorded outcome for about a fifth of the people.
  expect(adapted).toBeGreaterThan(original - 25);
  const [before, after] = await demo.measure(/^Parity gap/);
  expect(after).toBeLessThan(before / 2);

  const frontier = demo.region("What does parity cost?");
  await expect(frontier).toContainText("At strength 1");
  expect(numberIn(await frontier.getByRole("status").locator("b").last().innerText())).toBeLessThan(before / 2);
  await frontier.getByLabel("Strength", { exact: true }).fill("0");
  await expect(frontier).toContainText(`parity gap ${before.toFixed(1)} points`);

  const simpler = demo.region("Would something simpler do?");
  await expect(simpler.getByRole("status")).toContainText(/simpler method.*fair score/i);
  // The first alternative is the model as it is.
  await expect(simpler.getByRole("img")).toContainText(`${original.toFixed(1)}%`);

  await demo.field("Replicates").fill("500");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByText("Use a whole number from 2 to 200.")).toBeVisible();
  await expect(demo.button("Cancel")).toBeHidden();
  await demo.field("Replicates").fill("2");
  await demo.judge("Run the bootstrap");
  await expect(page.getByRole("img", { name: /^Stability across 2 replicates/ })).toBeVisible();
  await demo.figuresDrawn();
  expect(await demo.measure(/^Parity gap/)).toEqual([before, after]);
});

test("refuses a cutoff that nobody reaches, and cancels a bootstrap", async ({ demo, page }) => {
  await demo.go("Judge a model");
  await demo.field("A yes is when wage is at least").fill("1000");
  await demo.judge();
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

test("tests each group that it can, under a rule on the outcome and at strength 0, and cuts counts and dates", async ({
  demo,
  page,
}) => {
  const rows = staff(300).map(([id, group, skill, , pay], row) => [
    id,
    row < 2 ? "two" : row < 6 ? "four" : group,
    skill,
    2 + Math.max(0, Math.round(pay - 2)),
    `2020-0${1 + (row % 9)}-15`,
  ]);
  await demo.open("claims.csv", toCsv(rows, ["id", "group", "skill", "claims", "hired"]));
  await demo.describe("group -> { skill claims }; skill -> claims", "group", "a", "claims");
  await page.getByText("Target, strength and rules").click();
  await demo.field("Rules").fill("claims >= 2");
  await demo.field("Strength").fill("0");
  await demo.go("Judge a model");
  // Most people have the fewest, which everyone reaches.
  await expect(demo.field("A yes is when claims is at least")).toHaveValue("3");
  await demo.judge();
  const card = demo.region("Accuracy and parity");
  await expect(card).toContainText("Not tested, for too few people with an outcome: group two.");
  await expect(card.getByRole("row", { name: /^Yeses in group/ })).toHaveText([
    /a 44 people/,
    /b 44 people/,
    /four 1 person/,
  ]);
  // Group b is 3 behind in what is cut, so the model as it is turns down many whose twins it takes.
  expect(numberIn(await card.locator("p", { hasText: "people in group b" }).locator("b").innerText())).toBeGreaterThan(
    15,
  );

  await demo.describe("group -> hired", "group", "a", "hired");
  await demo.field("Rules").fill("");
  await demo.adapt();
  await expect(demo.region("Summary")).toContainText(/days as recorded/);
  await demo.go("Judge a model");
  await expect(demo.field("A yes is when hired is no earlier than")).toHaveValue("2020-05-15");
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
  await demo.judge();
  // A cutoff near the middle of two normals that are one deviation apart parts them by some 38 points.
  expect((await demo.measure(/^Parity gap/))[0]).toBeGreaterThan(25);
  const card = demo.region("Accuracy and parity");
  await expect(card).toContainText(/loans.csv.*loan = approved.*group to a with the forest learner/);
  await expect(card).not.toContainText(/learned nothing|nearly everyone/);
  await demo.field("The model says yes").selectOption("half");
  await demo.judge();
  await expect(card).toContainText("original data says yes to nearly everyone");

  await demo.describe("group -> skill -> luck", "group", "a", "luck");
  await demo.go("Judge a model");
  await demo.judge();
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
  await demo.judge();
  const [gap] = await demo.measure(/^Parity gap/);
  // What scikit-learn's LogisticRegression gives on the same split.
  expect(gap).toBe(24);
});
