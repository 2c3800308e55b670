import { expect } from "@playwright/test";
import { test } from "./demo.ts";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

test("work comes back after an unrelated file, by Undo or by opening its file again", async ({ demo }) => {
  await demo.staff();
  const graph = await demo.field("The graph as text").inputValue();
  await demo.go("Data");
  await demo.field("Kind of grade").selectOption("ordinal");
  await demo.open("other.csv", "x,y\n1,2\n3,4\n");
  await demo.button("Undo").click();
  await expect(demo.field("Kind of grade")).toHaveValue("ordinal");
  await demo.button("Redo").click();
  await expect(demo.region("Columns of other.csv")).toBeVisible();
  await demo.open("staff.csv", toCsv(staff(200)));
  await expect(demo.field("Kind of grade")).toHaveValue("ordinal");
  await demo.go("Graph");
  await expect(demo.field("The graph as text")).toHaveValue(graph);
  await expect(demo.field("Baseline")).toHaveValue("a");
});

test("unfinished work outlasts a change of decimal mark, and a reload asks first", async ({ demo, page }) => {
  await demo.open("staff.csv", toCsv(staff(50)));
  await demo.go("Graph");
  await demo.field("The graph as text").fill(STAFF_GRAPH);
  await demo.go("Data");
  await page.getByText("How the file is read", { exact: true }).click();
  await demo.field("Decimal mark").selectOption(".");
  await expect(demo.region("Columns of staff.csv")).toContainText("were kept");
  await demo.go("Graph");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await expect(demo.field("The graph as text")).toHaveValue(STAFF_GRAPH);
});

test("Undo takes back a tick, and an edge that is drawn again is not fair", async ({ demo }) => {
  await demo.go("Graph");
  await demo.field("Edit a variable").selectOption("region");
  await demo.field("age affects region").check();
  await demo.field("Edit a variable").selectOption("wage");
  const fair = demo.field("The effect of sex on wage is fair");
  await fair.check();
  await demo.button("Undo").click();
  await expect(fair).not.toBeChecked();
  await expect(demo.field("The graph as text")).toHaveValue(/age -> \{ region /);
  await demo.button("Redo").click();
  await demo.field("sex affects wage").uncheck();
  await demo.field("sex affects wage").check();
  await expect(fair).not.toBeChecked();
});

test("columns that the arrow keys pass in a list leave no trace", async ({ demo }) => {
  await demo.go("Graph");
  const text = demo.field("The graph as text");
  await text.fill("sex -> wage");
  const pass = async (label: string, key: string) => {
    for (let presses = 0; presses < 3; presses++) await demo.field(label).press(key);
  };
  await pass("Add a column to the graph", "ArrowDown");
  await expect(text).toHaveValue("sex -> wage");
  await pass("Outcome", "ArrowUp");
  expect((await text.inputValue()).split("\n").sort()).toEqual(
    [await demo.field("Outcome").inputValue(), "sex -> wage"].sort(),
  );
  await demo.button("Undo").click();
  await demo.go("Data");
  await pass("ID column", "ArrowDown");
  await pass("ID column", "ArrowUp");
  await demo.go("Graph");
  await expect(text).toHaveValue("sex -> wage");
});

test("a double click does not cancel, Cancel keeps the focus near, and a finished run leaves an editing visitor in the editor", async ({
  demo,
  page,
  context,
}) => {
  await demo.go("Graph");
  await demo.field("Seed").fill("2");
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await context.route("**/worker-*.js", async (route) => {
    await released;
    await route.fallback();
  });
  await demo.button("Adapt").dblclick();
  await demo.button("Cancel").dispatchEvent("click", { detail: 2 });
  await demo.button("Cancel").press("Enter");
  await expect(demo.region("Adapt")).toBeFocused();
  await demo.button("Adapt").click();
  await demo.field("Edit a variable").focus();
  release();
  await expect(page.getByRole("link", { name: "See the twins" })).toBeVisible();
  await expect(demo.region("What causes what")).toBeVisible();
});

test("each use of a control is one step, and an edited example comes back until it is reset", async ({
  demo,
  page,
}) => {
  await demo.go("Graph");
  await page.getByText("Target, strength and rules").click();
  const fields = ["Rules", "Strength", "Learner"].map((label) => demo.field(label));
  const values = () => Promise.all(fields.map((field) => field.inputValue()));
  const [rules, strength, learner] = fields;
  const states = [await values()];
  for (const step of [
    () =>
      rules
        .pressSequentially("age > 1")
        .then(() => demo.adapt())
        .then(() => demo.go("Graph")),
    () => rules.fill("age > 2"),
    () => strength.press("ArrowLeft"),
    () => strength.press("ArrowLeft"),
    () => learner.selectOption("linear"),
    () => learner.selectOption("neighbors"),
  ]) {
    await step();
    states.push(await values());
  }
  await demo.example("Two Gaussians");
  await demo.example("Wage survey");
  await demo.go("Graph");
  expect(await values()).toEqual(["age > 2", "0.5", "neighbors"]);
  await demo.go("Data");
  await demo.button("Put it back as it came").click();
  await demo.go("Graph");
  expect(await values()).toEqual(states[0]);
  // Back through the reset and the two openings.
  for (let step = 0; step < 3; step++) await demo.button("Undo").click();
  for (const state of states.toReversed()) {
    expect(await values()).toEqual(state);
    if (state !== states[0]) await demo.button("Undo").click();
  }
});

test("marks and choices wait while the text or the file lacks what they name", async ({ demo, page }) => {
  const rows = staff(200).map((row) => row.with(1, row[1] === "a" ? "männlich" : "weiblich"));
  await demo.open("staff.csv", toCsv(rows));
  await demo.describe(STAFF_GRAPH, "group", "männlich", "pay");
  await demo.field("Edit a variable").selectOption("skill");
  await page.getByLabel("Resolving:").check();
  await demo.field("Edit a variable").selectOption("pay");
  await demo.field("The effect of group on pay is fair").check();
  await demo.adapt();
  const gap = await demo.gap();
  const bar = demo.region("Adapt");
  const expectAsBefore = async () => {
    await demo.adapt();
    expect(await demo.gap()).toEqual(gap);
    await expect(bar).not.toContainText(/wait|which was/);
  };

  await demo.go("Graph");
  await demo.field("The graph as text").fill("group -> grade -> pay");
  await expect(bar).toContainText("skill as resolving, group → pay as fair");
  await demo.field("The graph as text").blur();
  await demo.field("The graph as text").fill(STAFF_GRAPH);
  await expectAsBefore();

  await demo.go("Data");
  await page.getByText("How the file is read", { exact: true }).click();
  await demo.field("Encoding").selectOption("windows-1252");
  await expect(demo.region("Columns of staff.csv")).toContainText('Nobody in this file has "männlich"');
  await demo.field("Encoding").selectOption("");
  await expect(demo.region("Columns of staff.csv")).not.toContainText("Nobody");
  await expectAsBefore();

  await demo.open(
    "less.csv",
    toCsv(
      rows.map((row) => row.toSpliced(3, 1)),
      ["id", "group", "skill", "pay"],
    ),
  );
  await demo.go("Graph");
  await expect(demo.alert).toContainText('The graph has "grade", and this file does not');
  await demo.button("Remove grade").click();
  await expect(demo.field("Baseline")).toHaveValue("männlich");
  await expect(bar).toContainText("nothing would move");
  await demo.field("The graph as text").fill("group -> pay");
  await demo.button("Keep things as they are now").click();
  await demo.field("The graph as text").fill("group -> skill -> pay");
  await expect(bar).toContainText("These will move: skill, pay.");
});
