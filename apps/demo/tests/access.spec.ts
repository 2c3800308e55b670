import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./demo.ts";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true });

test("every view fits a phone, and passes axe's checks of labels, roles and contrast", async ({ demo, page }) => {
  const prepare = {
    Twins: () => demo.figuresDrawn(),
    Data: async () => void (await demo.field("Kind of occupation").selectOption("ordinal")),
    Gap: () => demo.figuresDrawn(),
    Graph: async () => {
      await page.getByText("No graph yet?").click();
      await demo.field("Edit a variable").selectOption("union");
    },
    Transports: () => demo.figuresDrawn(),
    "Judge a model": async () => {
      await demo.judge();
      await expect(demo.region("Accuracy and parity")).toBeVisible();
    },
    "Take it away": () => expect(demo.region("Download")).toBeVisible(),
  };
  for (const [view, ready] of Object.entries(prepare)) {
    await demo.go(view);
    await ready();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    // Axe takes the insides of a figure for text to check one by one, which is slow. A figure is one labelled image.
    const { violations } = await new AxeBuilder({ page }).exclude(".figure svg *").analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
    expect.soft(found, view).toEqual([]);
  }
});

test("a swipe over the graph scrolls, and a finger that first rests draws an arrow", async ({
  demo,
  page,
  context,
}) => {
  await demo.go("Graph");
  await demo.button("race").evaluate((element) => element.scrollIntoView({ block: "center" }));
  const centerOf = (name: string) =>
    demo.button(name).evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    });
  const session = await context.newCDPSession(page);
  const stroke = async (rests: boolean) => {
    const [from, to] = [await centerOf("age"), await centerOf("region")];
    // Stated times make a swipe one on a slow machine too.
    const start = Date.now() / 1000;
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from], timestamp: start });
    if (rests) await expect(demo.button("age")).toHaveAttribute("data-target", "true");
    const timestamp = start + (rests ? 1 : 0.02);
    for (const y of [(from.y + to.y) / 2, to.y]) {
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ ...to, y }], timestamp });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
  };
  await stroke(true);
  await expect(demo.field("The graph as text")).toHaveValue(/age -> \{ region /);

  await demo.button("Undo").click();
  await demo.button("race").evaluate((element) => element.scrollIntoView({ block: "center" }));
  const top = await page.evaluate(() => scrollY);
  await stroke(false);
  await expect.poll(() => page.evaluate(() => scrollY)).not.toBe(top);
  await expect(demo.button("Undo")).toBeDisabled();
});
