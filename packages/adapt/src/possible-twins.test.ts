// A twin must be someone who could exist, whichever learner or method made it.
import { forest, linear, neighbors } from "@fair/quantile";
import { transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { baseOf, column, mean, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt, loadModel } from "./index.js";

const cents = (value) => Math.round(100 * value) / 100;
const logistic = (value) => 1 / (1 + Math.exp(-value));
const { rows: loans } = simulate(1200, (a, e) => {
  const bill = cents(Math.exp(6 + 0.3 * a + 0.5 * e[2]));
  return {
    income: 100 * Math.round(Math.exp(6 - 0.4 * a + 0.4 * e[1])),
    bill,
    paid: e[3] > 0.6 + 0.7 * a ? bill : cents(bill * logistic(e[4] - a)),
    part: Math.round(1e4 * logistic(2 - 2 * a + 1.5 * e[5])) / 1e4,
    band: bill < 300 ? "low" : bill < 600 ? "middle" : "high",
  };
});
const graph = "group -> { income bill paid part band }; bill -> { paid band }";
const byLearner = (learner) => async () => (await adapt(loans, { ...roles(graph), learner })).data;
const byMethod = (method) => async () => {
  const columns = ["income", "bill", "paid", "part", ...(method === "gaussian" ? [] : ["band"])];
  return (await transport(loans, { protectedAttribute: "group", from: "other", to: "base", id: "id", method, columns }))
    .data;
};

describe.each([
  ["forest", byLearner(forest())],
  ["linear", byLearner(linear())],
  ["neighbors", byLearner(neighbors())],
  ["gaussian", byMethod("gaussian")],
  ["exact", byMethod("exact")],
  ["sinkhorn", byMethod("sinkhorn")],
])("%s", (name, move) => {
  test("keeps grids, bounds, a spike at another column, and a column that a parent determines", async () => {
    const twins = movedOf(await move(), loans);
    expect(twins.filter(({ income, bill }) => income % 100 !== 0 || bill !== cents(bill))).toEqual([]);
    expect(twins.filter(({ part }) => part < 0 || part > 1 || part !== Math.round(1e4 * part) / 1e4)).toEqual([]);
    expect(twins.filter(({ paid, bill }) => paid > bill)).toEqual([]);
    const paidInFull = (rows) => mean(rows.map(({ paid, bill }) => paid === bill));
    expect(Math.abs(paidInFull(twins) - paidInFull(baseOf(loans)))).toBeLessThan(0.06);
    if (name === "gaussian") return;
    const misplaced = twins.filter(({ bill, band }) => band !== (bill < 300 ? "low" : bill < 600 ? "middle" : "high"));
    expect(misplaced).toEqual([]);
  });
});

test("no twin keeps a level that the baseline never has", async () => {
  const { rows } = simulate(800, (a, e) => ({
    job: a && e[1] > 1 ? "maid" : ["clerk", "cook", "nurse"][Number(e[2] > 0) + Number(e[3] > 0)],
  }));
  expect(column((await adapt(rows, roles("group -> job"))).data, "job")).not.toContain("maid");
});

describe("rules", () => {
  const { rows, twins } = simulate(3000, (a, e) => {
    const age = 20 + Math.round(45 * logistic(1.5 * e[1]));
    return { age, tenure: cents((age - 18) * logistic(1.5 - 2 * a + e[2])) };
  });
  const options = { ...roles("group -> tenure; age -> tenure"), learner: linear() };
  const rule = "tenure <= age - 18";
  const breaches = (data) => data.filter(({ age, tenure }) => tenure > age - 18).length;

  test("no twin breaks one, also from a saved model, and nobody is piled on its boundary", async () => {
    const fit = await adapt(rows, { ...options, rules: [rule] });
    const served = loadModel(fit.model.save()).transform(rows);
    expect([breaches(fit.data), breaches(served)]).toEqual([0, 0]);
    expect(mean(movedOf(served, rows).map(({ age, tenure }) => tenure === age - 18))).toBeLessThan(0.01);
    expect(
      mean(
        movedOf(
          served.map((twin, i) => Math.abs(twin.tenure - twins[i].tenure)),
          rows,
        ),
      ),
    ).toBeLessThan(0.6);
    for (const strength of [0.3, 0.8]) expect(breaches(fit.model.transform(rows, { strength }))).toBe(0);
  });

  test("one that many training rows break is refused, with their count and an example", async () => {
    const broken = rows.map((row, i) => (i % 10 === 7 ? { ...row, tenure: 90 } : row));
    await expect(adapt(broken, { ...options, rules: [rule] })).rejects.toThrow(/300 rows.*90/s);
  });

  test.each([
    ["process.exit(1) > 0", /process|call|function/],
    ["tenure <= agee", /agee.*age/],
    ["tenure + 1", /needs a condition/],
    [`tenure <= ${"(".repeat(5000)}age${")".repeat(5000)}`, /long|deep|characters/],
  ])("a bad one is refused by its cause (%#)", async (text, cause) => {
    await expect(adapt(rows, { ...options, rules: [text] })).rejects.toThrow(cause);
  });
});

test("a derived column is recomputed, rounded as it was, and is what its children see", async () => {
  const { rows } = simulate(1000, (a, e) => {
    const [income, loan] = [Math.round(50 - 10 * a + 6 * e[1]), Math.round(100 + 10 * e[2])];
    return { income, loan, ratio: cents(loan / income), rate: cents(loan / income) + 0.05 * e[3] };
  });
  const fit = await adapt(rows, {
    ...roles("group -> income; { income loan } -> ratio -> rate"),
    derive: ["ratio = loan / income"],
  });
  for (const twins of [
    fit.data,
    loadModel(fit.model.save()).transform(rows),
    fit.model.transform(rows, { strength: 0.5 }),
  ]) {
    expect(column(twins, "ratio")).toEqual(twins.map(({ loan, income }) => expect.closeTo(cents(loan / income), 1.7)));
    expect(mean(twins.map(({ rate, ratio }) => Math.abs(rate - ratio)))).toBeLessThan(0.06);
  }
});
