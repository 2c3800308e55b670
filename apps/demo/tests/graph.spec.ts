import { expect, type Locator } from "@playwright/test";
import { type Demo, test } from "./demo.ts";
import { toCsv } from "./tables.ts";

const variable = (demo: Demo, name: string): Locator =>
  demo.page.getByRole("group", { name: "Causal graph" }).getByRole("button", { name, exact: true });

test.beforeEach(async ({ demo }) => {
  await demo.example("University admissions");
  await demo.go("Graph");
});

test("pointer, keyboard, form and text edit one graph", async ({ demo, page }) => {
  const text = demo.field("The graph as text");
  await variable(demo, "department").dragTo(variable(demo, "test"));
  await expect(text).toHaveValue(/department -> \{ test admitted \}/);

  await variable(demo, "department").press("Enter");
  await variable(demo, "grades").press("Shift+Enter");
  await expect(text).toHaveValue(/department -> \{ grades test admitted \}/);
  await demo.button("Arrow from department to grades").press("Delete");
  await expect(page.getByRole("group", { name: "Causal graph" })).toBeFocused();
  await expect(text).toHaveValue(/department -> \{ test admitted \}/);

  await variable(demo, "test").click();
  await demo.field("department affects test").uncheck();
  await expect(text).toHaveValue(/department -> admitted/);

  await text.fill("gender -> test -> admitted; department <-> gender");
  await expect(demo.button("Arrow from gender to test")).toBeAttached();
  await expect(demo.button(/^Hidden cause of/)).toBeAttached();
  await expect(variable(demo, "grades")).toHaveCount(0);
  await demo.field("Add a column to the graph").selectOption("grades");
  await demo.button("Add grades").click();
  await expect(variable(demo, "grades")).toBeVisible();

  await demo.button("Undo").click();
  await demo.button("Undo").click();
  await expect(text).toHaveValue(/department -> admitted/);
  await expect(page.getByText("These will move: grades, test, admitted.")).toBeVisible();
});

test("highlights a cycle as it is drawn, and lets any of its arrows go", async ({ demo, page }) => {
  await variable(demo, "test").dragTo(variable(demo, "grades"));
  await expect(demo.alert).toContainText(/cycle.*grades.*test/);
  await expect(page.locator(".line.cycle")).toHaveCount(1);
  await expect(demo.button("Arrow from grades to test").locator(".at-fault")).toBeAttached();
  await expect(demo.field("The graph as text")).toHaveValue(/test -> \{ grades admitted \}/);
  await expect(demo.button("Adapt")).toBeDisabled();
  await variable(demo, "test").click();
  await demo.field("grades affects test").uncheck();
  await expect(page.getByText("These will move: test, grades, admitted.")).toBeVisible();
});

test("keeps faulty text as typed, and says what is wrong with it", async ({ demo, page }) => {
  const text = demo.field("The graph as text");
  for (const [typed, message] of [
    ["gender -> ", /Correct the text/],
    ["gender -> tset", /no column "tset".*test/],
    ["gender -> test -> admitted -> gender", /cycle/],
  ] as const) {
    await text.fill(typed);
    await expect(demo.alert).toContainText(message);
    await expect(text).toHaveValue(typed);
  }
  await expect(page.locator(".line.cycle, .halo.at-fault")).toHaveCount(3);
  await demo.button("Undo").click();
  await expect(demo.button("Adapt")).toBeEnabled();
});

test("highlights a path that cannot be identified", async ({ demo, page }) => {
  await demo.field("Edit a variable").selectOption("grades");
  await demo.field("gender and grades share a hidden cause").check();
  await expect(demo.alert).toContainText("No method can identify");
  await expect(page.locator(".halo.at-fault").first()).toBeAttached();
  await expect(page.locator("[data-at-fault=true] text")).toHaveText(["gender", "grades"]);
  await expect(demo.button("Adapt")).toBeDisabled();
});

test("suggests the edge that the simulation has and the graph lacks", async ({ demo }) => {
  const check = demo.region("Check against the data");
  await expect(check).toContainText("no missing edge");
  await demo.field("Edit a variable").selectOption("test");
  await demo.field("grades affects test").uncheck();
  await expect(demo.button("Suggested link of grades and test")).toBeAttached();
  await demo.button("Add grades → test").click();
  await expect(check).toContainText("no missing edge");
});

test("resolving variables and fair edges keep their part of the gap", async ({ demo }) => {
  await demo.field("Edit a variable").selectOption("test");
  await demo.page.getByLabel("Resolving:").check();
  await demo.button("Arrow from gender to grades").press("Enter");
  await demo.field("Fair").check();
  await demo.field("Edit a variable").selectOption("admitted");
  await demo.field("The effect of gender on admitted is fair").check();
  await expect(demo.button("Fair arrow from gender to grades")).toBeAttached();
  await expect(demo.region("Adapt")).toContainText("nothing would move");
  await demo.adapt();
  const [before, after] = await demo.gap();
  expect(after).toBe(before);
  await demo.figuresDrawn();
});

/** Presses a line where no variable covers it, whatever other line lies on it. */
async function pressLine({ page }: Demo, line: Locator): Promise<void> {
  await line.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const point = await line.locator(".stroke").evaluate((path: SVGPathElement) =>
    [0.5, 0.3, 0.7]
      .map((share) => path.getPointAtLength(share * path.getTotalLength()))
      .map(({ x, y }) => new DOMPoint(x, y).matrixTransform(path.getScreenCTM() as DOMMatrix))
      .map(({ x, y }) => ({ x, y }))
      .find(({ x, y }) => !document.elementFromPoint(x, y)?.closest(".variable")),
  );
  await page.mouse.click(point?.x as number, point?.y as number);
}

