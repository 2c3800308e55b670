import { describe, expect, test } from "vitest";
import { endsOf } from "../testing/brute-force.js";
import { errorOf, forRandomGraphs } from "../testing/random-graphs.js";
import {
  checkWalk,
  createGraph,
  graphFromMatrices,
  graphFromOrder,
  graphFromTiers,
  impliedIndependencies,
  parseGraph,
  toDagitty,
} from "./index.js";

describe("structure", () => {
  test("relatives, C-components and extended parents match an enumeration of paths", () => {
    forRandomGraphs(60, 6, (graph) => {
      for (const node of graph.nodes) {
        const others = (names) => names.filter((name) => name !== node);
        const ancestors = others(endsOf(graph, node, "<-"));
        const component = endsOf(graph, node, "<->");
        expect(graph.ancestors(node)).toEqual(ancestors);
        expect(graph.descendants(node)).toEqual(others(endsOf(graph, node, "->")));
        expect(graph.cComponents().filter((one) => one.includes(node))).toEqual([component]);
        const isNear = (one) => component.includes(one) || graph.children(one).some((c) => component.includes(c));
        expect(graph.extendedParents(node)).toEqual(ancestors.filter(isNear));
      }
    });
  });

  test("the topological order takes the least name that is ready, however the edges were listed", () => {
    forRandomGraphs(100, 14, (graph) => {
      const expected = [];
      const isReady = (node) => !expected.includes(node) && graph.parents(node).every((p) => expected.includes(p));
      while (expected.length < graph.nodes.length) expected.push(graph.nodes.find(isReady));
      const { nodes, directed, bidirected } = graph.toJSON();
      const shuffled = createGraph({
        nodes: nodes.toReversed(),
        directed: [...directed.toReversed(), ...directed],
        bidirected: bidirected.map((arc) => arc.toReversed()),
      });
      expect(shuffled.topologicalOrder()).toEqual(expected);
      expect(JSON.stringify(shuffled)).toBe(JSON.stringify(graph));
    });
  });

  test("a graph cannot be changed through what it takes or returns", () => {
    const directed = [["a", "b"]];
    const graph = createGraph({ directed });
    directed[0][1] = "c";
    graph.topologicalOrder().pop();
    graph.toJSON().directed.pop();
    expect(() => graph.parents("b").push("z")).toThrow(TypeError);
    expect(() => graph.nodes.pop()).toThrow(TypeError);
    expect([graph.toJSON().directed, graph.topologicalOrder()]).toEqual([[["a", "b"]], ["a", "b"]]);
  });

  test("names of Object's own members work", () => {
    const graph = parseGraph("__proto__ -> constructor -> toString");
    expect(graph.descendants("__proto__")).toEqual(["constructor", "toString"]);
    expect(graph.has("valueOf")).toBe(false);
  });
});

describe("refusals", () => {
  test("a cycle is printed, without the variables that only hang from it", () => {
    const error = errorOf(() => parseGraph("z -> b -> c -> d -> b; d -> a"));
    expect(error).toMatchObject({ name: "FairError", code: "cyclic-graph", details: { path: ["d", "b", "c", "d"] } });
    expect(error.message).toContain('"d" -> "b" -> "c" -> "d"');
    expect(errorOf(() => parseGraph("a -> a")).details.path).toEqual(["a", "a"]);
  });

  test("an unknown variable is named, with the nearest known one", () => {
    expect(() => parseGraph("gender -> score").parents("Scor")).toThrow('no variable "Scor". Did you mean "score"?');
    const error = errorOf(() => createGraph({ nodes: ["edu", "test"], directed: [["edu", "tset"]] }));
    expect(error).toMatchObject({ code: "unknown-variable", details: { column: "tset" } });
  });

  test.each([
    [null],
    [[]],
    [{ edges: [] }],
    [{ nodes: "ab" }],
    [{ nodes: [1] }],
    [{ nodes: [" "] }],
    [{ nodes: new Array(2) }],
    [{ directed: null }],
    [{ directed: ["ab"] }],
    [{ directed: [["a", "b", "c"]] }],
    [{ directed: new Array(2 ** 31) }],
    [{ bidirected: [["a", "a"]] }],
  ])("malformed definition %#", (definition) => {
    expect(errorOf(() => createGraph(definition)).name).toBe("FairError");
  });
});

