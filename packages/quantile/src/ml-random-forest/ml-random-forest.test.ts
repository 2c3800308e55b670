import { readdirSync, readFileSync } from "node:fs";
import { designMatrix, fitEncoding } from "@fair/quantile";
import { RandomForestRegression } from "ml-random-forest";
import { expect, test } from "vitest";
import { simulate } from "../conformance/simulation.js";
import { mlRandomForest } from "./index.js";
import { findLeaf, pruneTrees } from "./trees.js";

const { x, y } = simulate(80, 1);

test("unpruned trees send rows where the library does", () => {
  const design = designMatrix(x, fitEncoding(x));
  const rows = Array.from(y, (_, row) => Array.from(design.values.subarray(4 * row, 4 * row + 4)));
  const library = new RandomForestRegression({ nEstimators: 1, useSampleBagging: false, noOOB: true });
  library.train(rows, Array.from(y));
  const trees = pruneTrees(library.toJSON().baseModel, design, 1);
  const leaves = rows.map((_, row) => findLeaf(trees, 0, design, row));
  const means = leaves
    .map((leaf) => y.filter((_, row) => leaves[row] === leaf))
    .map((ys) => ys.reduce((a, b) => a + b) / ys.length);
  expect(library.predict(rows)).toEqual(means.map((mean) => expect.closeTo(mean, 10)));
});

test("no leaf has fewer rows than leafSize", async () => {
  const { state } = await mlRandomForest({ trees: 3, leafSize: 12 }).fit({ x, y }, { seed: 1 });
  const sizes = [...new Set(state.leaves)].map((leaf) => state.leaves.filter((other) => other === leaf).length);
  expect(sizes.length).toBeGreaterThan(6);
  expect(Math.min(...sizes)).toBeGreaterThanOrEqual(12);
});

test("without parents, quantiles are the weighted sample's", async () => {
  const none = { rowCount: 3, columns: [] };
  const model = await mlRandomForest().fit(
    { x: none, y: Float64Array.of(9, 1, 5), weights: Float64Array.of(6, 1, 3) },
    { seed: 1 },
  );
  expect([...model.quantile(none, Float64Array.of(0.09, 0.39, 0.41))]).toEqual([1, 5, 9]);
});

test("a damaged state is refused", async () => {
  const learner = mlRandomForest({ trees: 2 });
  const state = learner.save(await learner.fit({ x, y }, { seed: 1 }));
  const damage = {
    lower: state.lower.with(0, 0),
    columns: state.columns.with(0, 99),
    leaves: state.leaves.with(0, 0),
    weights: state.weights.with(0, 0),
    values: state.values.toReversed(),
    cuts: [],
    treeCount: 3,
    encoding: {},
  };
  for (const [key, value] of Object.entries(damage)) {
    expect(() => learner.load({ ...state, [key]: value }, "1"), key).toThrow(/damaged/);
  }
  expect(() => learner.load(null, "1")).toThrow(/damaged/);
});

test("bad options are refused", () => {
  expect(() => mlRandomForest({ nEstimators: 5 })).toThrow(/It has trees/);
  expect(() => mlRandomForest({ trees: 0.5 })).toThrow(/whole number/);
});

test("it imports public entry points only", () => {
  const folder = new URL(".", import.meta.url);
  const sources = readdirSync(folder).filter((name) => !name.endsWith(".test.ts"));
  const imports = sources.flatMap(
    (name) => readFileSync(new URL(name, folder), "utf8").match(/(?<=from ")(?!\.\/)[^"]+/g) ?? [],
  );
  expect(new Set(imports)).toEqual(new Set(["@fair/core", "@fair/quantile"]));
});
