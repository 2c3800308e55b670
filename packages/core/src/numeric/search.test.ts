import { expect, test } from "vitest";
import { createRandom } from "../random.js";
import { countAtMost, countBelow } from "./search.js";

test("searches agree with counting, at every length and on ties", () => {
  const random = createRandom(1);
  for (let length = 0; length < 40; length++) {
    const values = Float64Array.from({ length }, () => random.below(12)).sort();
    for (let value = -1; value <= 12; value += 0.5) {
      expect(countBelow(values, value)).toBe(values.filter((other) => other < value).length);
      expect(countAtMost(values, value)).toBe(values.filter((other) => other <= value).length);
    }
  }
});