describe("tiers with hidden causes", () => {
  const tiers = [["sex", "age"], "school", ["job", "hours"], "pay"];
  const graph = graphFromTiers(tiers, { hiddenCauses: true });

  test("claim no independence, and keep their tiers through DAGitty text", () => {
    const drawn = "{sex age} -> {school job hours pay}; school -> {job hours pay}; {job hours} -> pay";
    expect(graph.toJSON()).toEqual(parseGraph(`${drawn}; sex <-> age; job <-> hours`).toJSON());
    expect(impliedIndependencies(graph)).toEqual([]);
    expect(parseGraph(toDagitty(graph)).annotations.tiers).toEqual([
      ["age", "sex"],
      ["school"],
      ["hours", "job"],
      ["pay"],
    ]);
    expect(parseGraph("a [tier=10]; b [tier=9]; c [tier=last]").annotations.tiers).toEqual([["b"], ["a"]]);
  });

  test("put a resolving variable after the rest of its tier, so that the walk accepts it", () => {
    const policy = { protectedAttribute: "sex", resolving: ["hours"] };
    expect(checkWalk(graph, policy).message).toContain('"hours" and "job" share a tier');
    const { steps } = checkWalk(graphFromTiers(tiers, { hiddenCauses: true, resolving: ["hours"] }), policy);
    expect(steps.map(({ variable, given }) => `${variable}: ${given}`)).toEqual([
      "school: age",
      "job: age,school",
      "pay: age,hours,job,school",
    ]);
  });
});

describe("other sources", () => {
  test("an order and tiers join each variable to all later ones", () => {
    expect(graphFromOrder(["c", "a", "b"]).toJSON()).toEqual(parseGraph("c -> a -> b; c -> b").toJSON());
    const tiers = graphFromTiers([["a", "b"], "c", ["d", "e"]]);
    expect(tiers.toJSON()).toEqual(parseGraph("{a b} -> {c d e}; c -> {d e}").toJSON());
    expect(() => graphFromOrder(["a", "b", "a"])).toThrow('"a" only once');
    expect(errorOf(() => graphFromOrder(Array.from({ length: 20_000 }, (_, i) => `v${i}`))).code).toBe(
      "graph-too-large",
    );
  });

  const matrix = (rows, columns, text) => ({
    rows: [...rows],
    columns: [...columns],
    values: text.split(" ").map((row) => [...row].map(Number)),
  });
  const adjacency = matrix("abc", "cab", "001 100 000");

  test("the rows and columns of matrices are matched by name", () => {
    const graph = graphFromMatrices({ adjacency, confounding: matrix("ca", "ac", "11 11") });
    expect(graph.toJSON()).toEqual(parseGraph("a -> b -> c; a <-> c").toJSON());
  });

  test.each([
    [{ adjacency, confounding: matrix("ab", "ab", "01 00") }, 'not symmetric: row "a", column "b"'],
    [{ adjacency, confounding: matrix("az", "az", "00 00") }, 'no variable "z"'],
    [{ adjacency: matrix("ab", "ac", "01 00") }, 'a row and a column for "b"'],
    [{ adjacency: matrix("ab", "ab", "02 00") }, 'holds 2 in row "a", column "b"'],
    [{ adjacency: matrix("ab", "ab", "01 0") }, '2 values in the row "b"'],
    [{ adjacency: matrix("ab", "ab", "01") }, "2 row names but 1 rows"],
  ])("bad matrices %#", (matrices, message) => {
    expect(() => graphFromMatrices(matrices)).toThrow(message);
  });
});
