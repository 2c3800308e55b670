import { expect } from "@playwright/test";
import { test } from "./demo.ts";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

test("goes from a file to the twins that the command gives, and judges a model", async ({ demo, page }) => {
  await demo.figuresDrawn();
  await demo.write("staff.csv", toCsv(staff(300)));
  await demo.go("Data");
  await demo.field("Choose a file").setInputFiles(`${demo.folder}/staff.csv`);
  await expect(demo.region("Columns of staff.csv")).toBeVisible();
  await demo.describe("", "group", "a", "pay");
  // Over BiDi, fill() does not reach React's onChange, so the graph is typed.
  await demo.field("The graph as text").press("Control+a");
  await demo.field("The graph as text").pressSequentially(STAFF_GRAPH);
  await demo.adapt();
  await demo.figuresDrawn();

  await demo.go("Take it away");
  // Playwright reports no download from this Firefox, so the file is read as the page hands it over.
  const offered = await page.evaluateHandle(() => ({
    text: new Promise<string>((resolve) => {
      URL.createObjectURL = (file) => {
        resolve((file as Blob).text());
        return "#take-away";
      };
      HTMLAnchorElement.prototype.click = () => {};
    }),
  }));
  await demo.button(/^Adapted CSV/).click();
  const twins = await offered.evaluate(({ text }) => text);
  await demo.shell(await demo.code("the adapt command"));
  expect(twins).toBe(await demo.read("staff-twins.csv"));

  await demo.go("Judge a model");
  await demo.judge();
  const [before, after] = await demo.measure(/^Parity gap/);
  expect(after).toBeLessThan(before / 2);
  await demo.figuresDrawn();
});
