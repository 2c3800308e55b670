import { expect } from "@playwright/test";
import { numberIn, test } from "./demo.ts";

test("a model trained on adapted data is nearer parity, and the bootstrap draws its panels", async ({ demo, page }) => {
  await demo.example("University admissions");
  await demo.go("Judge a model");
  await demo.button("Train and compare").click();
  const figures = async (name: RegExp) => {
    const cells = page.getByRole("row", { name }).locator("td b");
    await expect(cells).toHaveCount(2);
    return (await cells.allTextContents()).map(numberIn);
  };
  const [original, adapted] = await figures(/^Accuracy/);
  expect(original).toBeGreaterThan(75);
  // Closing a gap of some 40 points must go against the recorded outcome for about a fifth of the people.
  expect(adapted).toBeGreaterThan(original - 25);
  const [before, after] = await figures(/^Parity gap/);
  expect(after).toBeLessThan(before / 2);

  await demo.field("Replicates").fill("2");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByRole("img", { name: /^Stability across 2 replicates/ })).toBeVisible();
  await demo.figuresDrawn();
  expect(await figures(/^Parity gap/)).toEqual([before, after]);
});

test("refuses a cutoff that nobody reaches, and cancels a bootstrap", async ({ demo, page }) => {
  await demo.go("Judge a model");
  await demo.field("A yes is when wage is at least").fill("1000");
  await demo.button("Train and compare").click();
  await expect(demo.alert).toContainText("Change what counts as a yes");
  await demo.field("A yes is when wage is at least").fill("8");
  await demo.button("Run the bootstrap").click();
  await expect(page.getByText("Training classifiers")).toBeVisible();
  await demo.button("Cancel").click();
  await expect.poll(() => page.workers().length).toBe(1);
  await expect(demo.region("Accuracy and parity")).toBeHidden();
});
