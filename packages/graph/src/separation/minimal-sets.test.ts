import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { allPaths, isOpen } from "../../testing/brute-force.js";
import { forRandomGraphs, subsets } from "../../testing/random-graphs.js";
import {
  adjustmentSets,
  createGraph,
  type Graph,
  instruments,
  isSeparated,
  minimalSeparators,
  parseGraph,
  reversibleEdges,
  toDagitty,
} from "../index.js";

const spell = (sets: readonly (readonly string[])[]): string[] => sets.map((set) => set.toSorted().join("")).sort();

function minimalAmong(free: string[], given: string[], works: (set: string[]) => boolean): string[] {
  const valid = subsets(free).filter((set) => works([...set, ...given]));
  const minimal = valid.filter(
    (set) => !valid.some((other) => other !== set && other.every((one) => set.includes(one))),
  );
  return spell(minimal.map((set) => [...set, ...given]));
}

/** Two sides, and the other variables dealt into given, excluded and free ones. */
function deal(graph: Graph, random: () => number): Record<"from" | "to" | "given" | "exclude" | "free", string[]> {
  const keys = new Map(graph.nodes.map((name) => [name, random()]));
  const [first, second, ...rest] = graph.nodes.toSorted((a, b) => Number(keys.get(a)) - Number(keys.get(b)));
  const dealt = { from: [first], to: [second], given: [] as string[], exclude: [] as string[], free: [] as string[] };
  for (const name of rest) (Object.values(dealt)[Math.floor(14 * random())] ?? dealt.free).push(name);
  return dealt;
}

function without(graph: Graph, isCut: (edge: [string, string]) => boolean): Graph {
  return createGraph({ ...graph.toJSON(), directed: graph.toJSON().directed.filter((edge) => !isCut(edge)) });
}

describe("against brute force", () => {
  test("minimal separators", () => {
    forRandomGraphs(1500, 9, (graph, random) => {
      const thinned = without(graph, () => random() < 0.3);
      const { from, to, given, exclude, free } = deal(thinned, random);
      const expected = minimalAmong(free, given, (set) => isSeparated(thinned, from, to, set));
      expect(spell(minimalSeparators(thinned, from, to, { given, exclude }).sets)).toEqual(expected);
    });
  });

  test("adjustment sets, by Shpitser, VanderWeele and Robins's criterion on every path", () => {
    forRandomGraphs(800, 7, (graph, random) => {
      const { from, to, given, exclude, free } = deal(graph, random);
      const proper = from
        .flatMap((start) => allPaths(graph, start))
        .filter(
          ({ nodes }) => to.includes(nodes.at(-1) as string) && !nodes.slice(1).some((one) => from.includes(one)),
        );
      const causal = proper.filter(({ edges }) => edges.every((edge) => edge === "->"));
      const onPaths = causal.flatMap(({ nodes }) => nodes.slice(1));
      const forbidden = [...onPaths, ...without(graph, ([, effect]) => from.includes(effect)).descendants(onPaths)];
      const works = (set: string[]): boolean =>
        !set.some((one) => forbidden.includes(one)) &&
        proper.every((path) => causal.includes(path) || !isOpen(graph, path, set));
      const { sets } = adjustmentSets(graph, { treatment: from, outcome: to, given, exclude });
      expect(spell(sets)).toEqual(minimalAmong(free, given, works));
    });
  });

  test("instruments", () => {
    let conditional = 0;
    forRandomGraphs(2500, 8, (graph, random) => {
      const { from, to, exclude } = deal(graph, random);
      const [treatment, outcome] = [from[0], to[0]];
      const cut = without(graph, ([cause]) => cause === treatment);
      const barred = [treatment, outcome, ...exclude, ...graph.descendants([treatment, outcome])];
      const usable = (names: readonly string[]): string[] => names.filter((name) => !barred.includes(name));
      const works = (name: string, set: string[]): boolean =>
        isSeparated(cut, name, outcome, set) && !isSeparated(graph, name, treatment, set);
      const found = instruments(graph, { treatment, outcome, exclude });
      expect(found.map(({ instrument }) => instrument)).toEqual(
        usable(graph.nodes).filter((name) =>
          subsets(usable(cut.ancestors([name, outcome]))).some((set) => works(name, set)),
        ),
      );
      for (const { instrument, given } of found) {
        expect(subsets(usable(given)).filter((set) => works(instrument, set))).toEqual([given]);
        conditional += Number(given.length > 0);
      }
    });
    expect(conditional).toBeGreaterThan(100);
  });

  test("reversible edges, over every order of the variables", () => {
    const orders = (names: readonly string[]): string[][] =>
      names.length === 0
        ? [[]]
        : names.flatMap((name) => orders(names.filter((one) => one !== name)).map((rest) => [name, ...rest]));
    forRandomGraphs(120, 5, (mixed) => {
      const { nodes, directed } = mixed.toJSON();
      const claims = (graph: Graph): string =>
        String(
          subsets(nodes)
            .filter((pair) => pair.length === 2)
            .map(([a, b]) =>
              subsets(nodes.filter((one) => one !== a && one !== b)).map((set) => isSeparated(graph, a, b, set)),
            ),
        );
      const graph = createGraph({ nodes, directed });
      const own = claims(graph);
      const alike = orders(nodes)
        .map((order) => directed.map((edge) => edge.toSorted((a, b) => order.indexOf(a) - order.indexOf(b))))
        .filter((edges) => claims(createGraph({ nodes, directed: edges })) === own);
      expect(reversibleEdges(graph)).toEqual(
        directed.filter(([cause], i) => alike.some((edges) => edges[i][0] !== cause)),
      );
    });
  });
});

