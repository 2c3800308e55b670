import { describe, expect, test } from "vitest";
import { onWorkers } from "../../../../tools/testing/on-workers.js";
import {
  chain,
  chainRoles,
  column,
  mean,
  minimalLearner,
  movedOf,
  roles,
  simulate,
} from "../../testing/populations.js";
import { adapt, bootstrap, formatBootstrapSummary } from "../index.js";

const { rows } = simulate(400, (a, e) => ({ n: Math.round(a + e[1]), x: a + e[2] }));
const test50 = rows.slice(0, 50).map((row) => ({ ...row, id: `t${row.id}`, x: row.x + 0.001 }));
const options = { ...roles("group -> n; group -> x"), outcome: "x", test: test50, replicates: 3 };

describe("modes", () => {
  test("quantile fits once and varies only the draws", async () => {
    let fits = 0;
    const counting = { name: "counting", fit: (data) => ++fits && minimalLearner.fit(data) };
    await adapt(rows, { ...roles("group -> n; group -> x"), learner: counting });
    const once = fits;
    const { replicates } = await bootstrap(rows, { ...options, mode: "quantile", learner: counting });
    expect(fits).toBe(2 * once);
    expect(Array.from(replicates[1].rows)).toEqual([...rows.keys()]);
    expect(column(replicates[0].data, "x")).toEqual(column(replicates[1].data, "x"));
    expect(column(replicates[0].data, "n")).not.toEqual(column(replicates[1].data, "n"));
  });

  test.each([
    ["sample", 1],
    ["both", 3],
  ])("%s resamples within groups, with %i seed(s) of draws", async (mode, seeds) => {
    const { replicates } = await bootstrap(rows, { ...options, mode, keepModels: true, test: undefined });
    expect(new Set(replicates.map(({ model }) => model.summary.drawSeed)).size).toBe(seeds);
    for (const replicate of replicates) {
      const drawn = Array.from(replicate.rows, (row) => rows[row]);
      expect(movedOf(drawn, drawn)).toHaveLength(movedOf(rows, rows).length);
      expect(new Set(replicate.rows).size / rows.length).toBeCloseTo(1 - 1 / Math.E, 1);
      expect(column(replicate.data, "id")).toEqual(column(drawn, "id"));
    }
  });
});

test("all copies of a row stay on one side of the out-of-sample split", async () => {
  const watchful = {
    name: "watchful",
    fit(data) {
      const seen = new Set(data.y);
      const model = minimalLearner.fit(data);
      return { ...model, cdf: (_, y) => y.map((value) => (seen.has(value) ? Number.NaN : 0.5)) };
    },
  };
  const result = await bootstrap(rows, {
    ...options,
    graph: roles("group -> n -> x").graph,
    test: undefined,
    learners: { x: watchful },
  });
  expect(result.replicates).toHaveLength(3);
});

test("a replicate depends only on the seed and its index, on any number of threads", async () => {
  const many = await onWorkers(() => bootstrap(rows, { ...options, replicates: 80, threads: 2, keepModels: true }));
  const [alone] = (await bootstrap(rows, { ...options, replicates: 1, firstReplicate: 41, threads: 1 })).replicates;
  const { model: _, ...same } = many.replicates[41];
  expect({ ...alone }).toEqual(same);
  expect(many.transform(test50)[41]).toEqual(alone.test);
});

test("replicates can be taken one at a time, and are then not kept", async () => {
  const taken = [];
  const result = await bootstrap(rows, { ...options, onReplicate: async ({ index }) => taken.push(index) });
  expect([taken, result.replicates]).toEqual([[0, 1, 2], []]);
  expect(result.summary).toEqual((await bootstrap(rows, options)).summary);
  expect(() => result.transform(test50)).toThrow(/keepModels/);
});

test("the interval of a gap has the width that its level implies", async () => {
  const people = simulate(600, chain).rows;
  const variance = (group) => {
    const y = column(
      people.filter((row) => row.group === group),
      "y",
    );
    return (mean(y.map((v) => v * v)) - mean(y) ** 2) / y.length;
  };
  const error = Math.sqrt(variance("base") + variance("other"));
  const learner = {
    ...minimalLearner,
    supports: { outOfSample: true },
    fit: (data) => ({ ...minimalLearner.fit(data), cdf: (_, y) => y.map(() => 0.5) }),
  };
  const { summary } = await bootstrap(people, { ...chainRoles, learner, replicates: 600, level: 0.9 });
  const { interval, sd } = summary.gaps[0].before;
  expect(Math.abs(sd / error - 1)).toBeLessThan(0.1);
  expect(Math.abs((interval[1] - interval[0]) / (2 * 1.645 * error) - 1)).toBeLessThan(0.1);
  expect(formatBootstrapSummary(summary)).toContain("90% intervals");
});

test("the figure beside each interval is that of all rows, and not the replicates' mean", async () => {
  const { summary } = await bootstrap(rows, options);
  const [{ before, after }] = summary.gaps;
  const meanOf = (group) => mean(rows.filter((row) => row.group === group).map(({ x }) => x));
  expect(before.value).toBeCloseTo(meanOf("base") - meanOf("other"), 12);
  const { replicates: _, test: __, ...once } = options;
  expect(after.value).toBe((await adapt(rows, once)).summary.gaps[0].after);
  expect(formatBootstrapSummary(summary)).toContain(`${before.value.toFixed(3)} [`);
  expect(before.mean).not.toBeCloseTo(before.value, 2);
});

test("by default there are as many replicates as the level needs", async () => {
  const quick = { ...roles("group -> x"), outcome: "x", learner: minimalLearner, level: 0.99 };
  expect((await bootstrap(rows, quick)).summary).toMatchObject({ replicates: 200, warnings: [] });
});

test("replicates keep an effect that is too weak for the fit to believe, so that they center on the truth", async () => {
  const cells = [
    ["base", "X", 50, 0.8],
    ["base", "Y", 400, 0.3],
    ["other", "X", 400, 0.6],
    ["other", "Y", 50, 0.3],
  ];
  const applicants = cells.flatMap(([group, dept, count, rate]) =>
    Array.from({ length: count }, (_, i) => ({ id: `${group}${dept}${i}`, group, dept, y: Number(i < rate * count) })),
  );
  const given = { ...roles("group -> dept -> y; group -> y"), outcome: "y", resolving: ["dept"], replicates: 150 };
  const { replicates } = await bootstrap(applicants, { ...given, threads: 1 });
  // All that is left is the choice of department: 7/9 more of the others apply where rates are 0.5 higher.
  expect(Math.abs(mean(replicates.map(({ gaps }) => gaps[0].after)) + (7 / 9) * 0.5)).toBeLessThan(0.015);
});
