import { afterEach, expect, test, vi } from "vitest";
import { checkpoint } from "./progress.js";

afterEach(() => vi.restoreAllMocks());

test("a loop with no signal lets the event loop turn, by the clock and not at every step", async () => {
  let now = 1000;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const turns = [];
  for (; now < 1100; now += 10) {
    const waiting = setImmediate(() => turns.push(now));
    await checkpoint(undefined);
    clearImmediate(waiting);
  }
  expect(turns).toEqual([1000, 1030, 1060, 1090]);
});

test("an abort is seen at the next step", async () => {
  await expect(checkpoint(AbortSignal.abort("enough"))).rejects.toBe("enough");
});