describe("against R dagitty", () => {
  type Recorded = { text: string } & Record<"adjustment" | "separators" | "instruments" | "reversible", string[]>;
  const file = readFileSync(new URL("../../fixtures/dagitty-sets.json", import.meta.url), "utf8");
  const cases = (JSON.parse(file).graphs as Recorded[]).map((recorded) => {
    const graph = parseGraph(recorded.text);
    const effect = { treatment: String(graph.annotations?.exposure), outcome: String(graph.annotations?.outcome) };
    return { recorded, graph, effect };
  });

  test("adjustment sets", () => {
    for (const { recorded, graph, effect } of cases) {
      expect(spell(adjustmentSets(graph, effect).sets), recorded.text).toEqual(recorded.adjustment);
    }
  });

  test("minimal separators", () => {
    for (const { recorded, graph } of cases) {
      const pairs = subsets(graph.nodes).filter((pair) => pair.length === 2);
      const found = pairs.flatMap(([a, b]) =>
        spell(minimalSeparators(graph, a, b).sets).map((set) => `${a}:${b}:${set}`),
      );
      expect(found.sort(), recorded.text).toEqual(recorded.separators.toSorted());
    }
  });

  test("instruments, but for descendants of the treatment", () => {
    for (const { recorded, graph, effect } of cases) {
      const expected = recorded.instruments.filter((name) => !graph.descendants(effect.treatment).includes(name));
      expect(
        instruments(graph, effect).map(({ instrument }) => instrument),
        recorded.text,
      ).toEqual(expected.sort());
    }
  });

  test("reversible edges", () => {
    for (const { recorded, graph } of cases) {
      expect(spell(reversibleEdges(createGraph({ ...graph.toJSON(), bidirected: [] }))), recorded.text).toEqual(
        recorded.reversible,
      );
    }
  });

  test("roles and positions are written as they were read", () => {
    const marks = (text: string): string[] | undefined =>
      text.match(/\w \[.*\]/g)?.map((line) => line.replace(/-?[\d.]+/g, (number) => String(Number(number))));
    for (const { recorded, graph } of cases) {
      expect(marks(recorded.text)).toHaveLength(graph.nodes.length);
      expect(marks(toDagitty(createGraph(graph)))).toEqual(marks(recorded.text));
    }
  });
});

test("annotations outlast a latent variable, and take any name", () => {
  const graph = parseGraph(
    'u [latent,pos="0,0"]; __proto__ [e,pos="1,-2.5"]; constructor [outcome,pos="?"]; u -> {__proto__ constructor}',
  );
  expect(toDagitty(graph)).toBe(
    'dag {\n  __proto__ [exposure,pos="1,-2.5"]\n  constructor [outcome]\n  __proto__ <-> constructor\n}\n',
  );
  expect(() => createGraph({ nodes: ["a"], annotations: { outcome: ["b"] } })).toThrow(/no variable "b"/);
  expect(() => createGraph({ nodes: ["a"], annotations: { positions: { a: [1, Number.NaN] } } })).toThrow(
    /two numbers/,
  );
});

test("a list of 2^40 sets stops at the limit, and says so", () => {
  const paths = (count: number): Graph =>
    parseGraph(Array.from({ length: count }, (_, i) => `x <- a${i} -> b${i} -> y`).join(";"));
  const effect = { treatment: "x", outcome: "y" };
  expect(adjustmentSets(paths(40), effect)).toMatchObject({ sets: { length: 100 }, complete: false });
  expect(adjustmentSets(paths(6), { ...effect, limit: 64 })).toMatchObject({ sets: { length: 64 }, complete: true });
  expect(adjustmentSets(paths(6), { ...effect, limit: 63 }).complete).toBe(false);
});

test("bad questions are refused", () => {
  const graph = parseGraph("a -> b -> c; a <-> c");
  expect(() => minimalSeparators(graph, "a", "c", { limit: 0 })).toThrow(/from 1 to 10000/);
  expect(() => minimalSeparators(graph, "a", "a")).toThrow(/named twice/);
  expect(() => minimalSeparators(graph, "a", [])).toThrow(/on each side/);
  expect(() => minimalSeparators(graph, "a", "c", { given: "b", exclude: "b" })).toThrow(/named twice/);
  expect(() => adjustmentSets(graph, { treatment: "a", outcome: "d" })).toThrow(/no variable "d"/);
  expect(() => instruments(graph, { treatment: ["a", "b"] as never, outcome: "c" })).toThrow(/one treatment/);
  expect(() => reversibleEdges(graph)).toThrow(/"a" <-> "c"/);
});
