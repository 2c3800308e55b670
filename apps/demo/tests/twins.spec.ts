import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { numberIn, ROOT, test } from "./demo.ts";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

test("opens on the wage survey, adapted, with the gap that the file holds", async ({ demo, page }) => {
  const lines = (await readFile(join(ROOT, "examples/wages/wages.csv"), "utf8")).trim().split("\n");
  const meanWage = (sex: string) => {
    const wages = lines.filter((line) => line.includes(`,${sex},`)).map((line) => Number(line.split(",").at(-1)));
    return wages.reduce((a, b) => a + b) / wages.length;
  };
  const [before, after] = await demo.gap();
  expect(before).toBeCloseTo(meanWage("male") - meanWage("female"), 2);
  expect(Math.abs(after)).toBeLessThan(before / 3);
  await demo.figuresDrawn();
  for (const name of [/^Gap in wage/, /^wage before and after/, /^Where the gap/, /^Variables before/, /^Rank match/]) {
    await expect(page.getByRole("img", { name })).toBeVisible();
  }
});

test("searches the twins, pages through them, and shows one person's ranks", async ({ demo, page }) => {
  const table = demo.region("Everyone’s twin");
  await demo.button("Next").click();
  await expect(table).toContainText("9 to 16 of 245");
  await demo.field("Search people").fill("male");
  await expect(table).toContainText("1 to 8 of 289");
  await demo.field("Search people").fill("3");
  await demo.button("Meet 3").click();
  await expect(demo.region("Meet one person’s twin (id 3)")).toContainText("their own twin");
  await demo.field("Search people").fill("astronaut");
  await expect(table).toContainText("Nobody matches");
  await demo.field("Search people").fill("Hispanic 35 5.1");
  await expect(table).toContainText("1 to 1 of 1");
  await demo.button("Meet 1").click();
  await expect(demo.region("Meet one person’s twin (id 1)").getByRole("row", { name: /^wage 5.1 / })).toBeVisible();
  await expect(page.getByRole("img", { name: /^Rank matching/ })).toContainText("5.1");
});

test("the other examples arrive adapted", async ({ demo }) => {
  for (const [title, heading] of [
    ["University admissions", "gender had been male"],
    ["Two Gaussians", "s had been 1"],
  ]) {
    await demo.example(title);
    await demo.go("Twins");
    await expect(demo.region("Summary")).toContainText(heading);
    const [before, after] = await demo.gap();
    expect(Math.abs(after)).toBeLessThan(before / 2);
    await demo.figuresDrawn();
  }
});

test("every learner closes a known gap, and only the neural one loads TensorFlow", async ({ demo }) => {
  await demo.staff(600);
  for (const learner of ["forest", "linear", "neighbors", "neural"]) {
    await demo.field("Learner").selectOption(learner);
    await demo.adapt();
    const [before, after] = await demo.gap();
    expect(before).toBeGreaterThan(2.5);
    expect(Math.abs(after), learner).toBeLessThan(0.4);
    expect(demo.requests.some((url) => /tensorflow|\.wasm/.test(url))).toBe(learner === "neural");
  }
});

test("says when the result is older than the settings", async ({ demo, page }) => {
  const notice = page.getByText("from before your last change");
  await demo.field("Seed").fill("2");
  await expect(notice).toBeVisible();
  await demo.field("Seed").fill("1");
  await expect(notice).toBeHidden();

  await demo.field("Seed").fill("-5");
  await demo.button("Adapt").click();
  await expect(page.getByText("Use a whole number from 0 to")).toBeVisible();
  await expect(demo.field("Seed")).toHaveValue("-5");
  await expect(demo.button("Cancel")).toBeHidden();

  await demo.go("Take it away");
  await demo.field("Seed").fill("2");
  await demo.field("Learner").selectOption("neural");
  await demo.button("Adapt").click();
  await expect(demo.button("Cancel")).toBeVisible();
  await expect(notice).toBeVisible();
  await expect(demo.button(/^Adapted CSV/)).toBeDisabled();
});

test("on 30,000 rows the page keeps painting, and a cancel keeps the last result", async ({ demo, page }) => {
  await demo.open("many.csv", toCsv(staff(30_000)));
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  // A share of the run and not a time, so that it holds on any machine: work on the page's thread would be nearly all.
  const longestPause = await page.evaluateHandle(() => {
    const frames = [performance.now()];
    const paint = () => frames.push(performance.now()) && requestAnimationFrame(paint);
    paint();
    return () => {
      frames.push(performance.now());
      const pause = frames.reduce((most, time, i) => Math.max(most, time - (frames[i - 1] ?? time)), 0);
      return pause / (performance.now() - frames[0]);
    };
  });
  await demo.adapt();
  await demo.figuresDrawn();
  expect(await longestPause.evaluate((measure) => measure())).toBeLessThan(0.2);
  const gap = await demo.gap();

  await demo.field("Learner").selectOption("neural");
  await demo.button("Adapt").click();
  await expect(page.getByRole("progressbar", { name: "Adapting" })).toHaveAttribute("value", /\d/);
  expect(page.workers()).toHaveLength(2);
  await demo.button("Cancel").click();
  await expect(page.getByText("Cancelled.")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1);
  expect(await demo.gap()).toEqual(gap);
  await demo.field("Search people").fill("1029998");
  await expect(demo.region("Everyone’s twin")).toContainText("1 to 1 of 1");
});

