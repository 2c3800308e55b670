import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT, test } from "./demo.ts";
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
  await demo.open("staff.csv", toCsv(staff(600)));
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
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
});
