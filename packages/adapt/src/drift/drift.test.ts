import { readFileSync } from "node:fs";
import { readModelFile, writeModelFile } from "@fair/core/internal";
import { beforeAll, expect, test } from "vitest";
import { mean, roles, simulate } from "../../testing/populations.js";
import { adapt, formatDrift, loadModel, monitorDrift } from "../index.js";
import { compareCounts } from "./two-samples.js";

const options = { ...roles("group -> { school job income y }; age -> income; school -> income -> y"), outcome: "y" };

/** `pay` multiplies the income of the group outside the baseline, and `basePay` that of the baseline. */
function people(count, seed, { pay = 1, basePay = 1, bonus = 0, group } = {}) {
  const draw = (a, e) => {
    const age = Math.round(45 + 10 * Math.tanh(e[1]));
    const school = Math.round(13 - a + 2 * e[2]);
    const income = (a ? pay : basePay) * Math.exp(9 + 0.01 * age + 0.08 * school - 0.2 * a + 0.5 * e[3]);
    const job = e[5] + 0.5 * a > 0.6 ? "care" : e[5] > -0.5 ? "desk" : "field";
    return { age, school, job, income, y: Math.log(income) - (0.3 - bonus) * a + 0.4 * e[4] };
  };
  return simulate(count, draw, { seed, group }).rows.map((row) => ({ ...row, id: `${seed}-${row.id}` }));
}

function drift(model, rows, given) {
  const monitor = monitorDrift(model, given);
  monitor.add(rows);
  return monitor.report();
}
const failed = ({ checks }) => checks.filter(({ drifted }) => drifted);
const codes = ({ warnings }) => warnings.map(({ code }) => code);

let model = null;
beforeAll(async () => {
  model = loadModel((await adapt(people(3000, 1), options)).model.save());
});

test("stays quiet on fresh rows, whatever the sizes of the two samples", async () => {
  const reports = [];
  for (let seed = 10; seed < 16; seed++) {
    const fit = await adapt(people(seed % 2 ? 150 : 800, seed), options);
    for (const count of [1, 12, 300, 3000]) reports.push(drift(fit.model, people(count, 100 * seed + count)));
  }
  expect(reports.filter(({ drifted }) => drifted).map(formatDrift)).toEqual([]);
  expect(drift(model, people(3000, 2))).toMatchObject({ drifted: false, closesGaps: true, origins: [], warnings: [] });
});

test.for([
  ["other", { pay: 0.8 }],
  ["base", { basePay: 0.8 }],
])("names income, and not its effect, when that of %s falls by 20%", ([group, change]) => {
  const report = drift(model, people(3000, 3, change));
  expect(report).toMatchObject({
    drifted: true,
    closesGaps: false,
    origins: [{ variable: "income", groups: [group] }],
  });
  expect(failed(report).map(({ variable }) => variable)).toContain("y");
  expect(formatDrift(report)).toContain(`A change began in "income", for "${group}".`);
});

test("names a second change below a first, by its ranks", () => {
  const { origins } = drift(model, people(3000, 4, { pay: 0.8, bonus: 0.22 }));
  expect(origins.map(({ variable }) => variable)).toEqual(["income", "y"]);
});

test("a group's share is no change within it", () => {
  const report = drift(model, people(3000, 5, { group: (e) => (e > 0.674 ? "other" : "base") }));
  expect(failed(report).map(({ kind }) => kind)).toEqual(["share", "share"]);
  expect(failed(report).find(({ group }) => group === "other").now).toBeCloseTo(0.25, 1);
  expect(report).toMatchObject({ origins: [], closesGaps: true });
});

test("a significant change below the tolerance is no drift", () => {
  const report = drift(model, people(3000, 3, { pay: 0.8 }), { tolerance: 1 });
  expect(Math.min(...report.checks.map(({ pValue }) => pValue))).toBeLessThan(1e-6);
  expect(report.drifted).toBe(false);
});

test("gaps are those of the rows and of their twins", () => {
  const rows = people(500, 6);
  const gapIn = (some) => {
    const [base, other] = ["base", "other"].map((own) => some.filter((_, i) => rows[i].group === own));
    return mean(base.map(({ y }) => y)) - mean(other.map(({ y }) => y));
  };
  expect(drift(model, rows).gaps.at(-1)).toMatchObject({
    variable: "y",
    before: expect.closeTo(gapIn(rows), 10),
    after: expect.closeTo(gapIn(model.transform(rows, { adaptOutcome: true })), 10),
    training: expect.closeTo(model.summary.gaps[0].after, 10),
  });
});

