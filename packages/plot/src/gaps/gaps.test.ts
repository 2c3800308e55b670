import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { barsOf, dotsOf, textsOf } from "../../testing/read-svg.js";
import { payReport } from "../../testing/results.js";
import { AFTER, BEFORE, BLUE, GRAY, ORANGE, SKY } from "../drawing/palette.js";
import { plotBalance, plotDecomposition, plotGaps, renderReport } from "../index.js";

test("gaps lie at their values, and a coded group is called a group", () => {
  const svg = plotGaps({
    gaps: [
      { group: "1", before: -0.64, after: 0.05 },
      { group: "other", before: 0.3, after: 0.1 },
    ],
  });
  expect(dotsOf(svg, BEFORE)).toEqual(closeTo([-0.64, 0.3]));
  expect(dotsOf(svg, AFTER)).toEqual(closeTo([0.05, 0.1]));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["group 1", "other", "−0.640 → +0.050"]));
});

test("of many gaps, each group's largest is drawn, before and after", () => {
  const gaps = [
    ...Array.from({ length: 30 }, (_, i) => ({ group: "far", level: `l${i}`, before: 0.5 + i / 100, after: 0 })),
    { group: "far", level: "grown", before: 0, after: 0.1 },
    { group: "near", level: "small", before: 0.001, after: 0 },
    { group: "near", level: "large", before: 0.02, after: 0.01 },
  ];
  const texts = textsOf(plotGaps({ gaps })).filter((text) => text.includes("share of"));
  expect(texts).toHaveLength(24);
  expect(texts.slice(-3)).toEqual(["far: share of “l29”", "far: share of “grown”", "near: share of “large”"]);
});

test("long labels that differ in the middle can be told apart on a phone", () => {
  const gaps = ["north", "south"].map((region) => ({
    group: `Prefer not to say or another identity & ${region}`,
    level: "a long level's name",
    before: 1,
    after: 0,
  }));
  expect(textsOf(plotGaps({ gaps }, { width: 340 })).join(" ")).toMatch(/north.*south/);
});

test("each part of a gap runs from zero to its value", () => {
  const svg = plotDecomposition(payReport().decomposition);
  const bars = [BLUE, SKY, ORANGE, GRAY].flatMap((color) => barsOf(svg, color));
  expect(bars.flat()).toEqual(closeTo([-7, 0, -4, 0, 0, 1, -10, 0], 1));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["Via school", "−4.0 (−5.0 to −3.0)"]));
});

test("a failed balance check is never among those left out", () => {
  const balance = Array.from({ length: 40 }, (_, i) => {
    return { variable: `v${i}`, group: "g", before: 0.5, after: i / 100, pValue: 1, balanced: i > 0 };
  });
  const texts = textsOf(plotBalance({ balance }));
  expect(texts).toContain("! v0");
  expect(texts).not.toContain("v1");
  expect(texts.join(" ")).toContain("24 least balanced of 40");
});

test("a group whose gaps are all small still gets a panel, and the report holds all of its parts", () => {
  const levels = Array.from({ length: 11 }, (_, i) => `region ${i}`);
  const decomposition = Array.from({ length: 15 }, (_, g) => `g${g}`).flatMap((group, g) =>
    levels.map((level, i) => {
      const total = g + i / 100;
      return {
        group,
        level,
        total,
        parts: ["direct", "spurious"].map((kind) => ({ kind, variables: [], value: total / 2 })),
      };
    }),
  );
  const titles = (gaps) => textsOf(plotDecomposition(gaps)).filter((text) => text.includes("share of"));
  expect(titles(decomposition)).toEqual(Array.from({ length: 15 }, (_, g) => `g${g}: share of “region 10”`));
  expect(titles(decomposition.slice(0, 22))).toHaveLength(12);
  const page = renderReport({ summary: payReport().summary, decomposition });
  for (const { group, level } of decomposition) expect(page).toContain(`<td>${group}: share of “${level}”`);
});