test("reloads and adapts with no connection", async ({ demo, page, context }) => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await context.setOffline(true);
  await context.route("**/*", (route) => (route.request().serviceWorker() ? route.abort() : route.fallback()));
  await page.reload();
  await demo.example("University admissions");
  await demo.go("Twins");
  await demo.figuresDrawn();
  await demo.go("Transports");
  await demo.figuresDrawn();
  await demo.go("Twins");
  await demo.field("Learner").selectOption("neural");
  await demo.button("Adapt").click();
  await expect(demo.alert).toContainText("The neural learner could not fetch TensorFlow");
});

test("the detector and the unremoved part show what a poor fit leaves, and every group has its parts", async ({
  demo,
  page,
}) => {
  await demo.staff(1000);
  await demo.adapt();
  const detector = demo.region("Do the twins give their group away?");
  await expect(detector).toContainText("Group b: not told apart");
  // No straight line follows a V.
  const bent = staff(1000).map((row) =>
    row.with(4, (row[4] / 10 + Math.abs(row[2] - 0.5) * (row[1] === "a" ? 4 : -4)).toFixed(3)),
  );
  await demo.field("Learner").selectOption("linear");
  await demo.open("bent.csv", toCsv(bent));
  await demo.adapt();
  await expect(detector).toContainText("Group b: told apart");
  const unremoved = await page.getByText("Not removed, and not explained").innerText();
  // The graph has no confounder and no fair path, so all that remains is unremoved.
  const [, after] = await demo.gap();
  expect(after).not.toBe(0);
  expect(numberIn(unremoved.split(": ")[1])).toBe(after);

  // Group "near" is like the baseline, so each of its 14 gaps is smaller than any of the other group's.
  const rows = Array.from({ length: 840 }, (_, row) => [
    ["base", "near", "far"][row % 3],
    `place ${Math.floor(row / 3) % (row % 3 === 2 ? 7 : 14)}`,
  ]);
  await demo.open("places.csv", toCsv(rows, ["group", "place"]));
  await demo.describe("group -> place", "group", "base", "place");
  await demo.adapt();
  await expect(page.getByRole("img", { name: /^Where the gap/ })).toContainText("near");
  await expect(demo.region(/^Meet one person/)).toBeVisible();
  await demo.field("Search people").fill("far");
  await demo
    .region("Table of twins")
    .getByRole("row")
    .filter({ hasText: /→ place/ })
    .getByRole("button")
    .first()
    .click();
  await expect(demo.region(/^Meet one person/)).toContainText("a change in place is a random draw");
});

test("the headline is the largest gap that remains, and the chart leaves out no group", async ({ demo, page }) => {
  // Skill sets back "east" by 4, and is adapted. "West" is level, since the department that sets it back by 2 is offset by skill.
  const rows = Array.from({ length: 600 }, (_, row) => {
    const group = ["north", "east", "west"][row % 3];
    const [skill, department] = [(row % 7) / 7 + [0, -4, 2][row % 3], (row % 11) - [0, 0, 2][row % 3]];
    return [
      group,
      skill.toFixed(3),
      department,
      (skill + department).toFixed(3),
      `p${Math.floor(row / 3) % [40, 20, 40][row % 3]}`,
    ];
  });
  await demo.open("three.csv", toCsv(rows, ["group", "skill", "department", "pay", "place"]));
  await demo.describe("group -> { skill department } -> pay", "group", "north", "pay");
  await demo.field("Edit a variable").selectOption("department");
  await page.getByLabel("Resolving:").check();
  await demo.field("Learner").selectOption("linear");
  await demo.adapt();
  await expect(demo.region("Summary")).toContainText(/Largest remaining gap.*minus group west/);
  expect(await demo.gap()).toEqual([expect.closeTo(0, 1), expect.closeTo(2, 1)]);

  // Each of east's 40 gaps in a place is larger than any of west's.
  await demo.describe("group -> place", "group", "north", "place");
  await demo.adapt();
  await expect(page.getByRole("img", { name: /^Gap in place/ })).toContainText("west");
});

test("finds a person by a value as it is shown", async ({ demo }) => {
  await demo.open("staff.csv", toCsv(staff(100).map((row, place) => (place === 50 ? row.with(2, 1.2389999) : row))));
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  await demo.adapt();
  await demo.field("Search people").fill("1.24");
  await expect(demo.button("Meet 1000050")).toBeVisible();
});
