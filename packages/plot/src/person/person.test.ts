import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { barsOf, dotsOf, marksOf, numbersIn, textsOf, xOf } from "../../testing/read-svg.js";
import { payReport } from "../../testing/results.js";
import { AFTER, BLUE, INK, ORANGE, RULE } from "../drawing/palette.js";
import { plotExplanation, plotRankMatching } from "../index.js";

test("each step of a waterfall starts where the one before ended", () => {
  const steps = [-0.1, 0.17, 0.37].map((change, i) => ({ variable: `x${i}`, change }));
  const svg = plotExplanation({ group: "g", before: 0.18, after: 0.62, steps });
  expect(barsOf(svg, ORANGE).flat()).toEqual(closeTo([0.08, 0.18]));
  expect(barsOf(svg, BLUE).flat()).toEqual(closeTo([0.08, 0.25, 0.25, 0.62]));
  expect(dotsOf(svg, INK)).toEqual(closeTo([0.18, 0.62]));
});

test("the twin lies at the person's rank on the ruler, and at their value among the groups", () => {
  const report = payReport();
  const svg = plotRankMatching(report.twins[0], { context: report });
  const [ruler] = marksOf(svg, "path", RULE);
  const [start, , length] = numbersIn(ruler.attributes.d);
  const [onRuler] = marksOf(svg, "circle", AFTER);
  expect((xOf(onRuler, "cx") - ruler.offset[0] - start) / length).toBeCloseTo(0.25, 3);
  expect(dotsOf(svg, AFTER)[1]).toBeCloseTo(23.0625, 1);
  expect(textsOf(svg)).toContain("job: office → shop");
});

test("below full strength, the twin's value is not called the one at the person's rank", () => {
  const report = payReport();
  const context = { ...report, summary: { ...report.summary, strength: 0.25 } };
  const text = textsOf(plotRankMatching(report.twins[0], { context })).join(" ");
  expect(text).toMatch(/moves 25% of the way to the value.*Part way/);
  expect(text).not.toContain("Target");
});

test("two close values are never rounded until they look equal", () => {
  const variables = [{ name: "x", observed: 1000.123456, twin: 1000.123789 }];
  const texts = textsOf(plotRankMatching({ row: 0, group: "g", variables }));
  expect(texts).toContain("x: 1,000.12346 → 1,000.12379");
});
