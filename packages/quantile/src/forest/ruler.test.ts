import { expect, test } from "vitest";
import { allInUnits, toUnits } from "./ruler.js";

const SOME = [0, -0, 1, 3, 127, 128, 2.5, -4, 1e-300, 1e300, -1e300, Number.MAX_VALUE, Number.NaN];

test.each([
  { origin: 0, unit: 2, bend: 0 },
  { origin: 1, unit: 0.5, bend: 3 },
  { origin: -2, unit: 1e-20, bend: 50 },
  { origin: 3, unit: 0, bend: 0 },
])("a column has the bits of its values one by one, however long it is, on %o", (ruler) => {
  for (const values of [SOME, Array(20).fill(SOME).flat()]) {
    expect([...allInUnits(ruler, Float64Array.from(values))]).toEqual(
      values.map((value) => toUnits(ruler, value) || 0),
    );
  }
});
