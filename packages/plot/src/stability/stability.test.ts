import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { dotsOf, horizontalAxis, marksOf, numbersIn, textsOf, xOf } from "../../testing/read-svg.js";
import { payReport } from "../../testing/results.js";
import { BLUE, INK, SKY } from "../drawing/palette.js";
import { plotSpread, plotStability } from "../index.js";

const { stability } = payReport();

test("the panels draw the Jaccard means, and a step at each value of the other three measures", () => {
  const curves = marksOf(plotStability(stability), "path", BLUE)
    .filter(({ style }) => style["stroke-width"] === "1.8")
    .map(({ attributes }) => numbersIn(attributes.d));
  expect(curves).toHaveLength(4);
  // A panel runs from 0 at pixel 172 up to 1 at pixel 22.
  const heights = (curve) => [...new Set(curve.filter((_, i) => i % 2 === 1))].map((y) => (172 - y) / 150);
  expect(curves.map(heights)).toEqual(
    closeTo([
      [0.875, 0.75, 0.625],
      [0, 1 / 3, 2 / 3, 1],
      [0, 0.5, 1],
      [0, 0.25, 0.5, 0.75, 1],
    ]),
  );
  expect(curves.map((curve) => new Set(curve.filter((_, i) => i % 2 === 0)).size)).toEqual([3, 3, 2, 1]);
});

test("chosen people are drawn with their median and interval", () => {
  const svg = plotSpread(stability, { rows: [3, 1], threshold: 0.5 });
  const value = horizontalAxis(svg);
  expect(dotsOf(svg, INK)).toEqual(closeTo([0.9, 0.2]));
  const ends = marksOf(svg, "line", SKY).flatMap((line) => ["x1", "x2"].map((end) => value(xOf(line, end))));
  expect(ends).toEqual(closeTo([0.85, 0.95, 0.15, 0.25]));
  expect(textsOf(svg)).toContain("The interval spans the threshold for 25% of all people.");
  expect(() => plotSpread(stability, { rows: [4] })).toThrow(/no row index 4/);
});
