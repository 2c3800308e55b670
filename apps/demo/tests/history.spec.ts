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

test("a double click does not cancel, and a finished run leaves an editing visitor in the editor", async ({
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
  await demo.field("Edit a variable").focus();
  release();
  await expect(page.getByRole("link", { name: "See the twins" })).toBeVisible();
  await expect(demo.region("What causes what")).toBeVisible();
});
