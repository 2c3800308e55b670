import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { dotsOf, textsOf } from "../../testing/read-svg.js";
import { AFTER, BEFORE } from "../drawing/palette.js";
import { plotFrontier } from "../index.js";

const point = (strength, gap, accuracy) => ({
  strength,
  metrics: {
    overall: { accuracy: { value: accuracy, interval: [accuracy - 0.02, accuracy + 0.02] } },
    disparities: { demographicParityDifference: { value: gap } },
  },
});

test("each strength is a labelled point at its gap", () => {
  const svg = plotFrontier({ frontier: [point(1, 0.05, 0.7), point(0, 0.3, 0.8), point(0.55, 0.15, 0.78)] });
  expect([dotsOf(svg, BEFORE), dotsOf(svg, AFTER)]).toEqual(closeTo([[0.3], [0.15, 0.05]]));
  expect(textsOf(svg)).toContain("0.55");
});

test("a result without strengths, or without an outcome, is refused by its cause", () => {
  expect(() => plotFrontier({})).toThrow(/"strengths"/);
  expect(() => plotFrontier({ frontier: [point(0, 0.3, null)] })).toThrow(/outcome/);
});
