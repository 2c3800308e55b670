import { existsSync, readFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { normalTails } from "@fair/quantile/internal";
import { describe, expect, test } from "vitest";
import { knownGraphs, sampleGraph } from "../../testing/known-graphs.js";
import { checkGraph } from "./check-graph.js";
import { correctByHolm } from "./holm.js";

const pairs = (tests) => tests.map(({ between }) => between.toSorted().join(" "));

/** x and y share the cause u. `link` adds what the graph leaves out. */
function fork(count, link, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const [u, own, noise] = [random.normal(), random.normal(), random.normal()];
    return { u, x: u + own, y: u + noise, ...link({ u, own, noise, random }) };
  });
}
const graph = parseGraph("u -> {x y}");

describe("a correct graph", () => {
  // A rate of 5% gives more than 7 alarms in 50 samples three times in a thousand.
  test.each(Object.keys(knownGraphs))("seldom raises an alarm: %s", async (name) => {
    let alarms = 0;
    for (let seed = 1; seed <= 50; seed++) {
      const { rows, options } = sampleGraph(name, 200, seed);
      const { missingEdges, untested } = await checkGraph(rows, options);
      expect(untested).toEqual([]);
      alarms += Math.sign(missingEdges.length);
    }
    expect(alarms).toBeLessThanOrEqual(7);
  });

  test("needs its weights when the sample is biased", async () => {
    const { rows, options } = sampleGraph("weighted", 2000, 1);
    expect((await checkGraph(rows, options)).missingEdges).toEqual([]);
    expect(pairs((await checkGraph(rows, { graph: options.graph })).missingEdges)).toEqual(["x y"]);
  });
});

test("two categories that only share their causes have no effect left", async () => {
  const level = (z) => "abcd"[Math.max(0, Math.min(3, Math.floor(z + 2)))];
  const rows = fork(3000, ({ u, own, noise }) => ({ x: level(u + own), y: level(u + noise) }));
  expect((await checkGraph(rows, { graph })).tests[0].effect).toBeLessThan(0.09);
});

describe("a missing edge", () => {
  test("has the partial correlation as its effect", async () => {
    const rows = fork(4000, ({ u, own, noise }) => ({ y: u + 0.6 * own + 0.8 * noise }));
    const [edge] = (await checkGraph(rows, { graph })).missingEdges;
    expect(edge).toMatchObject({ between: ["x", "y"], given: ["u"], rows: 4000 });
    expect(Math.abs(edge.effect - 0.6)).toBeLessThan(0.03);
  });

  const codeOf = (own) => `c${Math.floor(60 * Math.abs(Math.sin(own)))}`;
  test.each([
    ["U-shaped", ({ u, own, noise }) => ({ y: u + 0.5 * own * own + noise })],
    ["on the spread alone", ({ u, own, noise }) => ({ y: u + Math.exp(0.4 * own) * noise })],
    ["into a category", ({ own, noise }) => ({ y: own + noise > 1 ? "b" : noise > 0 ? "a" : "c" })],
    ["between columns of many codes", ({ own, noise }) => ({ x: codeOf(own), y: codeOf(own + 0.3 * noise) })],
  ])("is found when it is %s", async (_, link) => {
    expect(pairs((await checkGraph(fork(1000, link), { graph })).missingEdges)).toEqual(["x y"]);
  });

  test("comes before a weaker one", async () => {
    const rows = fork(2000, ({ u, own, noise, random }) => ({
      y: u + 0.2 * own + noise,
      z: u + noise + random.normal(),
    }));
    const { missingEdges, tests } = await checkGraph(rows, { graph: parseGraph("u -> {x y z}") });
    expect(pairs(missingEdges)).toEqual(["y z", "x y"]);
    expect(tests).toHaveLength(3);
  });

  test("does not depend on units or on the order of rows", async () => {
    const rows = fork(500, ({ u, own, noise }) => ({ y: u + 0.2 * own + noise }));
    const other = rows.toReversed().map(({ u, x, y }) => ({ u: 1e9 + u, x: String(1e-9 * x), y }));
    const [[first], [second]] = await Promise.all(
      [rows, other].map(async (data) => (await checkGraph(data, { graph })).tests),
    );
    expect(second.effect).toBeCloseTo(first.effect, 4);
  });
});

