import { forest, linear, neighbors } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { baseOf, column, mean, minimalLearner, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt } from "./index.js";

const share = (rows, name, value) => mean(rows.map((row) => row[name] === value));

describe.each([
  ["forest", undefined],
  ["linear", linear()],
  ["neighbors", neighbors()],
  ["a smooth plug-in", minimalLearner],
])("ties under %s", (_, learner) => {
  const moveV = async (draw) => {
    const { rows } = simulate(3000, (a, e) => ({ z: e[3], v: draw(a, e) }));
    const fit = await adapt(rows, { ...roles("group -> v; z -> v"), learner });
    return { moved: movedOf(fit.data, rows), base: baseOf(rows), fit };
  };

  test("a 0/1 mediator stays 0/1 and takes the baseline's share", async () => {
    const { moved, base } = await moveV((a, e) => Number(e[1] + 0.3 * e[3] + a > 0.8));
    expect(new Set(column(moved, "v"))).toEqual(new Set([0, 1]));
    expect(Math.abs(share(moved, "v", 1) - share(base, "v", 1))).toBeLessThan(0.04);
  });

  test("a count with 95% zeros stays a count", async () => {
    const { moved, base } = await moveV((a, e) => Math.max(0, Math.ceil(3 * (e[1] + 0.6 * a - 1.645))));
    expect(moved.every(({ v }) => Number.isInteger(v) && v >= 0)).toBe(true);
    expect(Math.abs(share(moved, "v", 0) - share(base, "v", 0))).toBeLessThan(0.02);
  });

  test("a spike inside a continuous column is kept", async () => {
    const { moved, base } = await moveV((a, e) => (Math.abs(e[1] + 0.5 * a) < 0.6 ? 40 : 40 + 8 * (e[1] + 0.5 * a)));
    expect(Math.abs(share(moved, "v", 40) - share(base, "v", 40))).toBeLessThan(0.05);
  });

  test("a positive column stays positive, and extreme people stay apart and are flagged", async () => {
    const { moved, fit } = await moveV((a, e) => Math.exp(e[1] + a));
    expect(Math.min(...column(moved, "v"))).toBeGreaterThan(0);
    const extremes = [1e-6, 1e-5, 1e3, 1e4, 1e8].map((v, id) => ({ id, group: "other", z: 0, v }));
    const { data, outside } = fit.model.transformDetailed(extremes);
    const twins = column(data, "v");
    expect(twins.every((twin, i) => twin > (twins[i - 1] ?? 0))).toBe(true);
    expect(column(outside, "row")).toEqual([0, 1, 2, 3, 4]);
  });
});

test("a whole column that is declared continuous still has its ties broken", async () => {
  const { rows } = simulate(4000, (_, e) => ({ v: Math.round(e[1]) }));
  const fit = await adapt(rows, { ...roles("group -> v"), outcome: "v", kinds: { v: "continuous" } });
  expect(Math.abs(fit.summary.gaps[0].after)).toBeLessThan(0.05);
  expect(fit.data.every(({ v }) => Number.isInteger(v))).toBe(true);
});

test("without an ID, identical rows do not all move together, and the summary says why", async () => {
  const { rows } = simulate(2000, (a, e) => ({ v: Number(e[1] + a > 0.5) }));
  const fit = await adapt(rows, { ...roles("group -> v"), id: undefined });
  const twins = fit.model.transform(Array.from({ length: 2000 }, () => ({ group: "other", v: 1 })));
  expect(share(twins, "v", 1)).toBeCloseTo(0.3085 / 0.6915, 1);
  expect(column(fit.summary.warnings, "code")).toContain("no-id");
});

