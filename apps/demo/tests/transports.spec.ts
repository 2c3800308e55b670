import { expect } from "@playwright/test";
import { numberIn, test } from "./demo.ts";

const score = (x1: number, x2: number, s: number) => 1 / (1 + Math.exp(s - (x1 + x2) / 2));

/** The sequential map in closed form, from the simulation's means, deviations and correlations. */
function sequential(first: number, second: number): [number, number] {
  const z = (first + 1) / 1.2;
  const residual = ((second + 1) / 1.2 - 0.5 * z) / Math.sqrt(1 - 0.5 ** 2);
  return [1.5 + 0.9 * z, 1.5 + 0.9 * (-0.4 * z + Math.sqrt(1 - 0.4 ** 2) * residual)];
}

test("a person moves by pointer and by key, and each step has its closed-form score", async ({ demo, page }) => {
  await demo.go("Transports");
  const handle = demo.button(/^The person/);
  const place = demo.field("The person’s place");
  await handle.press("ArrowRight");
  await expect(place).toHaveText("x1 = −1.90, x2 = −1.00");
  const box = (await handle.boundingBox()) as { x: number; y: number };
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(box.x + 140, box.y + 70, { steps: 4 });
  await page.mouse.up();
  await expect(place).toHaveText(/x1 = −0\.\d+, x2 = −[12]\./);

  const [x1, x2] = ((await place.textContent()) as string).split("= ").slice(1).map(numberIn);
  const [a1, a2] = sequential(x1, x2);
  const [b2, b1] = sequential(x2, x1);
  const start = [score(x1, x2, 0), score(x1, x2, 1)];
  const expected = [...start, score(a1, x2, 1), score(a1, a2, 1), ...start, score(x1, b2, 1), score(b1, b2, 1)];
  const shown = (await page.locator(".journey td").allTextContents()).map(Number);
  for (const [step, value] of expected.entries()) expect(shown[step]).toBeCloseTo(value, 2);
  // Both covariances have the diagonal as an axis, so the optimal map scales x1 + x2 by a ratio of deviations.
  const sum = 3 + ((x1 + x2 + 2) * 0.9 * Math.sqrt(1 - 0.4)) / (1.2 * Math.sqrt(1 + 0.5));
  expect(shown.at(-1)).toBeCloseTo(score(sum, 0, 1), 2);
});
