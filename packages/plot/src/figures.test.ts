// What holds for every figure.
import { describe, expect, test } from "vitest";
import { gapSummary } from "../testing/gap-summary.js";
import { readSvg, textsOf } from "../testing/read-svg.js";
import { payReport } from "../testing/results.js";
import * as plot from "./index.js";

const points = Array.from({ length: 60 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
const FIGURES = {
  plotGraph: (r, options) => plot.plotGraph(r.summary, options),
  plotGaps: (r, options) => plot.plotGaps(r.summary, options),
  plotAdjustedGap: ({ title }, options) =>
    plot.plotAdjustedGap(
      gapSummary(() => title),
      options,
    ),
  plotBalance: (r, options) => plot.plotBalance(r.balance, options),
  plotDecomposition: (r, options) => plot.plotDecomposition(r.decomposition, options),
  plotOutcome: (r, options) => plot.plotOutcome(r, options),
  plotVariables: (r, options) => plot.plotVariables(r, options),
  plotRankMatching: (r, options) => plot.plotRankMatching(r.twins[0], { context: r, ...options }),
  plotStability: (r, options) => plot.plotStability(r.stability, options),
  plotSpread: (r, options) => plot.plotSpread(r.stability, { title: r.title, ...options }),
  plotAlternatives: ({ title }, options) => {
    const value = { value: 0.2, interval: [0.1, 0.3] };
    const disparities = { demographicParityDifference: value, equalizedOdds: { value: null } };
    const alternatives = [{ label: title, metrics: { overall: { accuracy: value }, disparities }, flipped: value }];
    const comparison = { selectionRate: 0.5, alternatives, chosen: title, findings: [title] };
    return plot.plotAlternatives({ comparison }, options);
  },
  plotExplanation: ({ title }, options) =>
    plot.plotExplanation({ group: title, before: 0, after: 1, steps: [{ variable: title, change: 1 }] }, options),
  plotTransport: ({ title, summary }, options) =>
    plot.plotTransport(
      { source: points, target: points },
      { x: title, y: summary.outcome, from: title, paths: [{ label: title, points: [{ x: 0, y: 0 }] }], ...options },
    ),
};
const SHAPES = ["svg", "g", "rect", "path", "line", "circle", "polyline", "text", "title"];

describe.each(Object.entries(FIGURES))("%s", (name, draw) => {
  test.each([280, 680])("is well-formed SVG at width %d, with users' text as text and inside the frame", (width) => {
    const hostile = payReport((text) => `<b>&amp;"</text><script>\u0000\ud800${"long ".repeat(40)}${text}`);
    const svg = draw(hostile, { width });
    const [root, ...elements] = readSvg(svg);
    expect(root.attributes).toMatchObject({ xmlns: "http://www.w3.org/2000/svg", width: `${width}`, role: "img" });
    expect(elements.filter(({ tag }) => !SHAPES.includes(tag))).toEqual([]);
    expect(textsOf(svg).join()).toContain('<b>&amp;"');
    expect(svg).not.toMatch(/NaN|Infinity|undefined| id=| class=/);
    for (const { attributes, offset } of elements.filter(({ tag }) => tag === "text")) {
      const [x, y] = [Number(attributes.x) + offset[0], Number(attributes.y) + offset[1]];
      expect(x >= 0 && x <= width && y >= 0 && y <= Number(root.attributes.height)).toBe(true);
    }
  });

  test("names a misspelt option, and input of the wrong shape", () => {
    expect(() => draw(payReport(), { widht: 300 })).toThrow(/"widht".*"width"/);
    expect(() => draw(payReport(), { width: 10 })).toThrow(/280 to 4000/);
    for (const input of [undefined, null, "text", 3]) {
      const options = name === "plotTransport" ? { x: "a", y: "b" } : {};
      const refusal = expect.objectContaining({ code: "invalid-input", message: expect.stringContaining(name) });
      expect(() => Reflect.get(plot, name)(input, options)).toThrow(refusal);
    }
  });
});

test("a right-to-left name or a direction override cannot turn a change around", () => {
  const steps = ["درجة", "a\u202e"].map((variable) => ({ variable, change: 1, observed: 3, twin: 5 }));
  const texts = textsOf(plot.plotExplanation({ group: "g", before: 0, after: 2, steps }));
  expect(texts).toEqual(expect.arrayContaining(["درجة\u200e: 3 → 5", "a: 3 → 5"]));
});
