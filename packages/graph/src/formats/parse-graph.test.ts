import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { errorOf, forRandomGraphs, subsets } from "../../testing/random-graphs.js";
import { adjustmentSets, createGraph, isSeparated, parseGraph, toDagitty, toDot } from "../index.js";

const json = (text) => parseGraph(text).toJSON();

describe("text as people write it", () => {
  const expected = {
    nodes: ["a", "b", "c"],
    directed: [
      ["a", "b"],
      ["a", "c"],
    ],
    bidirected: [["b", "c"]],
  };

  test.each([
    "a -> b; a -> c; b <-> c",
    "a->b,a->c,c<->b",
    "\ufeffdag {\r\n\ta -> {b c}\r\n\tb <-> c\r\n}\r\n\r\n",
    "a -> {b, c}\rb <-> c",
    "dag{b<-a->c b<->c};",
    "a -> {b <-> c}",
    "a -> {b c}; {b c} <-> {b c}",
    "# it's a graph\na -> b // first\n/* a -> z\n */ a -> c# second\nb <-> c",
    "“a”\u00a0→ ‘b’ ↔ `c` ← 'a'",
    "a --> b <--> c <-- a",
    "a ->\n  b <->\n  c <- a",
    'strict digraph G { rankdir=LR; node [shape=box]; subgraph s { a -> b } c -> a [dir=back]; b -> c [dir="both"] }',
    `\ufeff${JSON.stringify(expected, null, 2)}`,
  ])("%j", (text) => {
    expect(json(text)).toEqual(expected);
  });

  test("hyphens, dots, accents and digits belong to names", () => {
    expect(json("sex -> hours-per-week->âge.2->1st").nodes).toEqual(["1st", "hours-per-week", "sex", "âge.2"]);
    expect(json('"a -> b # c" -> "say \\"hi\\""').directed).toEqual([["a -> b # c", 'say "hi"']]);
    expect(json("dag -> graph -> node").nodes).toEqual(["dag", "graph", "node"]);
  });

  test("a DAGitty web export, whose latent variable becomes bidirected edges", () => {
    const text = `dag {
bb="-0.5,0,1,1"
a [exposure,pos="0.2,0.2"]
b [outcome,pos="-0.4,0.9"]
c [adjusted]
u [latent,pos="0.5,0.1"]
b <- a [pos="0.1,0.3"]
a -> c
u -> {b c}
}`;
    expect(json(text)).toEqual(expected);
  });

  test("taking latent variables out keeps every separation and every ancestor", () => {
    forRandomGraphs(100, 7, (graph, random) => {
      const [x, y, ...rest] = graph.nodes;
      const latent = rest.filter(() => random() < 0.5);
      const seen = rest.filter((node) => !latent.includes(node));
      const projected = parseGraph(toDagitty(graph).replace("}", `{${latent.join(" ")}} [latent] }`));
      expect(projected.ancestors(x)).toEqual(graph.ancestors(x).filter((node) => !latent.includes(node)));
      for (const given of subsets(seen))
        expect(isSeparated(projected, x, y, given)).toBe(isSeparated(graph, x, y, given));
    });
  });
});

