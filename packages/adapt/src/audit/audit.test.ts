import { toRows } from "@fair/core";
import { explainScore, transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { chain, mean, minimalLearner, roles, simulate } from "../../testing/populations.js";
import { adapt, audit, findTwins } from "../index.js";

// x and y move, and z does not.
const draw = (a, e) => ({ ...chain(a, e), z: e[3], passed: Number(e[4] > 0.8 * a) });
const { rows } = simulate(600, draw);
const graph = "group -> x -> y; group -> { y passed }; z -> y";
const { model } = await adapt(rows, { ...roles(graph), learners: { x: minimalLearner, y: minimalLearner } });
const twins = model.transform(rows);
const learners = [minimalLearner];
const run = (score, options, data = rows) =>
  audit(data, { model, learners, threshold: 0.5, placebos: 0, scorer: async (batch) => batch.map(score), ...options });
const score = ({ group, x, y, z }) => Math.tanh(x * y) + z + (group === "base" ? 0.3 : 0);
const others = rows.flatMap(({ group }, row) => (group === "other" ? row : []));
const codes = ({ summary }) => summary.warnings.map(({ code }) => code);
const refusal = (code, message) => ({ code, message: expect.stringMatching(message) });

test("flips are those of scoring the served twins by hand", async () => {
  const { summary } = await run(score, { max: { flipped: 0.01 } });
  const flipped = mean(others.map((row) => score(rows[row]) >= 0.5 !== score(twins[row]) >= 0.5));
  expect(summary.counterfactualMetrics.groups.map((group) => group.flipped.value)).toEqual([0, flipped]);
  expect(summary).toMatchObject({ passed: false, groupMetrics: { baseline: "base" } });
  expect(summary.limits.map(({ passed }) => passed)).toEqual([true, false]);
});

test("a scorer that uses only unmoved columns shows no flips, no floor and no reasons", async () => {
  const { summary } = await run(({ z }) => z, { placebos: 1, draws: 3, reasons: true });
  expect(summary.counterfactualMetrics.overall.meanAbsoluteChange.value).toBe(0);
  expect(summary.placebo.overall.meanAbsoluteChange).toEqual({ value: 0, most: 0 });
  expect([summary.draws.overall.flipChance.value, summary.reasons]).toEqual([0, []]);
});

test("the reasons are the steps of explainScore, and add up", async () => {
  const { people, summary } = await run(score, { reasons: true });
  const expected = await explainScore(rows, twins, { protectedAttribute: "group", graph: roles(graph).graph, score });
  const listed = toRows(people);
  for (const { row, before, after, steps } of expected.people) {
    const shares = Object.fromEntries(steps.map(({ variable, change }) => [`share_${variable}`, change]));
    expect(listed[row]).toMatchObject({ row, id: row, group: "other", score: before, twin_score: after, ...shares });
  }
  expect(summary.reasons).toMatchObject([{ group: "other", total: expect.closeTo(expected.groups[0].total, 12) }]);
});

test("the chance of a flip is that of the closed form", async () => {
  // Half of the baseline passes, and 21% of the others. One who failed has a twin who passes with chance 0.29 / 0.79.
  const share = (group) => mean(rows.filter((row) => row.group === group).map(({ passed }) => passed));
  const chance = (share("base") - share("other")) / (1 - share("other"));
  const { people, summary } = await run(({ passed }) => passed, { draws: 40 });
  const chances = (passed) =>
    toRows(people)
      .filter((p) => p.group === "other" && p.score === passed)
      .map((p) => p.flip_chance);
  expect(mean(chances(0))).toBeCloseTo(chance, 1);
  expect(Math.max(...chances(1))).toBe(0);
  const { hangsOnDraw, changedByRedraw, alwaysFlipped } = summary.draws.groups[1];
  expect([hangsOnDraw.value, alwaysFlipped.value]).toEqual([expect.closeTo(1 - share("other"), 10), 0]);
  expect(changedByRedraw.value).toBeCloseTo((1 - share("other")) * 2 * chance * (1 - chance), 1);
});

describe("the placebo floor", () => {
  const onlyX = (shift, count, seed) => simulate(count, (a, e) => ({ x: shift * a + e[1] }), { seed }).rows;
  const fit = async (data) => (await adapt(data, { ...roles("group -> x"), learner: minimalLearner })).model;
  const measure = async (training, data, placebos = 60, seed = 1) => {
    const result = await run(
      ({ x, group }) => x + 5 * Number(group === "base"),
      { model: await fit(training), placebos, seed },
      data,
    );
    return { ...result, floor: result.summary.placebo?.groups[1].meanChange };
  };
  // The size of the difference between the means of two groups of 100.
  const expected = Math.sqrt(2 / Math.PI) * Math.sqrt(2 / 100);

  test("is the noise of the fit, without the scorer's own use of the group", async () => {
    const data = onlyX(0, 200, 2);
    const floors = await Promise.all([1, 2, 3].map(async (seed) => (await measure(data, data, 100, seed)).floor.value));
    expect(mean(floors) / expected).toBeCloseTo(1, 0.4);
  });

  test("is that of the model's training size when more rows are audited", async () => {
    expect((await measure(onlyX(0, 200, 2), onlyX(0, 1800, 3))).floor.value / expected).toBeCloseTo(1, 0.4);
  });

  test("does not depend on the order of rows", async () => {
    const data = onlyX(1, 200, 2);
    const [forward, backward] = [await measure(data, data, 2), await measure(data, data.toReversed(), 2)];
    expect(backward.floor.value).toBeCloseTo(forward.floor.value, 10);
  });

  test("says when fewer rows make it too high, or there is none", async () => {
    const data = onlyX(1, 400, 2);
    expect(codes(await measure(data, data.slice(0, 100), 1))).toContain("placebo-too-high");
    const alone = data.filter(({ group }) => group === "other");
    expect(codes(await measure(data, alone, 1))).toContain("no-placebo");
  });

  test.each(["sequential", "gaussian", "exact"])("serves a %s transport too", async (method) => {
    const data = onlyX(1, 300, 2);
    const sides = { protectedAttribute: "group", from: "other", to: "base", columns: ["x"], method };
    const { summary } = await run(
      ({ x }) => x,
      { model: (await transport(data, sides)).model.save(), placebos: 2 },
      data,
    );
    expect(summary.placebo.groups[1].meanChange.most).toBeLessThan(0.4);
    expect(summary.counterfactualMetrics.groups[1].meanChange.value).toBeLessThan(-0.7);
  });
});

describe("the scorer", () => {
  test("is called twice, with every group, however many draws and steps there are", async () => {
    const batches = [];
    const scorer = (batch) => batches.push(batch) && batch.map(score);
    await run(score, { scorer, draws: 10, reasons: true });
    expect(batches.map((batch) => new Set(batch.map(({ group }) => group)).size)).toEqual([2, 2]);
  });

  test("gets a long table in parts, and in the data's shape", async () => {
    const x = Array.from({ length: 100_500 }, (_, row) => row);
    const sizes = [];
    const scorer = (batch) => sizes.push(batch.x.length) && batch.x;
    const result = await audit({ x, g: x.map((row) => row % 2) }, { protectedAttribute: "g", scorer });
    expect([sizes, codes(result)]).toEqual([[100_064, 564], []]);
    expect(result.summary.groupMetrics.groups.map(({ meanScore }) => meanScore.value)).toEqual([50_249, 50_250]);
  });

  test("may give decisions in words", async () => {
    const words = await run((row) => (score(row) < 0.5 ? "low" : "high"), { favorable: "low", threshold: undefined });
    const numbers = await run(score, { favorable: "low" });
    const gained = ({ summary }) => summary.counterfactualMetrics.overall.flippedToPositive.value;
    expect(gained(words)).toBe(gained(numbers));
  });

  test("is noticed when it reorders its rows", async () => {
    expect(codes(await run(score, { scorer: (batch) => batch.map(score).sort() }))).toContain("unsteady-scorer");
  });

  test.each([
    [() => undefined, {}, /gave 0 scores for \d+ rows/],
    [(batch) => ["score", ...batch.map(score)], {}, /The first is "score"/],
    [
      (batch) => batch.map((_, i) => (i === 3 ? Number.NaN : 1)),
      { missing: "drop" },
      /"NaN" for the person at row index 3/,
    ],
    [
      (batch) => batch.map((_, i) => (i === 600 ? "x" : 1)),
      {},
      new RegExp(`a twin of the person at row index ${others[0]}`),
    ],
    [(batch) => batch.map(() => [0.4, 0.6]), {}, /"0.4,0.6"/],
    [(batch) => batch.map(() => "oops"), { favorable: "low" }, /"oops".*not a finite number/],
  ])("%s is refused", async (scorer, options, message) => {
    await expect(run(score, { scorer, ...options })).rejects.toMatchObject(refusal("invalid-scores", message));
  });
});

test("a row without a twin is left out, and the others keep their numbers", async () => {
  const holed = rows.map((row, i) => (i === 1 ? { ...row, x: null } : row));
  const result = await run(score, { missing: "drop", reasons: true }, holed);
  expect(toRows(result.people)[1]).toMatchObject({ row: 2, score: score(rows[2]), twin_score: score(twins[2]) });
  expect(codes(result)).toContain("dropped-rows");
});

test.each([
  [{ scores: "x" }, "invalid-option", /either/],
  [{ model: undefined }, "missing-option", /protectedAttribute/],
  [{ max: { hangsOnDraw: 0.1 } }, "missing-option", /"draws"/],
  [{ within: "group" }, "invalid-option", /nothing to compare/],
  [{ outcome: "pased" }, "unknown-column", /"passed"/],
])("%j is refused before any scoring", async (options, code, message) => {
  await expect(run(() => expect.unreachable(), options)).rejects.toMatchObject(refusal(code, message));
});

test("findTwins shows the served twin, whatever is wrong with other rows", async () => {
  const [row, bad] = others;
  const data = rows.map((person, i) => (i === bad ? { ...person, x: "oops" } : person));
  expect(await findTwins(data, { model, ids: [row], columns: ["y"] })).toMatchObject([
    { row, group: "other", variables: [{ observed: rows[row].y, twin: twins[row].y }] },
  ]);
  await expect(findTwins(data, { model, rows: [bad] })).rejects.toThrow(/"oops"/);
});
