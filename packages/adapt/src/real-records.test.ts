// Small seeded versions of the benchmark on real records: nothing moves for no reason, and no effect is left in.
import { createRandom } from "@fair/core";
import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { baseOf, column, mean, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt } from "./index.js";

const seeds = (count) => Array.from({ length: count }, (_, seed) => seed + 1);
const gapIn = (twins, rows, name = "y") => mean(column(baseOf(rows), name)) - mean(column(movedOf(twins, rows), name));

describe("records with heaps and categories", () => {
  const worker = (e) => {
    const school = Math.round(12 + 2 * e[1]);
    const hours = Math.abs(e[2]) < 0.7 ? 40 : Math.max(5, Math.round(40 + 9 * e[2]));
    const job = ["clerk", "cook", "nurse", "welder"][
      Number(school + 2 * e[3] > 12) + 2 * Number(hours + 9 * e[4] > 40)
    ];
    return { school, hours, job, pay: Math.round(Math.exp(0.1 * school + 0.02 * hours + 0.4 * e[5])) * 500 };
  };
  const options = roles(
    "group -> { school hours job pay }; school -> { hours job pay }; hours -> { job pay }; job -> pay",
  );
  /** As in the benchmark: distances in standard deviations, and the share of wrong categories. */
  const twinError = async (distort, seed) => {
    const { rows, twins } = simulate(3000, (a, e) => (a ? distort(worker(e)) : worker(e)), { seed });
    const { data } = await adapt(rows, options);
    const errors = data.map(({ school, hours, job }, i) => [
      Math.abs(school - twins[i].school) / 2,
      Math.abs(hours - twins[i].hours) / 9,
      job !== twins[i].job,
    ]);
    return mean(movedOf(errors, rows).flat());
  };

  test("a placebo changes hardly anyone", async () => {
    expect(mean(await Promise.all(seeds(4).map((seed) => twinError((row) => row, seed))))).toBeLessThan(0.03);
  });

  // It reaches 0.0404. A factor for each job cannot undo a shift in hours, so 7% of jobs change.
  test.fails("a planted shift of a heap is undone, and what depends on it is left alone", async () => {
    const longer = (row) => ({ ...row, hours: row.hours + 3 });
    expect(mean(await Promise.all(seeds(4).map((seed) => twinError(longer, seed))))).toBeLessThan(0.04);
  });
});

describe.each([
  ["continuous", (noise) => noise],
  ["binary", (noise) => Number(noise > 0)],
])("ten weak %s proxies", (_, record) => {
  const names = Array.from({ length: 10 }, (_, k) => `x${k}`);
  const people = (seed, minority) => {
    const random = createRandom(seed);
    return Array.from({ length: 800 + minority }, (_, id) => {
      const proxies = names.map(() => record(random.normal() - 0.15 * Number(id < minority)));
      const y = 10 * mean(proxies) + random.normal();
      return {
        id,
        group: id < minority ? "other" : "base",
        ...Object.fromEntries(names.map((name, k) => [name, proxies[k]])),
        y,
      };
    });
  };

  test("leave under a tenth of the gap, in training rows and in new ones", async () => {
    const gaps = [];
    for (const seed of seeds(12)) {
      const [rows, fresh] = [people(seed, 200), people(100 + seed, 2000)];
      const fit = await adapt(rows, { ...roles(`group -> { ${names.join(" ")} } -> y`), outcome: "y" });
      const twins = fit.model.transform(fresh, { adaptOutcome: true });
      gaps.push([gapIn(rows, rows), gapIn(fit.data, rows), gapIn(twins, fresh)]);
    }
    const [before, ...after] = [0, 1, 2].map((k) => mean(column(gaps, k)));
    for (const left of after) expect(Math.abs(left / before)).toBeLessThan(0.1);
  });
});

