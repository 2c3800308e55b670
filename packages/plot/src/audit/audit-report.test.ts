import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { readSvg } from "../../testing/read-svg.js";
import { renderAuditReport } from "../index.js";

function auditOf(wrap = (text) => text, labels = ["a", "b"]) {
  const part = (label, metrics) => ({
    overall: { label, rows: 30, ...metrics(0) },
    groups: labels.map((name, k) => ({ label: wrap(name), rows: 10 + k, ...metrics(k) })),
  });
  const stratified = (metrics, more) => ({
    ...part("all", metrics),
    ...more,
    within: [{ ...part(wrap("unit"), metrics), ...more }],
  });
  const rates = (k) => ({ selectionRate: { value: 0.2 / (1 + 3 * k), interval: [0.01, 0.3] }, auc: { value: null } });
  const disparities = { demographicParityRatio: { value: 0.25 } };
  const ratios = [{ group: wrap("b"), selectionRate: { value: 0.25 } }];
  const summary = {
    protectedAttribute: [wrap("g")],
    groupMetrics: {
      ...stratified(rates, { disparities, ratios, leftOut: [wrap("b")] }),
      ...{ favorable: "low", decision: wrap("a score below 0.5"), threshold: 0.5, baseline: wrap("a") },
      ...{ minGroup: 11, replicates: 20, level: 0.9 },
    },
    counterfactualMetrics: stratified((k) => ({ flipped: { value: 0.3 * k } })),
    placebo: { ...stratified((k) => ({ flipped: { value: 0.02 * k } })), count: 5 },
    reasons: [{ group: wrap("b"), rows: 11, before: 1, after: 0, steps: [{ variable: wrap("x"), change: -1 }] }],
    twins: { target: wrap("a"), moved: [wrap("g"), wrap("x")], resolving: [wrap("y")] },
    limits: [
      { metric: "flipped", group: wrap("a"), bound: "max", limit: 0.1, value: 0, passed: true },
      {
        metric: "flipped",
        group: wrap("b"),
        bound: "max",
        limit: 0.1,
        value: 0.3,
        interval: [0.05, 0.5],
        passed: false,
      },
      { metric: "selectionRateRatio", within: wrap("unit"), bound: "min", limit: 0.2, value: 0.25, passed: true },
    ],
    warnings: [{ code: "small-group", message: wrap("Few rows.") }],
  };
  const roc = [0, 0.5, 1].map((rate) => [rate ** 2, rate]);
  const curves = labels.map((name) => ({ label: wrap(name), edges: [0, 0.5, 1], shares: [0.2, 0.8], roc }));
  const provenance = { version: wrap("1"), settings: { [wrap("key")]: wrap("value") }, hashes: { data: wrap("0f") } };
  return { summary, curves, provenance, title: wrap("title") };
}

const page = (input) => parseHTML(renderAuditReport(input)).document;
const rowsOf = (document, section) =>
  Array.from(document.querySelectorAll(`#${section} tbody tr`), (row) =>
    Array.from(row.children, (c) => c.textContent),
  );

test("the verdict, the decision and the failures come first", () => {
  const document = page(auditOf());
  expect(document.querySelector("header").textContent).toMatch(/a score below 0\.5.*Failed\. Not met: 1 of 2 limits/);
  expect(rowsOf(document, "limits")[0].slice(1)).toEqual([
    "b",
    "–",
    "at most 0.1",
    "0.3000.050 to 0.500",
    "Not metThe interval spans the limit.",
  ]);
});

test("without limits nothing is said to pass", () => {
  const { summary } = auditOf();
  expect(renderAuditReport({ summary: { ...summary, limits: [] } })).not.toContain("Passed");
});

test("each group's floor stands beside its own value", () => {
  expect(rowsOf(page(auditOf()), "twins")[0].slice(1, 3)).toEqual(["0.000placebo 0.000", "0.300placebo 0.020"]);
});

test("of many groups, all are in the tables and the largest are drawn", () => {
  const document = page(auditOf(undefined, [..."abcdefghij"]));
  expect(document.querySelector("#groups").textContent).toContain("j (19)");
  const drawn = Array.from(document.querySelectorAll("#scores text"), (text) => text.textContent);
  expect([..."abcdefghij"].filter((label) => drawn.includes(label)).join("")).toBe("cdefghij");
});

test("names stay text, and no person is shown", () => {
  const wrap = (text) => `</title></style><script src="x">&lt;<img onerror='x'> ${text}`;
  const html = renderAuditReport({ ...auditOf(wrap), people: { columns: [{ name: "id", cells: ["person-1"] }] } });
  const vocabulary = (root) =>
    new Set(Array.from(root.querySelectorAll("*"), (e) => [e.localName, ...e.getAttributeNames()]).flat());
  expect(vocabulary(parseHTML(html).document)).toEqual(vocabulary(page(auditOf())));
  expect(html).not.toContain("person-1");
  for (const [svg] of html.matchAll(/<svg.*?<\/svg>/g)) expect(readSvg(svg)[0].tag).toBe("svg");
});

test("anything but an audit is refused", () => {
  expect(() => renderAuditReport({ summary: {} })).toThrow("the whole summary of an audit");
  expect(() => renderAuditReport({ ...auditOf(), provenance: { version: 1 } })).toThrow("provenance");
});
