import { existsSync, readFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { forest, linear, neighbors } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { adapt } from "../adapt.js";
import { fitQuality } from "./fit-quality.js";
import { tune } from "./tune.js";

const random = createRandom(1);
const rows = Array.from({ length: 500 }, (_, row) => {
  const group = row % 2;
  const straight = 5 * group + random.normal();
  const curved = 3 * Math.abs(straight - 5 * group) + 0.2 * random.normal();
  return { group, straight, curved, team: ["x", "y", "z"][random.below(3)], age: random.normal(), weight: 1 + group };
});
const graph = parseGraph("group -> straight -> curved; group -> team; age -> team");
const options = { graph, protectedAttribute: "group", baseline: 0, folds: 3, threads: 1 };

test("fit quality matches the closed form for each adapted variable", async () => {
  const quality = await fitQuality(rows, { ...options, learner: linear() });
  const of = Object.fromEntries(quality.map((entry) => [entry.variable, entry]));
  expect(Object.keys(of).sort()).toEqual(["curved", "straight", "team"]);
  // For standard normal noise, the least loss at a level is the density at its quantile.
  expect(of.straight.loss).toBeCloseTo((2 * 0.3178 + 0.3989) / 3, 1);
  expect(of.straight.coverage).toBeCloseTo(0.9, 1);
  expect(of.straight.rankDistance).toBeLessThan(0.05);
  expect(of.team).toEqual({ variable: "team", learner: "forest", loss: expect.closeTo(Math.log(3), 1) });
});

test("tune picks per variable, and its learners go straight to adapt", async () => {
  const candidates = [linear(), { learner: neighbors, grid: { count: [80, 8] } }];
  const { learners, variables, warnings } = await tune(rows, { ...options, candidates });
  const scores = Object.fromEntries(variables.map(({ variable, scores }) => [variable, scores]));
  expect(scores.curved[0]).toMatchObject({ learner: "neighbors", options: { count: 8 } });
  expect(scores.curved.at(-1).learner).toBe("linear");
  expect(warnings).toMatchObject([{ code: "skipped-candidate", column: "team" }]);
  expect(JSON.parse(JSON.stringify(variables))).toEqual(variables);

  const { folds: _, ...adaptOptions } = options;
  const { summary } = await adapt(rows, { ...adaptOptions, learners });
  const used = Object.fromEntries(summary.variables.map(({ name, learner }) => [name, learner]));
  expect(used).toMatchObject({ curved: "neighbors", team: "forest" });
  const losses = (await fitQuality(rows, { ...options, learners })).map((entry) => entry.loss);
  expect(losses).toEqual(variables.map((entry) => entry.scores[0].loss));
});

test("a variable in learners keeps its own, and a candidate without weights is skipped", async () => {
  const plain = { name: "plain", fit: linear().fit };
  const learners = { curved: linear() };
  const tuning = await tune(rows, {
    ...options,
    weights: "weight",
    resolving: ["team"],
    learners,
    candidates: [plain, forest({ trees: 8 })],
  });
  expect(tuning.learners.curved).toBe(learners.curved);
  expect(tuning.learners.straight.name).toBe("forest");
  expect(tuning.warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/"plain".*"straight".*weights/),
  ]);
});

test("bad options are refused", async () => {
  await expect(fitQuality(rows, { ...options, folds: 1 })).rejects.toThrow(/"folds" of fitQuality/);
  await expect(tune(rows, { ...options, candidate: [] })).rejects.toThrow(/Did you mean "candidates"/);
  await expect(tune(rows, { ...options, candidates: [] })).rejects.toThrow(/one or more/);
});

const university = new URL("../../../../../shared/data/uni_admission.csv", import.meta.url);
describe.skipIf(!existsSync(university))("the first 500 university rows", () => {
  test("3-fold losses are within 5% of R fairadapt's, or lower", async () => {
    const [header, ...lines] = readFileSync(university, "utf8")
      .replaceAll('"', "")
      .split("\n", 501)
      .map((line) => line.trim().split(","));
    const data = Object.fromEntries(header.map((name, column) => [name, lines.map((line) => line[column])]));
    const causes = parseGraph("gender -> edu -> test -> score; gender -> test; edu -> score");
    const quality = await fitQuality(data, { ...options, graph: causes, protectedAttribute: "gender" });
    const r = { edu: 0.341, test: 0.28, score: 0.346 };
    expect(quality.map(({ variable }) => variable)).toEqual(Object.keys(r));
    for (const { variable, loss } of quality) expect(loss).toBeLessThan(1.05 * r[variable]);
  });
});
