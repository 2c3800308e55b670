import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { barsOf, textsOf } from "../../testing/read-svg.js";
import { payReport } from "../../testing/results.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { plotOutcome, plotVariables } from "../index.js";
import { density, takeSample } from "./sample.js";
import { chooseShape } from "./shape.js";

const sampleOf = (values) => takeSample(values, [...values.keys()]);
const captionOf = (svg) => textsOf(svg).join(" ").replaceAll("\u00a0", " ");

test("the density of two weighted values is a mixture of two normal curves", () => {
  const sample = takeSample([-1.01, 1.23], [0, 1], [1, 3]);
  const normal = (distance) => Math.exp(-0.5 * (distance / 0.5) ** 2) / (0.5 * Math.sqrt(2 * Math.PI));
  for (const [x, height] of density(sample, [-3, 3], [-99, 99], 0.5)) {
    expect(height).toBeCloseTo(0.25 * normal(x + 1.01) + 0.75 * normal(x - 1.23), 2);
  }
});

test("a uniform density does not sag at its bounds", () => {
  const sample = sampleOf(Array.from({ length: 1000 }, (_, i) => (i + 0.5) / 1000));
  for (const [, height] of density(sample, [0, 1], [0, 1], 0.05)) expect(height).toBeCloseTo(1, 2);
});

test("a spike is drawn at its value, with its share", () => {
  const hours = sampleOf(Array.from({ length: 1000 }, (_, i) => (i < 900 ? 40 : i - 900)));
  const [curve] = chooseShape([hours]).curves([hours]);
  expect(curve.find(([x]) => x === 40)[1]).toBeCloseTo(0.91, 9);
});

test("bars are the shares of each level", () => {
  const svg = plotVariables(payReport(), { columns: ["job"] });
  const shares = [GRAY, BEFORE, AFTER].flatMap((color) => barsOf(svg, color).map(([, end]) => end));
  expect(shares).toEqual(closeTo([0.25, 0.75, 0.75, 0.25, 0.25, 0.75]));
  expect(captionOf(svg)).toContain("Mismatch with baseline 50% → 0%");
});

test("means are weighted", () => {
  const { data, adapted, summary } = payReport();
  expect(captionOf(plotOutcome({ data, adapted, summary }))).toContain("Mean 39.6 → 29.6 (baseline 29.6)");
  // Only the lower half of each group's pay counts.
  const weighted = data.map((row, i) => ({ ...row, w: Number(i % 20 < 10) }));
  const svg = plotOutcome({ data: weighted, adapted, summary: { ...summary, weights: "w" } });
  expect(captionOf(svg)).toContain("Mean 34.6 → 24.6 (baseline 24.6)");
});

test("rows that were dropped are left out before pairing", () => {
  const { data, adapted, summary } = payReport();
  const gappy = [{ ...data[150], pay: "" }, ...data];
  const clean = plotOutcome({ data, adapted, summary });
  expect(plotOutcome({ data: gappy, adapted, summary, dropped: [0] })).toBe(clean);
  expect(plotOutcome({ data: gappy, adapted, summary: { ...summary, missing: "drop" } })).toBe(clean);
  expect(() => plotOutcome({ data: gappy, adapted, summary })).toThrow(/201 rows and the adapted data 200/);
});

test("a group of a few people is not drawn", () => {
  const { data, adapted, summary } = payReport();
  const caption = captionOf(plotOutcome({ data: data.slice(0, 103), adapted: adapted.slice(0, 103), summary }));
  expect(caption).toContain("fewer than 5 rows");
  expect(caption).not.toContain("Mean");
});

test("mix-ups are named", () => {
  const { data, adapted, summary } = payReport();
  expect(() => plotOutcome({ data: adapted, adapted: data, summary })).toThrow(/Pass the original rows as data/);
  expect(() => plotVariables({ data, adapted, summary }, { columns: ["shcool"] })).toThrow(/"shcool".*"school"/);
  expect(() => plotOutcome({ data, adapted, summary: { ...summary, baseline: "x" } })).toThrow(/"x".*"female"/);
});
