import { expect, test } from "vitest";
import { marksOf, textsOf, xOf } from "../../testing/read-svg.js";
import { AFTER, BEFORE } from "../drawing/palette.js";
import { plotAlternatives } from "../index.js";

const alternative = (label, needsAttribute, [accuracy, parity, odds, flipped]) => ({
  ...{ label, needsAttribute },
  flipped: { value: flipped },
  metrics: {
    overall: { accuracy: { value: accuracy, interval: [accuracy - 0.02, accuracy + 0.02] } },
    disparities: { demographicParityDifference: { value: parity }, equalizedOdds: { value: odds } },
  },
});

test("each method is a dot in each panel, marked by whether it needs the attribute, under the verdict", () => {
  const alternatives = [
    alternative("Blind", false, [0.9, 0.3, 0.1, 0.25]),
    alternative("Twins", true, [0.8, 0.02, 0.2, 0.05]),
  ];
  const svg = plotAlternatives({
    comparison: { selectionRate: 0.4, alternatives, chosen: "Twins", findings: ["None wins."] },
  });
  const [blind, twins] = [BEFORE, AFTER].map((color) => marksOf(svg, "circle", color).map((dot) => xOf(dot, "cx")));
  expect(blind.map((x, panel) => Math.sign(x - twins[panel]))).toEqual([1, 1, -1, 1]);
  const texts = textsOf(svg);
  expect(texts.filter((text) => /^\d+\.\d%$/.test(text)).map(Number.parseFloat)).toEqual([
    90, 80, 30, 2, 10, 20, 25, 5,
  ]);
  expect(texts).toContain("Each selects 40% of the same test rows. None wins.");
});
