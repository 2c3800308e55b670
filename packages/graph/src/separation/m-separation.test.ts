import { expect, test } from "vitest";
import recorded from "../../fixtures/dagitty.json" with { type: "json" };
import { allPaths, isOpen } from "../../testing/brute-force.js";
import { forRandomGraphs, subsets } from "../../testing/random-graphs.js";
import { impliedIndependencies, isSeparated, parseGraph } from "../index.js";

const pairsOf = (graph) => impliedIndependencies(graph).map(({ between }) => between.toSorted().join(""));

test("two variables are separated exactly when no path between them is open", () => {
  forRandomGraphs(150, 6, (graph) => {
    const [x, y, ...rest] = graph.nodes;
    const paths = allPaths(graph, x).filter(({ nodes }) => nodes.at(-1) === y);
    for (const given of subsets(rest)) {
      expect(isSeparated(graph, x, y, given)).toBe(!paths.some((path) => isOpen(graph, path, given)));
    }
  });
});

test("each implied independence holds, and no pair that some set separates is left out", () => {
  forRandomGraphs(150, 7, (graph) => {
    for (const { between, given } of impliedIndependencies(graph))
      expect(isSeparated(graph, ...between, given)).toBe(true);
    const canSeparate = (x, y) =>
      subsets(graph.nodes.filter((node) => node !== x && node !== y)).some((given) => isSeparated(graph, x, y, given));
    const separable = graph.nodes.flatMap((x) =>
      graph.nodes.filter((y) => x < y && canSeparate(x, y)).map((y) => x + y),
    );
    expect(pairsOf(graph).sort()).toEqual(separable);
  });
});

test("separation and the separable pairs agree with R dagitty", () => {
  expect(recorded.graphs).toHaveLength(40);
  for (const { text, queries, separable } of recorded.graphs) {
    const graph = parseGraph(text);
    expect(pairsOf(graph).sort()).toEqual(separable);
    for (const query of queries) {
      const [x, y, given, answer] = query.split(":");
      expect(isSeparated(graph, x, y, [...given]), `${query} in ${text}`).toBe(answer === "TRUE");
    }
  }
});

test("sets are separated when all their members are, and must not overlap", () => {
  const graph = parseGraph("a -> b -> c; d -> c");
  expect(isSeparated(graph, ["a", "b"], "d")).toBe(true);
  expect(isSeparated(graph, "a", ["d", "c"])).toBe(false);
  expect(() => isSeparated(graph, "a", "c", ["a"])).toThrow('"a" is named twice');
});
