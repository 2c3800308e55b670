import fc from "fast-check";
import { expect, test } from "vitest";
import { sortNumbers } from "./sort.js";

const kinds = {
  "any doubles": fc.double({ noNaN: true }),
  "small whole numbers": fc.integer({ min: -3, max: 40 }),
  "zeros and extremes": fc.constantFrom(0, -0, Infinity, -Infinity, Number.MIN_VALUE, -Number.MAX_VALUE),
  "one value": fc.constant(7),
};

test.each(Object.entries(kinds))("%s come in the order of the built-in sort, and the input stays", (_, number) => {
  const property = fc.property(fc.array(number, { maxLength: 600, size: "max" }), (list) => {
    const values = Float64Array.from(list);
    expect([...sortNumbers(values)]).toEqual([...values.toSorted()]);
    expect([...values]).toEqual(list);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