describe("unordered categories", () => {
  const job = (e) => (e < -0.5 ? "nurse" : e < 0.5 ? "clerk" : "pilot");
  const pay = { clerk: 0, nurse: 1, pilot: 2 };
  const { rows } = simulate(6000, (a, e) => ({ job: job(e[1] + 0.5 * a), y: pay[job(e[1] + 0.5 * a)] + e[2] }));
  const options = { ...roles("group -> job -> y"), outcome: "y" };
  const distance = (some, others) =>
    Object.keys(pay).reduce(
      (sum, level) => sum + Math.abs(share(some, "job", level) - share(others, "job", level)) / 2,
      0,
    );

  test.each(["least-change", "ordered", "redraw"])("%s reaches the baseline's shares", async (categories) => {
    const fit = await adapt(rows, { ...options, categories });
    expect(distance(movedOf(fit.data, rows), baseOf(rows))).toBeLessThan(0.03);
  });

  test("the least change moves only as many as the shares differ by, with any learner", async () => {
    const fit = await adapt(rows, { ...options, learner: minimalLearner });
    const changed = mean(
      movedOf(
        fit.data.map((row, i) => row.job !== rows[i].job),
        rows,
      ),
    );
    expect(Math.abs(changed - distance(movedOf(rows, rows), baseOf(rows)))).toBeLessThan(0.02);
  });

  test("ordered levels move along the order of their mean outcome", async () => {
    const fit = await adapt(rows, { ...options, categories: "ordered" });
    expect(
      movedOf(
        fit.data.map((row, i) => pay[row.job] - pay[rows[i].job]),
        rows,
      ).every((step) => step <= 0),
    ).toBe(true);
  });

  test("an unordered outcome has a gap per level, or for the one named", async () => {
    const { summary } = await adapt(rows, { ...roles("group -> job"), outcome: "job" });
    expect(column(summary.gaps, "level")).toEqual(["clerk", "nurse", "pilot"]);
    expect(summary.gaps[2].before).toBeCloseTo(
      share(baseOf(rows), "job", "pilot") - share(movedOf(rows, rows), "job", "pilot"),
      12,
    );
    const named = await adapt(rows, { ...roles("group -> job"), outcome: "job", positive: "pilot" });
    expect(named.summary.gaps).toEqual([summary.gaps[2]]);
  });
});

describe("many unordered levels, which the forest draws one at a time", () => {
  const trade = (a, e) => 20 * Number(e[1] > 0) + (Math.floor(Math.abs(4 * e[2] + 5 * a * Math.abs(e[3]))) % 20);
  const { rows } = simulate(8000, (a, e) => ({ town: e[1], trade: `trade ${trade(a, e)}` }));
  const options = roles("group -> trade; town -> trade");
  const byTable = {
    ...forest(),
    reconcile: undefined,
    fit: async (data, context) => {
      const model = await forest().fit(data, context);
      return { ...model, probabilities: (x) => model.probabilities(x) };
    },
  };
  const distance = (some, others) =>
    [...new Set(column(rows, "trade"))].reduce(
      (sum, level) => sum + Math.abs(share(some, "trade", level) - share(others, "trade", level)) / 2,
      0,
    );

  test.each([{}, { categories: "redraw" }, { target: "barycenter" }])(
    "the same people leave as with a table of all levels, for like levels: %o",
    async (more) => {
      const fits = [forest(), byTable].map((trade) =>
        adapt(rows, { ...options, ...more, learners: { trade }, threads: 1 }),
      );
      const [drawn, tabled] = column(await Promise.all(fits), "data");
      const unlike = (isSame) => mean(rows.map((row, i) => !isSame(row.trade, drawn[i].trade, tabled[i].trade)));
      expect(unlike((_, first, second) => first === second)).toBeGreaterThan(0.05);
      if (!more.categories) expect(unlike((own, first, second) => (own === first) === (own === second))).toBe(0);
      expect(distance(movedOf(rows, rows), baseOf(rows))).toBeGreaterThan(0.2);
      // Two draws of 4,000 among 40 levels differ by about 0.05.
      expect(distance(movedOf(drawn, rows), baseOf(drawn))).toBeLessThan(0.06);
      expect(distance(drawn, tabled)).toBeLessThan(0.04);
    },
  );

  test("a person's twin does not depend on who else is in the call", async () => {
    const { model } = await adapt(rows, options);
    const together = model.transform(rows.slice(0, 300), { firstRow: 0 });
    expect(together.map((_, firstRow) => model.transform([rows[firstRow]], { firstRow })[0])).toEqual(together);
  });
});