describe("what cannot be tested", () => {
  const rows = fork(200, () => ({}));

  test.each([
    ["too few rows", rows.slice(0, 10), graph, "untested-independence"],
    ["a constant", rows.map((row) => ({ ...row, x: 1 })), graph, "untested-independence"],
    ["a copy of a given variable", rows.map((row) => ({ ...row, x: 2 * row.u })), graph, "untested-independence"],
    ["a complete graph", rows, parseGraph("u -> {x y}; x <-> y"), "nothing-to-test"],
  ])("is said, and not passed: %s", async (_, data, given, code) => {
    expect(await checkGraph(data, { graph: given })).toMatchObject({ tests: [], warnings: [{ code }] });
  });

  test("a missing cell is an error, or costs every test its row, or only those that hold it equal", async () => {
    const holed = rows.map((row, i) => ({ ...row, z: i < 50 ? null : Math.sin(i) }));
    const options = { graph: parseGraph("z -> {u y}; u -> x") };
    const rowsUsed = async (missing) => (await checkGraph(holed, { ...options, missing })).tests.map((one) => one.rows);
    await expect(rowsUsed("error")).rejects.toMatchObject({ code: "missing-values" });
    expect(await rowsUsed("drop")).toEqual([150, 150, 150]);
    expect((await rowsUsed(undefined)).sort()).toEqual([150, 150, 200]);
  });

  test.each([
    [rows, { graph: parseGraph("u -> {x yy}") }, "unknown-column"],
    [rows, { graph: "u -> x" }, "invalid-option"],
    [rows, { graph, alpha: 5 }, "invalid-option"],
    [[], { graph }, "no-rows"],
  ])("bad input is refused (%#)", async (data, options, code) => {
    await expect(checkGraph(data, options)).rejects.toMatchObject({ code });
  });
});

test("Holm's correction agrees with R's p.adjust", () => {
  const corrected = correctByHolm([0.04, 0.01, 0.03, 0.6, 0.011].map((pValue) => ({ pValue })));
  expect(corrected.map(({ pValue }) => +pValue.toFixed(9))).toEqual([0.09, 0.05, 0.09, 0.6, 0.05]);
});

test.each([
  [0.5, 0.617075077452],
  [1.959964, 0.049999998193],
  [2, 0.0455002638964],
  [8, 1.24419211485e-15],
])("the normal tails at %d agree with R's pnorm", (z, expected) => {
  expect(normalTails(z) / expected).toBeCloseTo(1, 8);
});

const shared = (file) => new URL(`../../../../../shared/data/${file}`, import.meta.url);

describe.skipIf(!existsSync(shared("compas.csv")))("public data", () => {
  async function missingIn(name, edit = (text) => text) {
    const [csv, dag] = ["csv", "dag"].map((extension) => readFileSync(shared(`${name}.${extension}`), "utf8"));
    const [header, ...lines] = csv.split("\n").flatMap((line) => (line ? [line.split(",")] : []));
    const columns = Object.fromEntries(header.map((column, k) => [column, lines.map((cells) => cells[k])]));
    return pairs((await checkGraph(columns, { graph: parseGraph(edit(dag)) })).missingEdges);
  }

  test("the university graph omits gender's direct effect on the score", async () => {
    expect(await missingIn("uni_admission")).toEqual(["gender score"]);
  });

  test("COMPAS needs its bidirected edge between race and age", async () => {
    expect(await missingIn("compas", (text) => text.replace(/race <->.*/, ""))).toContain("age race");
  });
});

test("with an ID, a person's repeated rows are tested once", async () => {
  const once = Array.from({ length: 200 }, (_, id) => ({ id, a: Math.sin(id * id), b: Math.sin(id ** 3) }));
  const options = { graph: parseGraph("a; b"), id: "id" };
  const panel = Array.from({ length: 10 }, () => once).flat();
  expect(await checkGraph(panel, options)).toEqual(await checkGraph(once, options));
});