describe("DOT means what Graphviz draws", () => {
  const causalLearn = `fontsize=18; dpi=200; 0 [label=sex]; 1 [label=education]; 2 [label=wage];
    0 -> 1 [dir=both, arrowtail=none, arrowhead=normal]; 1 -> 2 [dir=both, arrowtail=none, arrowhead=normal];`;

  test.each([
    [causalLearn, "sex -> education -> wage"],
    ['n1 [label="Years\\nworked"]; n2 [label=Pay]; n1 -> n2', '"Years worked" -> Pay'],
    ['edu [label="Years of school"]; pay [label=Pay]; edu -> pay', "edu -> pay"],
    ['node [label="\\N"]; 1 -> 2', "1 -> 2"],
    ['U [label="Unobserved Confounders", observed=no]; a [observed=yes]; U -> a; U -> b', "a <-> b"],
    ["u [latent=no]; s [selected=no]; u -> s", "u -> s"],
    ["subgraph { node [observed=False]; u } u -> {a b}", "a <-> b"],
    ["a -> b [dir=both, arrowhead=none]", "b -> a"],
    ["a -> b [dir=both, arrowhead=vee, arrowtail=normal]", "a <-> b"],
    ["a -> b [arrowtail=normal]", "a -> b"],
    ["a -> b; { edge [dir=back]; b -> c; b -> d [dir=forward] } d -> e", "a -> b <- c; b -> d -> e"],
    ['a -> b [style=invis]; gap [style="filled,invis"]; edge [style=invis]; gap -> a', "a; b"],
    ["x -> subgraph s {a b}", "x -> {a b}"],
    ["subgraph s {a} subgraph s {b} -> x", "{a b} -> x"],
    ['"a"+"b" -> "c" +\n "d\\\ne"', "ab -> cde"],
    ["a -> b; a -> b [dir=both]", "a -> b; a <-> b"],
  ])("%j", (dot, dagitty) => expect(json(`digraph { ${dot} }`)).toEqual(json(dagitty)));

  test("a strict graph has one edge from one node to another", () => {
    expect(json("strict digraph { a -> b; a -> b [dir=both] }")).toEqual(json("a <-> b"));
  });
});

describe("text that is refused", () => {
  test.each([
    ["a -> b\r\nb -- c", 'Line 2 of the graph: the edge "--" has no settled direction'],
    ["a @-> b", "no settled direction"],
    ["sex -> hours worked", 'is "hours worked" one name or two?'],
    ["a, b -> c", "comma beside an edge"],
    ["a -> b, c", "comma beside an edge"],
    ["a - > b", 'unexpected "-"'],
    ["a => b", 'found "="'],
    ["a ->\n\n", "Line 1 of the graph: expected a name, but the text ends"],
    ["dag {\na -> b", "Line 1 of the graph: the brace { is never closed"],
    ["dag { a -> b } c -> d", "nothing after"],
    ["a -> b }", 'found "}"'],
    ['a -> "b', "never closed"],
    ["a -> b /* c", "never closed"],
    ["a [latent", "an attribute or ]"],
    ["pdag { a -> b }", 'Write a "dag"'],
    ["a -> s; s [selected]", "not supported"],
    ["digraph { a -> b [arrowhead=none] }", "without an arrowhead"],
    ["digraph { edge [dir=none]; a -> b }", "without an arrowhead"],
    ["digraph { a -> b [dir=both, arrowtail=odot] }", "arrowtail=odot has no settled direction"],
    ["digraph { a -> b [dir=reverse] }", "dir must be"],
    ["digraph { a -> b; b [style=invis] }", '"b" is invisible'],
    ["digraph { 0 [label=a]; 1 [label=a]; 0 -> 1 }", 'two nodes stand for "a"'],
    ["u [latent=maybe]; u -> a", "latent must be yes or no"],
    ["a\0 \0-\0>\0", "Save the file as UTF-8"],
    ['{"nodes": [', "starts as JSON"],
    ["# nothing\n", "no variables"],
    [new Uint8Array(3), "takes text"],
  ])("%j", (text, message) => {
    expect(() => parseGraph(text)).toThrow(message);
  });

  const many = (prefix, count) => Array.from({ length: count }, (_, i) => prefix + i).join(" ");
  test.each([
    ["levels of nested braces", () => "{".repeat(100_000)],
    ["characters of text", () => " ".repeat(10_000_001)],
    ["characters in one name", () => "a".repeat(5_000)],
    ["variables", () => `{${many("v", 100_001)}}`],
    ["edges", () => `{${many("a", 2_000)}} -> {${many("b", 2_000)}}`],
    ["edges", () => `u [latent]; u -> {${many("b", 2_000)}}`],
  ])("too many %s", (what, text) => {
    expect(errorOf(() => parseGraph(text()))).toMatchObject({
      code: "graph-too-large",
      message: expect.stringContaining(what),
    });
  });
});

