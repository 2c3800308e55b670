import { expect, test } from "vitest";
import { assignments, discreteModel, evaluate } from "../../testing/discrete-model.js";
import { forRandomGraphs, uniforms } from "../../testing/random-graphs.js";
import { createGraph, identify, parseGraph } from "../index.js";

function expectTrueEffect(graph, { treatment, outcome }, estimand, random) {
  const model = discreteModel(graph, random);
  const observed = model({});
  for (const set of assignments(treatment)) {
    const truth = model(set);
    for (const event of assignments(outcome)) {
      expect(evaluate(estimand, { ...set, ...event }, observed)).toBeCloseTo(truth(event), 10);
    }
  }
}

function restrict(graph, nodes) {
  const inside = (edge) => edge.every((end) => nodes.includes(end));
  const { directed, bidirected } = graph.toJSON();
  return createGraph({ nodes, directed: directed.filter(inside), bidirected: bidirected.filter(inside) });
}

function expectHedge(graph, { treatment, outcome }, { outer, inner }) {
  const treated = (set) => set.some((node) => treatment.includes(node));
  expect([treated(outer), treated(inner)]).toEqual([true, false]);
  for (const set of [outer, inner]) expect(restrict(graph, set).cComponents()).toHaveLength(1);
  expect([...inner, ...restrict(graph, outer).ancestors(inner)].sort()).toEqual(outer);
  const untreated = restrict(
    graph,
    graph.nodes.filter((node) => !treatment.includes(node)),
  );
  expect([...outcome, ...untreated.ancestors(outcome)]).toEqual(expect.arrayContaining(inner));
}

const query = { treatment: ["x"], outcome: ["y"] };

test.each([
  ["no effect", "y -> x", "P(y)"],
  ["back door", "z -> x -> y; z -> y", "Σ[z] P(y | x, z) P(z)"],
  ["front door", "x -> m -> y; x <-> y", "Σ[m] P(m | x) (Σ[x'] P(x') P(y | m, x'))"],
  [
    "napkin",
    "w -> z -> x -> y; w <-> x; w <-> y",
    "Σ[z] (P(z) (Σ[w] P(w) P(x | w, z) P(y | w, x, z))) / (Σ[w] P(w) P(x | w, z))",
  ],
])("%s", (_name, text, formula) => {
  const graph = parseGraph(text);
  const result = identify(graph, query);
  expect(result.formula).toBe(formula);
  for (const seed of [1, 2, 3]) expectTrueEffect(graph, query, result.estimand, uniforms(seed));
});

test("a bow is blocked by a hedge, even with an instrument", () => {
  const hedge = { outer: ["x", "y"], inner: ["y"] };
  expect(identify(parseGraph("z -> x -> y; x <-> y"), query)).toEqual({ identifiable: false, hedge });
});

test("on random graphs, every estimand is the true effect and every hedge meets the definition", () => {
  const seen = { hedges: 0, ratios: 0, estimands: 0 };
  forRandomGraphs(4_000, 7, (drawn, random) => {
    // Long causal paths are what makes nested estimands, such as the napkin's, turn up.
    const order = drawn.topologicalOrder();
    const { directed, bidirected } = drawn.toJSON();
    const chain = order.slice(1).map((node, i) => [order[i], node]);
    const graph = createGraph({
      nodes: order,
      directed: [...chain.filter(() => random() < 0.9), ...directed.filter(() => random() < 0.3)],
      bidirected: bidirected.slice(0, 4),
    });
    const outcome = [order.pop()];
    const treatment = order.splice(Math.floor(Math.sqrt(random()) * order.length), 1);
    for (const node of order) if (random() < 0.1) (random() < 0.5 ? treatment : outcome).push(node);
    const result = identify(graph, { treatment, outcome });
    const kind = result.identifiable ? (result.formula.includes("/") ? "ratios" : "estimands") : "hedges";
    if (++seen[kind] > 120) return;
    if (result.identifiable) expectTrueEffect(graph, { treatment, outcome }, result.estimand, random);
    else expectHedge(graph, { treatment, outcome }, result.hedge);
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});

test("a bad query is refused", () => {
  const graph = parseGraph("x -> y");
  expect(() => identify(graph, { treatment: "x" })).toThrow('needs the option "outcome"');
  expect(() => identify(graph, { treatment: "x", outcome: "x" })).toThrow("named twice");
  expect(() => identify("x -> y", query)).toThrow("Make one with parseGraph");
});
