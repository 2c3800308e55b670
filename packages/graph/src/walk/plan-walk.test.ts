import { describe, expect, test } from "vitest";
import { allPaths, endsOf } from "../../testing/brute-force.js";
import { at, dot, linearModel, walk } from "../../testing/linear-model.js";
import { errorOf, forRandomGraphs } from "../../testing/random-graphs.js";
import { checkWalk, graphFromOrder, identify, isSeparated, parseGraph, planWalk } from "../index.js";

const brief = ({ variable, given, observed }) => `${variable}|${given.join("")}|${observed.join("")}`;
const plan = (text, options) => planWalk(parseGraph(text), { protectedAttribute: "A", ...options }).steps.map(brief);

function randomOptions(graph, random) {
  const order = graph.topologicalOrder();
  const pick = () => order[Math.floor(random() ** 2 * order.length)];
  const protectedAttribute = [...new Set(random() < 0.3 ? [pick(), pick()] : [pick()])];
  const resolving = graph.descendants(protectedAttribute).filter(() => random() < 0.15);
  return { protectedAttribute, resolving, fairEdges: graph.toJSON().directed.filter(() => random() < 0.12) };
}

describe("steps", () => {
  test.each([
    ["a chain", "A -> M -> Y; Z -> Y", {}, ["M||", "Y|MZ|"]],
    ["the front door", "A -> M -> Y; A <-> Y", {}, ["M||", "Y|M|A"]],
    ["confounded siblings", "A -> {X Y}; X <-> Y; Z -> X", {}, ["X|Z|", "Y|XZ|"]],
    ["a non-descendant goes first", "A -> B; B <-> Z", {}, ["B|Z|"]],
    ["a resolving variable", "A -> R -> {Y W}; A -> Y", { resolving: ["R"] }, ["Y|R|"]],
    ["a fair edge", "A -> M -> Y; A -> Y", { fairEdges: ["A -> Y"] }, ["M||", "Y|M|A"]],
    ["a confounded child over a fair edge", "A -> {R Y}; R -> Y; A <-> R", { fairEdges: [["A", "R"]] }, ["Y|R|"]],
    ["two attributes", "A -> B -> Y; A -> X; A <-> B", { protectedAttribute: ["B", "A"] }, ["X||", "Y||"]],
    ["confounders, after unmoved ones", "C -> {A D}; Z -> D; A -> Y", { spurious: "remove" }, ["C|Z|", "D|CZ|", "Y||"]],
    ["below a confounder", "C -> {A R Y}; A -> R -> Y", { spurious: "remove", resolving: ["R"] }, ["C||", "Y|CR|"]],
  ])("%s", (_name, text, options, steps) => {
    expect(plan(text, options)).toEqual(steps);
  });

  test("with only an order, each variable is given all its predecessors", () => {
    const { steps } = planWalk(graphFromOrder([..."ZARXB"]), { protectedAttribute: "A", resolving: ["R"] });
    expect(steps.map(brief)).toEqual(["X|RZ|", "B|RXZ|"]);
  });

  test("a chain of 20,000 variables", () => {
    const names = Array.from({ length: 20_000 }, (_, i) => `v${i}`);
    const chain = names.join(" -> ");
    const { steps } = planWalk(parseGraph(chain), { protectedAttribute: "v0" });
    expect(steps.map((step) => step.variable)).toEqual(names.slice(1));
    const confounded = parseGraph(`${chain}; v0 <-> v19999 <-> v1`);
    expect(checkWalk(confounded, { protectedAttribute: "v0" }).path).toEqual(["v0", "v19999", "v1"]);
    expect(errorOf(() => parseGraph(`${chain} -> v0`)).details.path).toHaveLength(20_001);
  });
});

describe("against linear Gaussian models", () => {
  test("every plan gives every person's true path-specific counterfactual", () => {
    let confoundedPlans = 0;
    forRandomGraphs(2_500, 8, (graph, random) => {
      const options = randomOptions(graph, random);
      const { ok, steps } = checkWalk(graph, options);
      if (!ok) return;
      const { protectedAttribute, resolving, fairEdges } = options;
      const isFair = (cause, effect) =>
        resolving.includes(effect) || fairEdges.some((e) => `${e}` === `${cause},${effect}`);
      const model = linearModel(graph, random);
      const truth = model.counterfactual(protectedAttribute, isFair);
      const twin = walk(model.observed, protectedAttribute, steps);
      const errors = graph.nodes.flatMap((node) => at(truth, node).map((x, i) => Math.abs(x - at(twin, node)[i])));
      expect(Math.max(...errors)).toBeLessThan(1e-7);
      if (steps.some((step) => graph.siblings(step.variable).length > 0)) confoundedPlans++;
    });
    expect(confoundedPlans).toBeGreaterThan(200);
  });

  test("removing spurious association leaves twins independent of the attribute", () => {
    let moved = 0;
    forRandomGraphs(600, 7, (graph, random) => {
      const [attribute] = graph.nodes;
      const { ok, steps } = checkWalk(graph, { protectedAttribute: attribute, spurious: "remove" });
      if (!ok || steps.some((step) => step.observed.length > 0)) return;
      const { observed } = linearModel(graph, random);
      const twin = walk(observed, [attribute], steps);
      for (const node of graph.nodes) expect(dot(at(twin, node), at(observed, attribute))).toBeCloseTo(0, 7);
      const others = graph.nodes.slice(1).filter((node) => !graph.descendants(attribute).includes(node));
      const confounders = steps.filter((step) => step.spurious).map((step) => step.variable);
      expect(confounders.sort()).toEqual(others.filter((node) => !isSeparated(graph, node, attribute)));
      moved += confounders.length;
    });
    expect(moved).toBeGreaterThan(200);
  });
});