/** Each cell is a group, a department, its people and those of them who were admitted. */
const applicants = (...cells) =>
  cells
    .flatMap(([group, dept, count, admitted]) =>
      Array.from({ length: count }, (_, i) => ({ group, dept, y: Number(i < admitted) })),
    )
    .map((row, id) => ({ id, ...row }));
const overDraws = (fit, rows, measure) =>
  mean(seeds(40).map((drawSeed) => measure(fit.model.transform(rows, { drawSeed, adaptOutcome: true }))));

test("the gap between two groups of 60 closes, on average over draws", async () => {
  const rows = applicants(["base", "X", 60, 36], ["other", "X", 60, 25]);
  const fit = await adapt(rows, { ...roles("group -> y"), outcome: "y" });
  expect(Math.abs(overDraws(fit, rows, (twins) => gapIn(twins, rows)))).toBeLessThan(0.02);
});

test("a direct effect in a thinly filled cell is removed whole", async () => {
  const rows = applicants(
    ...[
      ["base", "X", 100, 80],
      ["other", "X", 800, 480],
      ["base", "Y", 800, 240],
      ["other", "Y", 100, 30],
    ],
    ...[
      ["base", "Z", 500, 50],
      ["other", "Z", 500, 50],
    ],
  );
  const fit = await adapt(rows, { ...roles("group -> dept -> y; group -> y"), outcome: "y", resolving: ["dept"] });
  const admitted = (dept) => (twins) =>
    mean(
      column(
        movedOf(twins, rows).filter((row) => row.dept === dept),
        "y",
      ),
    );
  expect(Math.abs(overDraws(fit, rows, admitted("X")) - 0.8)).toBeLessThan(0.015);
  expect(Math.abs(overDraws(fit, rows, admitted("Y")) - 0.3)).toBeLessThan(0.03);
});

describe("a table of counts", () => {
  const cells = [
    ["base", "X", 800, 640],
    ["base", "Y", 200, 60],
    ["other", "X", 200, 110],
    ["other", "Y", 800, 80],
  ];
  const table = cells.flatMap(([group, dept, count, admitted]) => [
    { group, dept, y: 1, n: admitted },
    { group, dept, y: 0, n: count - admitted },
  ]);
  const options = { ...roles("group -> dept -> y; group -> y"), id: undefined, outcome: "y" };

  test("gives the parts of the expanded table, and splits a row whose people get different twins", async () => {
    const fit = await adapt(table, { ...options, counts: "n", decompose: { replicates: 2 } });
    const [direct, indirect] = fit.summary.decomposition[0].parts.map(({ value }) => value);
    expect(Math.abs(direct - (0.2 * 0.25 + 0.8 * 0.2))).toBeLessThan(0.04);
    expect(Math.abs(indirect - 0.6 * 0.5)).toBeLessThan(0.04);
    expect(fit.data.length).toBeGreaterThan(table.length);
    const people = table.map((_, row) =>
      fit.data.filter((_, i) => fit.sources[i] === row).reduce((sum, { n }) => sum + n, 0),
    );
    expect(people).toEqual(column(table, "n"));
  });

  test("given as weights, gets a warning that names counts", async () => {
    const { warnings } = (await adapt(table, { ...options, weights: "n" })).summary;
    expect(warnings.find(({ code }) => code === "weights-like-counts").message).toMatch(/--counts/);
  });

  test("is refused with a fraction", async () => {
    await expect(adapt(table.with(3, { ...table[3], n: 2.5 }), { ...options, counts: "n" })).rejects.toThrow(
      /whole numbers.*2\.5/,
    );
  });
});