test("merged monitors equal one, and their state does not grow", () => {
  const rows = people(1200, 7, { pay: 0.7 });
  const merged = monitorDrift(model.save());
  const sizes = [[0, 20], [20, 60], [60]].map((range) => {
    const part = monitorDrift(model);
    part.add(rows.slice(...range));
    merged.merge(part.save());
    return part.save().match(/,/g).length;
  });
  const [whole, parts] = [drift(model, rows), merged.report()];
  expect(new Set(sizes).size).toBe(1);
  expect(formatDrift(parts)).toBe(formatDrift(whole));
  for (const [i, { size }] of whole.gaps.entries()) expect(parts.gaps[i].size).toBeCloseTo(size, 10);
});

test("refuses a state of another model, a damaged one, and a report on nothing", async () => {
  const monitor = monitorDrift(model);
  const other = (await adapt(people(200, 8), options)).model;
  expect(() => monitor.merge(monitorDrift(other).save())).toThrow("another model");
  expect(() => monitor.merge(monitor.save().replace('"rows":[0', '"rows":[-1'))).toThrow("damaged");
  expect(() => monitor.merge("{")).toThrow("not the JSON");
  expect(() => monitor.report()).toThrow("no rows");
});

test("counts bad rows and wild values, and needs no outcome", () => {
  const rows = people(1000, 9).map(({ y, ...row }, i) => (i < 100 ? { ...row, job: "astronaut" } : row));
  rows.find((row, i) => i >= 100 && row.group === "base").age = 300;
  const report = drift(model, rows);
  expect(failed(report)).toMatchObject([{ kind: "unusable", training: 0, now: 0.1 }]);
  expect(codes(report)).toEqual(["absent-variables", "far-outside", "rejected-rows"]);
  expect(formatDrift(report)).toMatch(/"age" lies far outside .* in 1 row.*\n.*100 for "job"/);
  const flagged = drift(model, rows, { unseen: "flag" });
  expect(flagged.origins).toMatchObject([{ variable: "job" }]);
  const late = people(1000, 9).map((row, i) => (i % 2 ? row : { ...row, y: null }));
  expect(drift(model, late)).toMatchObject({ drifted: false, rows: { read: 1000, unusable: 0 } });
});

test("rows with counts stand for their people", async () => {
  const table = (admitted) =>
    ["base", "other"].flatMap((group) =>
      [0, 1].map((y) => ({ group, y, n: group === "base" ? 500 : y ? admitted : 1000 - admitted })),
    );
  const fit = await adapt(table(300), { ...roles("group -> y"), id: undefined, outcome: "y", counts: "n" });
  expect(drift(fit.model, table(310)).drifted).toBe(false);
  expect(failed(drift(fit.model, table(150)))).toMatchObject([{ variable: "y", training: 0.7, now: 0.85 }]);
});

test("without a reference it compares ranks, shares and the outcome's gap, and says so", () => {
  const content = readModelFile(model.save());
  const bare = writeModelFile({ ...content, summary: model.summary });
  expect(drift(bare, people(3000, 2))).toMatchObject({ drifted: false, warnings: [{ code: "no-reference" }] });
  expect(drift(bare, people(3000, 3, { pay: 0.8 }))).toMatchObject({
    origins: [{ variable: "income" }],
    closesGaps: false,
  });
  const reference = { ...content.summary.reference, tally: { people: [] } };
  expect(() => loadModel(writeModelFile({ ...content, summary: { ...model.summary, reference } }))).toThrow("damaged");
});

test("opens the files of format 1, but none of transport", () => {
  const file = (name) => readFileSync(new URL(`../../fixtures/models-v1/${name}`, import.meta.url));
  const report = drift(file("forest.fair"), JSON.parse(file("rows.json")).complete);
  expect(codes(report)).toContain("no-reference");
  expect(report.checks.map(({ kind }) => kind)).toContain("ranks");
  expect(() => monitorDrift(file("transport-gaussian.fair"))).toThrow("saved by transport");
});

test("two shares get the G-test and Cohen's h", () => {
  // G = 2 * sum(observed * ln(observed / expected)) = 8.402 for this table, whose p-value is 0.00375.
  const shift = compareCounts([50, 50], [30, 70], { isOrdered: false, rowsPerPerson: 1, tolerance: 0.1 });
  expect(shift.pValue / 2).toBeCloseTo(0.00375, 4);
  expect(shift.size).toBeCloseTo(0.4115, 4);
});
