import { createGraph, parseGraph } from "@fair/graph";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSvg, textsOf } from "../../testing/read-svg.js";
import { layoutGraph, plotGraph } from "../index.js";

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

function expectFaithful(graph, options) {
  const { nodes, edges, width, height } = layoutGraph(graph, options);
  const drawn = (kind) =>
    edges.filter((e) => e.kind === kind).flatMap(({ from, to }) => from.flatMap((a) => to.map((b) => [a, b])));
  const unordered = (pairs) => pairs.map((pair) => pair.toSorted()).sort();
  const { directed, bidirected } = graph.toJSON();
  expect(drawn("directed").sort()).toEqual(directed.toSorted());
  expect(unordered(drawn("bidirected"))).toEqual(unordered(bidirected));
  expect(nodes.map(({ name }) => name).sort()).toEqual(graph.nodes.toSorted());
  expect(nodes.some((a, i) => nodes.slice(0, i).some((b) => overlap(a, b)))).toBe(false);
  expect(width).toBeLessThanOrEqual(options.width + 0.01);
  const outside = ({ x, y }) => x < 0 || x > width || y < 0 || y > height;
  expect([...nodes, ...edges.flatMap(({ points }) => points)].filter(outside)).toEqual([]);
  return edges;
}

test("the lines stand for exactly the graph's edges, and no two variables overlap", () => {
  const pairs = (maxLength) =>
    fc.uniqueArray(fc.subarray([..."abcdefgh"], { minLength: 2, maxLength: 2 }), { maxLength, selector: String });
  const faithful = (directed, bidirected, width, tiers) => {
    expectFaithful(createGraph({ nodes: [..."abcdefgh"], directed, bidirected }), { width, tiers });
  };
  fc.assert(fc.property(pairs(24), pairs(4), fc.constantFrom(280, 680), fc.boolean(), faithful), {
    seed: 1,
    numRuns: 60,
  });
});

test("a graph like the census's needs 16 lines for its 111 edges", () => {
  const tiers = ["sex d1 d2 d3 d4 d5 d6", "f1 f2 f3", "e1 e2", "w1 w2 w3 w4", "salary"];
  const arrows = tiers.slice(0, -1).map((tier, i) => `{ ${tier} } -> { ${tiers.slice(i + 1).join(" ")} }`);
  const graph = parseGraph([...arrows, "sex <-> { d1 d2 d3 d4 d5 d6 }"].join("\n"));
  const { directed, bidirected } = graph.toJSON();
  expect(directed.length + bidirected.length).toBe(7 * 10 + 3 * 7 + 2 * 5 + 4 + 6);
  expect(expectFaithful(graph, { width: 680 })).toHaveLength(10 + 6);
});

test("each role has its own colour, and only a bidirected edge is dashed", () => {
  const graph = parseGraph("a -> b -> d; a -> c; e <-> d");
  const roles = { a: "protected", b: "adapted", c: "resolving", e: "unchanged" };
  const variables = Object.entries(roles).map(([name, role]) => ({ name, role }));
  const svg = plotGraph({ graph, variables, fairEdges: [["b", "d"]] });
  const elements = readSvg(svg);
  const fillOf = (name) => elements.find((e) => e.tag === "rect" && e.style["data-variable"] === name).style.fill;
  expect(new Set(Object.keys(roles).map(fillOf)).size).toBe(4);
  const lines = elements.filter(({ attributes }) => attributes.fill === "none");
  expect(lines.map(({ attributes }) => attributes["stroke-dasharray"] !== "none")).toEqual([false, false, false, true]);
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["Fair edge", "Hidden common cause"]));
});

test("marks that the graph has no place for, and graphs too large, are refused", () => {
  const graph = parseGraph("age -> pay; sex -> pay");
  expect(() => plotGraph(graph, { highlight: ["agee"] })).toThrow(/"agee".*"age"/);
  expect(() => plotGraph(graph, { highlight: ["age", "sex"] })).toThrow(/no edge from "age" to "sex"/);
  expect(() => plotGraph({ nodes: Array.from({ length: 201 }, (_, i) => `v${i}`) })).toThrow(/200 variables/);
});