describe("the order and repetition of rows", () => {
  const { rows } = simulate(400, (a, e) => ({
    x: a + e[1],
    n: Math.round(a + e[2]),
    y: 3 * (a + e[1]) + 6 * a + e[3],
  }));
  const options = { ...roles("group -> { x n } -> y; group -> y"), outcome: "y" };

  test("with an ID, another order gives the same twins", async () => {
    const [forward, backward] = await Promise.all([rows, rows.toReversed()].map((data) => adapt(data, options)));
    expect(backward.data.toReversed()).toEqual(forward.data);
  });

  test("rows that occur twice are not taken for ties", async () => {
    const doubled = [...rows, ...rows.map((row) => ({ ...row, id: row.id + 400 }))];
    const { data, summary } = await adapt(doubled, options);
    const errors = movedOf(
      data.map((twin, i) => Math.abs(twin.y - (doubled[i].y - 9))),
      doubled,
    );
    expect(mean(errors)).toBeLessThan(0.4);
    expect(data.slice(400).map(({ y }) => y)).toEqual(data.slice(0, 400).map(({ y }) => expect.closeTo(y, 0)));
    expect(column(summary.warnings, "code")).toContain("repeated-rows");
  });

  const coarse = (e) => Math.max(-2, Math.min(2, Math.round(e)));
  const region = (e) => Math.floor(1e4 * Math.abs(e)) % 40;
  test.each([
    ["one column of a few odd values", 200, (a, e) => ({ x: 1.37 * 1.7 ** coarse(e[1]) + a })],
    ["columns that are far apart", 600, (a, e) => ({ x: coarse(e[1]) + 1e4 * a, y: coarse(e[2]) + 1e4 * a })],
    [
      "columns that determine each other",
      1500,
      (a, e) => ({ u: Math.sin(region(e[1])), v: Math.cos(region(e[1])), y: Number(e[2] + a > 0.5) }),
    ],
    ["a few kinds of people", 4000, (a, e) => ({ u: Math.sin(coarse(e[1]) + a), v: Math.cos(coarse(e[1]) + a) })],
  ])("people who tie are not taken for copies: %s", async (_, count, person) => {
    const { rows } = simulate(count, person);
    const { summary } = await adapt(rows, roles(`group -> { ${Object.keys(person(0, [0, 0, 0])).join(" ")} }`));
    expect(column(summary.warnings, "code")).not.toContain("repeated-rows");
  });
});

describe("groups whose values do not overlap", () => {
  const evenly = (e) => (1e4 * Math.abs(e)) % 10;
  test.each([
    ["whole numbers", 200, (e) => Math.floor(evenly(e[1]))],
    ["whole numbers", 32_000, (e) => Math.floor(evenly(e[1]))],
    ["a spike", 200, (e) => (e[2] > 0.8 ? 5 : evenly(e[1]))],
    ["a spike", 2000, (e) => (e[2] > 0.8 ? 5 : evenly(e[1]))],
    ["a spike", 32_000, (e) => (e[2] > 0.8 ? 5 : evenly(e[1]))],
  ])("%s in %i rows: every twin lies in the baseline's range", async (_, count, value) => {
    const { rows } = simulate(count, (a, e) => ({ x: value(e) + 1e4 * a }));
    const { data } = await adapt(rows, roles("group -> x"));
    expect(data.filter(({ x }) => x < 0 || x > 10)).toEqual([]);
    expect(Math.abs(gapIn(data, rows, "x"))).toBeLessThan(0.3);
  });
});

test("a linear learner on a skewed target in small groups does not overshoot on average", async () => {
  const earner = (a, e) => ({
    job: `j${Math.floor(1e4 * Math.abs(e[1])) % 12}`,
    x: e[2],
    y: Math.exp(0.3 * e[2] + 0.6 * e[3] - 0.3 * a),
  });
  const overshoot = async (seed) => {
    const { rows } = simulate(400, earner, { seed });
    const { data } = await adapt(rows, { ...roles("{ group job x } -> y"), learner: linear() });
    return -gapIn(data, rows) / mean(column(baseOf(rows), "y"));
  };
  // With ranks left as the learner gives them, twins end 10% above the baseline's mean.
  expect(Math.abs(mean(await Promise.all(seeds(20).map(overshoot))))).toBeLessThan(0.04);
});
