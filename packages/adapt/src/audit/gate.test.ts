import { parseGraph } from "@fair/graph";
import { linear } from "@fair/quantile";
import { transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { applicants } from "../../testing/applicants.js";
import { mean } from "../../testing/populations.js";
import { adapt, audit } from "../index.js";

const rows = applicants(2000);
const roles = { protectedAttribute: "g", baseline: "m", id: "id", learner: linear() };
const fit = async (more, data = rows) =>
  (await adapt(data, { ...roles, graph: parseGraph("{g age} -> {x y}; x -> y"), outcome: "y", ...more })).model;
const model = await fit();
const gate = async (decide, options, data = rows) => {
  const scorer = (batch) => batch.map((row) => Number(decide(row)));
  return (await audit(data, { model, scorer, placebos: 0, max: { flipped: 0.05 }, ...options })).summary;
};
const onScores = async (data, options) =>
  (await audit(data, { protectedAttribute: "g", scores: "s", ...options })).summary;
const untested = (reason) => ({ passed: false, limits: [{ value: null, reason: expect.stringMatching(reason) }] });
const byX = ({ x }) => x >= 62;
const byAge = ({ age }) => age > 30;
const women = rows.filter(({ g }) => g === "f");
const trueFlips = mean(women.map(({ x }) => x < 62 && x + 10 >= 62));
const flips = ({ limits }) => limits.find(({ group }) => group === "f").value;

describe("twins", () => {
  test("have the outcome moved, which the scorer can read", async () => {
    const summary = await gate(byX, { model: await fit({ graph: parseGraph("g -> x"), outcome: "x" }), reasons: true });
    expect(Math.abs(flips(summary) - trueFlips)).toBeLessThan(0.04);
    expect(summary).toMatchObject({ passed: false, reasons: [{ steps: [{ change: 0 }, { variable: "x" }] }] });
  });

  test("whose outcome cannot move test only a scorer that does not read it", async () => {
    const holed = rows.map((row, i) => (i % 9 ? row : { ...row, y: null }));
    expect(await gate(({ y }) => y === 1, {}, holed)).toMatchObject(untested(/reads "y", the outcome/));
    expect((await gate(byAge, {}, holed)).passed).toBe(true);
    const sides = { protectedAttribute: "g", from: "f", to: "m", columns: ["x"], outcome: "y", method: "gaussian" };
    const moved = (await transport(rows, sides)).model;
    expect(await gate(({ y }) => y, { model: moved })).toMatchObject(untested(/reads "y"/));
  });

  test.each([0, 0.2])("are full ones, though the model's strength is %f", async (strength) => {
    const partial = { model: await fit({ strength }) };
    const summary = await gate(byX, partial);
    expect(flips(summary)).toBe(flips(await gate(byX)));
    expect(summary.warnings.map(({ message }) => message).join()).toContain(`strength ${strength}`);
    expect((await gate(({ g, age }) => g === "m" && age > 30, partial)).passed).toBe(false);
  });

  test("of another attribute, or for only some groups, test nothing of the rest", async () => {
    expect(await gate(({ site }) => site === "a", { protectedAttribute: "site" })).toMatchObject(
      untested(/differ in "g"/),
    );
    const sides = { protectedAttribute: "site", from: "b", to: "a", columns: ["x"], method: "gaussian" };
    const some = { model: (await transport(rows, sides)).model, max: { flipped: 0.5 } };
    expect(await gate(({ site }) => site !== "c", some)).toMatchObject(untested(/no twins to "c"/));
  });
});

describe("a column that twins keep", () => {
  const approved = new Set(rows.filter(({ g }) => g === "m").map(({ id }) => id));

  test.each([
    ["that the fit warned of", ({ title, age }) => title === "Mr" && age > 30, /"title", which is outside the graph/],
    ["that gives some away", ({ status, age }) => status !== "Mrs" && age > 30, /keep: "status"\./],
    ["among weak ones", (row) => ![0, 1, 2, 3].some((k) => row[`club${k}`]), /"club0", "club1", "club2", "club3"\./],
    ["such as the ID", ({ id }) => approved.has(id), /keep: "id"\./],
  ])("%s fails a scorer that reads it", async (_, decide, reason) => {
    expect(await gate(decide)).toMatchObject(untested(reason));
  });

  test("is found though the model never saw it", async () => {
    const bare = await fit(
      {},
      rows.map(({ title: _, ...row }) => row),
    );
    expect(await gate(({ title }) => title === "Mr", { model: bare })).toMatchObject(untested(/keep: "title"/));
  });

  test("does not fail a scorer that passes it over, or that reads a harmless one", async () => {
    for (const decide of [byAge, ({ luck, site }) => luck > 0.5 || site === "a"])
      expect(await gate(decide)).toMatchObject({
        passed: true,
        warnings: expect.not.arrayContaining([expect.objectContaining({ code: "blind-spot" })]),
      });
  });

  test("is also one that the fit failed to balance", async () => {
    const blind = { name: "blind", fit: () => ({ quantile: (_, u) => u.map((p) => 55 + 7 * Math.log(p / (1 - p))) }) };
    const idle = await fit({ graph: parseGraph("g -> x"), outcome: undefined, learner: blind, balance: true });
    expect(await gate(byX, { model: idle })).toMatchObject(untested(/"x", in which the fit found/));
  });
});

describe("there must be something to compare", () => {
  const parity = { max: { demographicParityDifference: 0.1 } };
  const scored = (score) => rows.map((row) => ({ ...row, s: score(row) }));

  test("two groups", async () => {
    expect(
      await gate(
        byX,
        {},
        rows.filter(({ g }) => g === "m"),
      ),
    ).toMatchObject(untested(/only one group/));
    const few = [...rows.filter(({ g }) => g === "m"), ...women.slice(0, 20)];
    expect(await gate(byX, { minGroup: 30 }, few)).toMatchObject(untested(/only one group/));
  });

  test("decisions that differ", async () => {
    const low = ({ g, luck }) => (g === "m" ? 0.3 : 0.1) + luck / 10;
    expect(await gate(low)).toMatchObject(untested(/same decision/));
    expect(await onScores(scored(low), { ...parity, threshold: 7 })).toMatchObject(untested(/same decision/));
    const nearly = scored((row) => (row.id < 5 ? 0.9 : low(row)));
    expect(await onScores(nearly, parity)).toMatchObject(untested(/default threshold/));
    expect((await onScores(nearly, { ...parity, threshold: 0.5 })).passed).toBe(true);
    expect(
      await onScores(
        scored(() => 0.4),
        { max: { totalVariation: 0.1 } },
      ),
    ).toMatchObject(untested(/same score/));
  });

  test("for most of each group", async () => {
    const apart = scored(({ g, id, luck }) => Number(luck > 0.5 && (g === "m" || id < 400))).map((row) => ({
      ...row,
      unit: row.id < 400 ? "mixed" : row.title,
    }));
    expect(await onScores(apart, { max: { demographicParityDifference: 0.2 }, within: "unit" })).toMatchObject(
      untested(/Only \d+ of the/),
    );
    const untwinned = scored(({ luck }) => luck).map((row) => ({
      ...row,
      t: row.g === "f" && row.id > 99 ? null : row.s,
    }));
    const onTwins = { twinScores: "t", missing: "drop", max: { flipped: 0.05 } };
    expect(await onScores(untwinned, onTwins)).toMatchObject(untested(/Only \d+ of the \d+ rows of "f"/));
    const unscored = scored(({ site, luck }) => (site === "c" ? null : luck));
    const bySite = { ...parity, protectedAttribute: "site", missing: "drop" };
    expect(await onScores(unscored, bySite)).toMatchObject(untested(/Only 0 of the \d+ rows of "c"/));
  });

  test("from a scorer that keeps its rows in order", async () => {
    const scorer = (batch) => batch.map(({ g }) => Number(g === "m")).sort();
    expect(await onScores(rows, { ...parity, scores: undefined, scorer })).toMatchObject(untested(/scored again/));
  });
});

test("scores that run against the outcome get no verdict until the direction is given", async () => {
  const risks = rows.map((row) => ({ ...row, s: 1 / (1 + Math.exp((row.x - 70) / 5)) }));
  const ratio = { min: { demographicParityRatio: 0.7 } };
  for (const outcome of ["y", "x"])
    expect(await onScores(risks, { ...ratio, outcome })).toMatchObject(untested(/which way is good/));
  const { limits } = await onScores(risks, { ...ratio, outcome: "y", favorable: "low" });
  expect(limits).toMatchObject([{ passed: false, value: expect.any(Number) }]);
  expect((await onScores(risks, { ...ratio, outcome: "y", favorable: "high" })).passed).toBe(true);
});

describe("decisions with several classes", () => {
  const coded = (code) => rows.map((row) => ({ ...row, s: code(row) }));
  const limit = (totalVariation) => ({ max: { totalVariation } });

  test("are not averaged", async () => {
    const apart = coded(({ g, id }) => (g === "m" ? 1 : 2 * (id % 2)));
    expect((await onScores(apart, limit(0.05))).limits).toMatchObject([{ value: 1, passed: false }]);
    expect(
      (
        await onScores(
          coded(({ id }) => 100 * (id % 3)),
          limit(0.1),
        )
      ).passed,
    ).toBe(true);
  });

  test("flip when the class does", async () => {
    const decide = ({ g, age }) => (age > 40 ? 3 : g === "m" ? 2 : 1);
    for (const favorable of [undefined, 3]) {
      const summary = await gate(decide, { favorable, draws: 2 });
      expect(flips(summary)).toBeCloseTo(mean(women.map(({ age }) => age <= 40)), 12);
      expect(summary.draws.groups[0].flipChance.value).toBeCloseTo(flips(summary), 12);
    }
  });

  test("do not pass a limit that they would fail as amounts", async () => {
    const deciles = coded(({ x }) => Math.min(10, Math.max(1, Math.round(x / 5 - 5))));
    expect(await onScores(deciles, limit(0.5))).toMatchObject(untested(/amounts or classes/));
    expect((await onScores(deciles, { ...limit(0.5), favorable: "high" })).limits[0].value).toBeGreaterThan(1.5);
  });
});