test("every line of the opening graph can be pressed, and so can the arrow that closes a cycle", async ({
  demo,
  page,
}) => {
  await variable(demo, "test").dragTo(variable(demo, "grades"));
  await pressLine(demo, demo.button(/closes a cycle$/));
  await demo.field("test → grades").getByRole("button", { name: "Remove" }).click();
  await expect(demo.button("Adapt")).toBeEnabled();

  await demo.example("Wage survey");
  await demo.go("Graph");
  await expect(demo.region("Check against the data")).toContainText("The data s");
  const lines = await page.locator(".drawing .line:not(.suggested)").all();
  expect(lines.length).toBeGreaterThan(15);
  for (const line of lines) {
    await demo.field("Edit a variable").selectOption("");
    await pressLine(demo, line);
    await expect(line).toHaveAttribute("data-involved", "true");
  }
});

test("says what becomes of DAGitty's marks, and takes their roles", async ({ demo, page }) => {
  await demo
    .field("The graph as text")
    .fill(
      'dag { department [exposure,pos="1,2"] "test" [outcome] U [latent] department -> test U -> grades U -> test }',
    );
  await expect(page.getByText("Marked as exposure: department")).toContainText(/outcome: test.*latent.*: U\./);
  await demo.button("Take the roles from the text").click();
  await expect(demo.field("Protected attribute")).toHaveValue("department");
  await expect(demo.field("Outcome")).toHaveValue("test");

  await demo.field("The graph as text").fill("dag { department [outcome] department -> test }");
  await demo.button("Take the roles from the text").click();
  await expect(demo.field("Outcome")).toHaveValue("department");
  await expect(demo.region("Adapt")).toContainText("Choose the protected attribute");
});

test("checks kinds and rules as they are entered, in the page's own words", async ({ demo, page }) => {
  const bar = demo.region("Adapt");
  await page.getByText("Target, strength and rules").click();
  for (const [rule, message] of [
    ["tset > 0", /no column "tset"/],
    ["test >", /Cannot use "test >"/],
    ["test > 100000", /is broken in 1,?000 rows/],
  ] as const) {
    await demo.field("Rules").fill(rule);
    await expect(demo.alert).toContainText(message);
    await expect(bar).not.toContainText(/Ready|--[a-z]|same columns/);
  }
  await demo.button("Adapt").click();
  await expect(demo.button("Cancel")).toBeHidden();
  await expect(demo.alert).toContainText("is broken");
  await expect(bar).not.toContainText("Ready");
  await demo.field("Rules").fill("test < 100000");
  await expect(bar).toContainText("Ready");

  await demo.go("Data");
  await demo.field("Kind of department").selectOption("continuous");
  await expect(demo.region("Columns of admissions.csv")).toContainText("which is not a number");
  await expect(demo.region("Columns of admissions.csv")).not.toContainText(/--[a-z]/);
  await demo.go("Graph");
  await expect(demo.alert).toContainText('The kind of "department" does not fit');
  await expect(demo.button("Adapt")).toBeDisabled();
});

test("a formula's column is drawn as moving, and an arrow's controls open in sight and remove one edge", async ({
  demo,
  page,
}) => {
  const steps = Array.from({ length: 16 }, (_, step) => `x${step}`);
  const rows = Array.from({ length: 60 }, (_, row) => [row % 2, ...steps.map((_, step) => (row * (step + 2)) % 37)]);
  await demo.open(
    "tall.csv",
    toCsv(
      rows.map((row) => [...row, 2 * row[1]]),
      ["group", ...steps, "double"],
    ),
  );
  await page.setViewportSize({ width: 1280, height: 700 });
  await demo.describe(`group -> ${steps.join(" -> ")}; double`, "group", "0", "x15");
  await page.getByText("Target, strength and rules").click();
  await demo.field("Formulas").fill("double = 2 * x0");
  await expect(variable(demo, "double")).toHaveClass(/adapted/);
  await pressLine(demo, demo.button("Arrow from x14 to x15"));
  await expect(demo.button("Remove")).toBeInViewport({ ratio: 1 });

  await demo.example("Wage survey");
  await demo.go("Graph");
  await demo.button("Arrow from sex, age, race, region to wage").press("Enter");
  const count = await demo.button("Remove").count();
  expect(count).toBeGreaterThan(2);
  await demo.button("Remove").first().dblclick();
  await expect(demo.button("Remove")).toHaveCount(count - 1);
});

test("tiers give the graph that the simulation has, or all that they allow", async ({ demo, page }) => {
  const text = demo.field("The graph as text");
  await page.getByText("No graph yet?").click();
  await text.fill("gender; department; grades; test; admitted");
  await expect(demo.field("The tiers in order").getByRole("listitem")).toHaveCount(3);
  await demo.field("Tier of admitted").selectOption("4");
  await demo.field("Tier of test").selectOption("3");
  await demo.button("Draw every edge that the tiers allow").click();
  await expect(text).toHaveValue(/department -> \{ test admitted \}/);
  await demo.button("Suggest a graph").click();
  await expect(demo.region("Tiers")).toContainText("The graph below is the suggestion");
  // The department has no effect on the test, and the grades have.
  await expect(text).toHaveValue(/department -> admitted/);
  await expect(text).toHaveValue(/grades -> \{ test admitted \}/);
  await expect(demo.field("Tier of test")).toHaveValue("3");
  await expect(demo.region("Adapt")).toContainText("Ready");
  await demo.button("Undo").click();
  await expect(demo.region("Tiers")).not.toContainText("is the suggestion");
});
