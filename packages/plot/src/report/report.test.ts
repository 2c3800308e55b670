import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { readSvg } from "../../testing/read-svg.js";
import { payReport } from "../../testing/results.js";
import { renderReport } from "../index.js";

const report = payReport();
const page = (input) => parseHTML(renderReport(input)).document;
const textOf = (input, selector) => page(input).querySelector(selector).textContent;
const withSummary = (changes) => ({ summary: { ...report.summary, ...changes } });
const rowsOf = (document, section) =>
  Array.from(document.querySelectorAll(`#${section} tbody tr`), (row) =>
    Array.from(row.children, (c) => c.textContent),
  );

test("hostile names add no element or attribute, and read as they were written", () => {
  const wrap = (text) => `</title></style><script src="x">&lt;<img onerror='x'> ${text}`;
  const html = renderReport(payReport(wrap));
  const { document } = parseHTML(html);
  const vocabulary = (root) => {
    const words = Array.from(root.querySelectorAll("*"), (e) => [e.localName, ...e.getAttributeNames()]);
    return new Set(words.flat());
  };
  expect(vocabulary(document)).toEqual(vocabulary(page(report)));
  expect(document.querySelector("h1").textContent).toBe(wrap("title"));
  expect(rowsOf(document, "gaps")[0][0]).toBe(wrap("male"));
  for (const [svg] of html.matchAll(/<svg.*?<\/svg>/g)) expect(readSvg(svg)[0].tag).toBe("svg");
});

test("the page loads nothing, and links only to its own sections", () => {
  const html = renderReport(report);
  expect(html).not.toMatch(/<(script|link|img|iframe|object)|src=|url\(|@import/);
  const { document } = parseHTML(html);
  const links = Array.from(document.querySelectorAll("[href]"), (link) => link.getAttribute("href"));
  expect(links).toEqual(Array.from(document.querySelectorAll("section"), ({ id }) => `#${id}`));
  expect(links).toHaveLength(10);
});

test("nobody's record or twin appears unless asked for", () => {
  const personal = /person-\d|\d\.0625|real people/;
  expect(renderReport({ ...report, twins: undefined })).not.toMatch(personal);
  const document = page(report);
  expect(document.querySelector("header").textContent).toContain("records of real people");
  expect(rowsOf(document, "twins")).toContainEqual(["pay", "33.0625", "23.0625", "25%"]);
});

test("each result's numbers are in its section", () => {
  const document = page(report);
  expect(document.querySelector("header").textContent).toMatch(/from −10.0 to 0.0.*still differ.* in pay.*1 edge/);
  expect(rowsOf(document, "gaps")).toContainEqual(["male", "Via school", "−4.0", "−5.0 to −3.0"]);
  expect(rowsOf(document, "balance")).toEqual([["pay", "male", "0.500", "0.200", "<0.001"]]);
  expect(rowsOf(document, "missing-edges")).toEqual([["school and job", "sex", "0.310", "0.002"]]);
  expect(rowsOf(document, "fit-quality")).toEqual([["pay", "linear", "2.25", "88%", "0.040"]]);
  expect(rowsOf(document, "settings")).toContainEqual(["school", "adapted", "integer", "forest", "100%"]);
});

const withVariable = (changes) => report.summary.variables.map((v) => (v.name === "school" ? { ...v, ...changes } : v));

test.each([
  [{ fairEdges: [["sex", "pay"]] }, "#assumptions", /effect of sex on pay is accepted as fair.*Fair edge/],
  [{ variables: withVariable({ role: "resolving" }) }, "#assumptions", /school are accepted as legitimate/],
  [{ spurious: "keep" }, "#assumptions", /Spurious association is kept/],
  [{ spurious: "remove" }, "#assumptions", /Spurious association is removed/],
  [{ weights: "w" }, "#assumptions", /Weighted by w,/],
  [{ protectedAttribute: ["sex", "job"] }, "#assumptions", /sex and job together/],
  [{ categories: "redraw" }, "#settings", /drawn afresh/],
  [{ drawSeed: 9 }, "#settings", /Seed 7 for fitting, and 9 for random draws/],
  [{ missing: "drop", rows: { ...report.summary.rows, dropped: 3 } }, "#settings", /dropped: 3/],
  [{ decomposition: report.decomposition }, "#gaps", /Where the gap comes from/],
  [{ balance: report.balance }, "#balance", /In 1 of 2 checks/],
  [{ balance: [], warnings: [{ code: "balance-unchecked", message: "m" }] }, "header", /balance check is incomplete/],
  [
    { rows: { ...report.summary.rows, outside: 12 }, variables: withVariable({ outside: 11 }) },
    "#warnings",
    /A warning.*In 12 rows.*school11/s,
  ],
  [{}, "header", /Not checked in this report: balance, the graph against the data and fit quality/],
])("summary %# shows its policy or finding", (changes, selector, expected) => {
  expect(textOf(withSummary(changes), selector)).toMatch(expected);
});

test("the headline names the largest gap that remains, and skips one that is undefined", () => {
  const gaps = [
    { group: "empty", before: Number.NaN, after: Number.NaN },
    { group: "a", before: 5, after: 0.1 },
    { group: "b", before: 2, after: -1 },
  ];
  expect(textOf(withSummary({ gaps }), ".finding")).toMatch(/group a\) goes from \+5.00 to \+0.10.*−1.00, for b/);
});

test.each([
  [{}, /"summary"/],
  [{ summary: { gaps: [] } }, /whole summary/],
  [{ summary: report.summary, data: report.data }, /both data .* and adapted/],
  [{ summary: report.summary, twin: [] }, /"twin".*"twins"/],
  [{ summary: report.summary, balance: [{}] }, /"balance"/],
  [{ summary: report.summary, twins: Array(101).fill(report.twins[0]) }, /at most 100 twins/],
])("bad input %# is named", (input, message) => {
  expect(() => renderReport(input)).toThrow(message);
});
