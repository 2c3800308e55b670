import { expect } from "vitest";

type Numbers = number | readonly Numbers[];

/** Matches nested lists of numbers, each to within half of 10^-digits. */
export function closeTo(expected: Numbers, digits: number = 2): unknown {
  return typeof expected === "number" ? expect.closeTo(expected, digits) : expected.map((one) => closeTo(one, digits));
}