describe("properties", () => {
  const pieces = [...'{}[];,="\\\n #ab-<>', "->", "<-", "<->", "dag", "digraph", "latent", "/*", "*/", "node", "😀"];
  const soup = (least) => fc.array(fc.constantFrom(...pieces), { minLength: least }).map((parts) => parts.join(""));

  test("every format gives back the graph that it wrote, whatever the names", () => {
    const name = fc.oneof(soup(1), fc.string({ unit: "binary", minLength: 1 })).filter((text) => text.trim() !== "");
    const property = fc.property(fc.uniqueArray(name, { minLength: 4, maxLength: 4 }), ([a, b, c, d]) => {
      const graph = createGraph({ nodes: [a, b, c, d], directed: [[a, b]], bidirected: [[b, c]] });
      for (const write of [toDagitty, toDot, JSON.stringify]) expect(json(write(graph))).toEqual(graph.toJSON());
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("damaged text gives a graph or a FairError, and nothing else", () => {
    const valid = 'dag { a [pos="1,2"]; u [latent]\n u -> {a "b c"} -> d <-> e }';
    const outcomes = new Set();
    const property = fc.property(soup(0), fc.nat(valid.length), fc.nat(valid.length), (insert, start, cut) => {
      try {
        outcomes.add(typeof parseGraph(valid.slice(0, start) + insert + valid.slice(start + cut)));
      } catch (error) {
        outcomes.add(error.name);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3_000 });
    expect([...outcomes].sort()).toEqual(["FairError", "object"]);
  });
});

describe("DAGitty's older format", () => {
  const OLDER =
    "sex E @0.1,0.2\npay O @1,-0.2\njob%20level A\nskill U @0.5,0.1\nalone 1\n\nsex job%20level @0.3,0.4 pay\njob%20level pay\nskill job%20level pay\n";
  const NEWER = `sex [exposure,pos="0.1,0.2"]; pay [outcome,pos="1,-0.2"]; "job level" [adjusted]; alone
    sex -> {"job level" pay}; "job level" -> pay; "job level" <-> pay`;

  const MATRIX = OLDER.replace(/\n\n.*/s, "\n\n0  1 1 0 0\n0 0 0 0 0\n0 1 0 0 0\n0 1 1 0 0\n0 0 0 0 0");

  test.each([OLDER, MATRIX, `\ufeff\r\n${OLDER.replaceAll("\n", " \r\n")}`])(
    "gives the graph of the newer one (%#)",
    (text) => {
      expect(toDagitty(parseGraph(text))).toBe(toDagitty(parseGraph(NEWER)));
    },
  );

  test.each([
    ["a E\nb O\na b", /Line 3 .*blank line before the edges/],
    ["a E\nb O\n\na c", /Line 4 .*"c" is not among the variables/],
    ["a% E\n", /Line 1 .*%25/],
  ])("names what is wrong with %j", (text, message) => expect(() => parseGraph(text)).toThrow(message));

  test("is not taken for a titled digraph", () => expect(json("digraph A\n{ a -> b }").nodes).toEqual(["a", "b"]));
});

// The answers are those of dagitty's adjustmentSets in R.
test.each([
  ["x -> y; {x y} -> c; c [adjusted]", []],
  [
    "x -> y; a -> {x m}; b -> {m y}; m [adjusted]",
    [
      ["a", "m"],
      ["b", "m"],
    ],
  ],
])("every adjustment set of %j holds what is marked adjusted", (text, sets) => {
  const query = { treatment: "x", outcome: "y" };
  expect(adjustmentSets(parseGraph(toDagitty(parseGraph(text))), query).sets).toEqual(sets);
  expect(adjustmentSets(parseGraph(text), { ...query, given: [] }).sets).toEqual([[]]);
});

test("only a pointed shape makes an edge of DOT point both ways", () => {
  const drawn = (attributes) => json(`digraph { edge [${attributes}]; a -> b }`);
  for (const shape of ["dot", "box", "odiamond", "tee", "inv", "crow"]) {
    expect(() => drawn(`dir=both, arrowtail=${shape}`)).toThrow(`arrowtail=${shape} may or may not point both ways`);
    expect(drawn(`arrowtail=${shape}, arrowhead=${shape}`).directed).toEqual([["a", "b"]]);
  }
  for (const shape of ["vee", "onormal", "empty"])
    expect(drawn(`dir=both, arrowtail=${shape}`).bidirected).toHaveLength(1);
});
