import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { gapSummary } from "../../testing/gap-summary.js";
import { renderGapReport } from "../index.js";

const page = (summary) => parseHTML(renderGapReport({ summary })).document;
const textsOf = (document, selector) => Array.from(document.querySelectorAll(selector), (one) => one.textContent);
const withAdjusted = (adjusted, more) => {
  const summary = gapSummary();
  return page({ ...summary, ...more, gaps: [{ ...summary.gaps[0], adjusted }] });
};

test("it opens with the adjusted gap, and not the raw one", () => {
  expect(textsOf(page(gapSummary()), "header p")).toEqual([
    "f: 4.0% lower than m",
    "It covers 100.",
    "x: not measured",
    "Too few.",
  ]);
});

test("the headline has the gap's direction, its doubt and its unit", () => {
  const headline = (...given) => textsOf(withAdjusted(...given), "header p")[0];
  const percent = { value: -1, interval: [-3, 1] };
  expect(headline({ value: -5, interval: [-15, 5], percent })).toBe("f: 1.0% higher than m, which could be chance");
  expect(headline({ value: 1500, interval: [5, 3000], percent: null })).toBe("f: 1,500 lower than m");
  expect(headline({ value: 0.07, interval: [0.02, 0.1], percent }, { positive: "yes" })).toBe(
    "f: 7.0 points lower than m",
  );
});

test("the tables hold the steps, the budget and those below their range", () => {
  const document = page(gapSummary());
  expect(textsOf(document, "#steps tbody tr:last-child td")).toEqual([
    "+ job",
    "2,0001,000 to 3,000",
    "4.0%2.0% to 6.0%",
    "12",
    "2,5001,600 to 3,400",
  ]);
  expect(textsOf(document, "#hidden td")).toEqual(["job", "40.0%", "10.0%", "3,100"]);
  expect(textsOf(document, "#budget td")).toEqual(["f", "200,000100,000 to 300,000", "40", "0−1,000 to 1,000"]);
  expect(textsOf(document, "#groups td:last-child")).toEqual(["9 (8%)", "5 (2.5%)", "–"]);
});

test("names stay text, and no person is shown", () => {
  const summary = gapSummary((text) => `</title></style><script src="x"><img onerror='x'> ${text}`);
  const html = renderGapReport({ summary, people: { columns: [{ name: "id", cells: ["person-1"] }] } });
  expect(parseHTML(html).document.querySelectorAll("script, img")).toHaveLength(0);
  expect(html).not.toMatch(/person-1|NaN|undefined/);
});

test("anything but a gap's summary is refused", () => {
  expect(() => renderGapReport({ summary: { gaps: [] } })).toThrow("the summary of adjustedGap");
});
