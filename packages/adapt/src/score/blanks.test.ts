import { toRows } from "@fair/core";
import { readModelFile } from "@fair/core/internal";
import { expect, test } from "vitest";
import { baseOf, mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { adapt, fairScore } from "../index.js";

/** The other group's incomes are blank far more often. "Exempt" and 999999 stand for no value too. */
const applicant = (a, e) => ({
  income: e[1] + a > 1 ? null : e[4] > 1.5 ? 999_999 : Math.round(5000 + 900 * e[2] - 500 * a) / 100,
  ratio: e[5] + 0.5 * a > 1 ? "Exempt" : Math.round(7000 + 1000 * e[3]) / 100,
  job: Math.sin(1e3 * e[1]) > 0.9 ? "" : Math.sin(1e3 * e[2]) > 0 ? "staff" : "temp",
});
const merit = ({ income, ratio, job }) =>
  (income === null ? -3 : income === 999_999 ? -1 : (income - 50) / 9) -
  (ratio === "Exempt" ? 1 : Number.isFinite(ratio) ? (ratio - 70) / 10 : Number.NaN) +
  Number(job === "staff");
const scorer = (rows) => rows.map(merit);
const training = simulate(1600, applicant).rows.map((row, i) => (i < 4 ? { ...row, job: "falconer" } : row));
const { model: twins } = await adapt(training, roles("group -> { income ratio job }; income -> ratio"));
const { model, scores } = await fairScore(training, { model: twins, scorer, draws: 32 });

test("parity holds where the gap runs through blanks and codes", () => {
  const gap = (all, cut) =>
    mean(baseOf(training).map(({ id }) => all[id] >= cut)) -
    mean(movedOf(training, training).map(({ id }) => all[id] >= cut));
  expect(gap(scorer(training), -1)).toBeGreaterThan(0.2);
  for (const cut of [-3, -2, -1, 0, 1, 2]) expect(Math.abs(gap(scores, cut))).toBeLessThan(0.05);
});

test.each([
  ["income", null],
  ["income", 999_999],
  ["ratio", "Exempt"],
  ["job", ""],
])("with %s at %j, a person has the same score alone, and their own value among the reasons", async (name, cell) => {
  const person = training.find((row) => row.group === "other" && row[name] === cell);
  const alone = await fairScore([person], { model: model.save(), scorer, reasons: true });
  expect(alone.scores[0]).toBe(scores[training.indexOf(person)]);
  const [reasons] = toRows(alone.reasons);
  expect(reasons[`value_${name}`]).toBe(cell);
  expect(reasons.base + reasons.share_income + reasons.share_ratio + reasons.share_job).toBeCloseTo(alone.scores[0], 9);
});

test("a rare label is not saved", () => {
  expect(JSON.stringify(readModelFile(model.save())).match(/.{0,60}falconer/g)).toBeNull();
});
