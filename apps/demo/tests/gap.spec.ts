import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { numberIn, test } from "./demo.ts";
import { staff, toCsv } from "./tables.ts";

/** The raw and the adjusted gap, and then the ends of the second's interval. */
async function figuresIn(finding: Locator): Promise<number[]> {
  const ends = (await finding.locator(".after small").innerText()).split(" to ");
  return [...(await finding.locator(".gap p b").allTextContents()), ...ends].map(numberIn);
}

test("opens on the adjusted gap, finds a known one without a graph, and gives the command's pay review", async ({
  demo,
  page,
}) => {
  await page.goto("./");
  await expect(demo.region("Adjusted gap of female")).toContainText(
    /alike in age, race and region.*95% interval.*To erase/,
  );

  // Of a gap of 3 in pay, 1 is left among people of equal skill.
  const rows = staff(1000).map((row) => [...row, row[4] > 1 ? "yes" : "no"] as const);
  await demo.write("staff.csv", toCsv(rows, ["id", "group", "skill", "grade", "pay", "bonus"]));
  await demo.open("staff.csv", await demo.read("staff.csv"));
  await demo.go("Gap");
  await demo.field("Protected attribute").selectOption("group");
  await demo.field("Baseline").selectOption("a");
  await demo.field("Outcome").selectOption("pay");
  await demo.field("skill").check();
  const finding = demo.region("Adjusted gap of b");
  await expect(finding).toContainText("alike in skill");
  await demo.figuresDrawn();
  const [raw, adjusted, low, high] = await figuresIn(finding);
  expect(raw).toBeCloseTo(rows.reduce((sum, row) => sum + (row[1] === "a" ? row[4] : -row[4]), 0) / 500, 2);
  expect(low < 1 && 1 < high && high - low < 0.4).toBe(true);

  const people = await demo.download(/^Pay review/);
  const [header, ...lines] = people
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const raises = lines.map((cells) => Number(cells[header.indexOf("raise")]));
  const compared = lines.filter((cells) => cells[header.indexOf("group")] === "b" && cells.at(-1) === "true");
  expect(raises.reduce((a, b) => a + b) / compared.length).toBeCloseTo(adjusted, 1);
  expect(await demo.download(/^Gap report/)).toMatch(/^<!doctype html>.*alike in skill/s);
  await rm(join(demo.folder, "staff-people.csv"));
  await page.getByText("The same from the command line").click();
  await demo.shell(await demo.code("the gap command"));
  expect(await demo.read("staff-people.csv")).toBe(people);

  await demo.field("Outcome").selectOption("bonus");
  await expect(finding).toContainText(/share with bonus = yes.*points/);
  await expect(demo.button(/^Gap report/)).toBeVisible();
  await expect(demo.button(/^Pay review/)).toBeHidden();
});