describe("properties", () => {
  test("marking every edge into a variable equals making it resolving", () => {
    forRandomGraphs(400, 7, (graph, random) => {
      const options = { ...randomOptions(graph, random), spurious: random() < 0.5 ? "keep" : "remove" };
      const marked = graph.toJSON().directed.filter(([, effect]) => options.resolving.includes(effect));
      const byEdges = checkWalk(graph, { ...options, resolving: [], fairEdges: [...options.fairEdges, ...marked] });
      expect({ ...byEdges, fairEdges: [] }).toEqual({ ...checkWalk(graph, options), fairEdges: [] });
    });
  });

  test("what is fair changes neither the order nor the conditioning sets", () => {
    forRandomGraphs(400, 8, (graph, random) => {
      const options = randomOptions(graph, random);
      const [some, all] = [options, { protectedAttribute: options.protectedAttribute }].map((o) => checkWalk(graph, o));
      if (!some.ok || !all.ok) return;
      const kept = all.steps.filter(({ variable }) => some.steps.some((step) => step.variable === variable));
      expect(some.steps.map((step) => [step.variable, step.given])).toEqual(
        kept.map((step) => [step.variable, step.given]),
      );
    });
  });

  test("a total effect is refused just when a bidirected path reaches a child, with identify's verdict", () => {
    forRandomGraphs(400, 6, (graph) => {
      const [treatment] = graph.nodes;
      const { ok, code } = checkWalk(graph, { protectedAttribute: treatment });
      expect(ok).toBe(!endsOf(graph, treatment, "<->").some((node) => graph.children(treatment).includes(node)));
      if (ok) return;
      const { identifiable } = identify(graph, { treatment, outcome: graph.descendants(treatment) });
      expect(code).toBe(identifiable ? "identifiable-otherwise" : "not-identifiable");
    });
  });

  test("a refusal's path runs along edges of the graph", () => {
    forRandomGraphs(300, 6, (graph, random) => {
      const { path = [] } = checkWalk(graph, { ...randomOptions(graph, random), spurious: "remove" });
      for (const [i, next] of path.slice(1).entries()) {
        expect(allPaths(graph, path[i]).map(({ nodes }) => nodes.join(""))).toContain(path[i] + next);
      }
    });
  });
});

describe("refusals", () => {
  const R = { resolving: ["R"] };
  test.each([
    ["a bow", "A -> Y; A <-> Y", {}, "not-identifiable", "AY"],
    ["a bow beside a resolving variable", "A -> R -> Y; A -> Y; A <-> Y", R, "not-identifiable", "AY"],
    ["a recanting district", "A -> {X R}; X <-> R", R, "not-identifiable", "ARXA"],
    ["the same, with the resolving variable last", "A -> {B R}; B <-> R", R, "not-identifiable", "ARBA"],
    ["a mediator read both ways", "A -> M -> {X R}; X <-> R", R, "not-identifiable", "MRXM"],
    ["the napkin", "W -> Z -> A -> Y; A <-> W <-> Y", {}, "identifiable-otherwise", "AWY"],
    ["a district joined only by a collider", "A -> {X R}; X <-> N <-> R", R, "identifiable-otherwise", "ARNXA"],
    ["a confounded child of a resolving variable", "A -> R -> Y; R <-> Y", R, "identifiable-otherwise", "RY"],
    [
      "the napkin, with the natural attribute needed",
      "W -> Z -> A -> {Y R}; A <-> W <-> Y",
      R,
      "walk-unsupported",
      "AWY",
    ],
    [
      "a mediator between attributes",
      "A -> M -> B",
      { protectedAttribute: ["A", "B"] },
      "identifiable-otherwise",
      "AMB",
    ],
  ])("%s", (_name, text, options, code, path) => {
    const error = errorOf(() => plan(text, options));
    expect(error).toMatchObject({ name: "FairError", code, details: { path: [...path] } });
    const check = checkWalk(parseGraph(text), { protectedAttribute: "A", ...options });
    expect(check).toEqual({ ok: false, code, path: [...path], message: error.message });
  });

  test.each([
    [{ protectedAttribute: "a" }, 'Did you mean "A"?'],
    [{ protectedAttribute: [] }, 'needs the option "protectedAttribute"'],
    [{ resolving: ["tset"] }, 'Did you mean "test"?'],
    [{ resolving: ["age"] }, 'is not a descendant of "A"'],
    [{ resolving: ["A"] }, "is protected"],
    [{ fairEdges: ["A->score"] }, "is not in the graph"],
    [{ fairEdges: ["score->test"] }, "points the other way"],
    [{ fairEdges: ["A<->age"] }, "one directed edge"],
    [{ fairEdges: "A->test" }, "must be a list"],
    [{ spurious: "drop" }, '"keep" or "remove"'],
    [{ resolvng: [] }, 'Did you mean "resolving"?'],
  ])("the options %j", (options, message) => {
    expect(() => plan("A -> test -> score; age <-> A", options)).toThrow(message);
  });
});
