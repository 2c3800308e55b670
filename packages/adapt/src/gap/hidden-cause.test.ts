import { expect, test } from "vitest";
import { simulate } from "../../testing/populations.js";
import { adjustedGap } from "../index.js";

const gapOf = async (rows, controls) =>
  (await adjustedGap(rows, { protectedAttribute: "group", baseline: "base", outcome: "y", controls })).summary.gaps[0];

/** Least squares by Gram and Schmidt: what the columns leave of the target. */
function residuals(rows, target, names) {
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const without = (values, basis) =>
    basis.reduce((left, one) => {
      const slope = dot(left, one) / dot(one, one);
      return left.map((value, i) => value - slope * one[i]);
    }, values);
  const basis = [rows.map(() => 1)];
  for (const name of names)
    basis.push(
      without(
        rows.map((row) => row[name]),
        basis,
      ),
    );
  const left = without(
    rows.map((row) => row[target]),
    basis,
  );
  return { left, squares: dot(left, left), dot };
}

const partial = (rows, target, name, given) =>
  1 - residuals(rows, target, [...given, name]).squares / residuals(rows, target, given).squares;

// x and u are alike in strength, and independent within each group.
const { rows } = simulate(20_000, (a, e) => {
  const [x, u, z] = [e[1] - 0.3 * a, e[3] - 0.3 * a, e[4] - 0.1 * a];
  return { a, x, u, z, y: 10 + 0.6 * x + 0.6 * u + 0.3 * z - 0.5 * a + e[2] };
});

test("on a linear model, the robustness value and each control's strength are those of the closed form", async () => {
  const { hiddenCause } = await gapOf(rows, ["x", "z"]);
  const r2 = partial(rows, "y", "a", ["x", "z"]);
  const valueAt = (f) => (Math.sqrt(f ** 4 + 4 * f ** 2) - f ** 2) / 2;
  const f = Math.sqrt(r2 / (1 - r2));
  expect(Math.abs(hiddenCause.toErase - valueAt(f))).toBeLessThan(0.003);
  expect(Math.abs(hiddenCause.toDoubt - valueAt(f - 1.96 / Math.sqrt(rows.length - 4)))).toBeLessThan(0.003);
  for (const [{ control, outcome, group }, other] of hiddenCause.controls.map((one, j) => [one, ["z", "x"][j]])) {
    expect(Math.abs(outcome - partial(rows, "y", control, ["a", other]))).toBeLessThan(0.003);
    expect(Math.abs(group - partial(rows, "a", control, [other]))).toBeLessThan(0.003);
  }
  expect(hiddenCause.statement).toMatch(/explain 2\d\.\d% of .* strongest control, "x".* would not be enough/);
});

test("a cause that is left out shifts a regression by its bound", async () => {
  const [short, long] = [await gapOf(rows, ["x", "z"]), await gapOf(rows, ["x", "z", "u"])];
  const shift = short.regression.value - long.regression.value;
  const { outcome, group } = long.hiddenCause.controls[2];
  expect(short.adjusted.value - long.adjusted.value).toBeCloseTo(0.18, 1);
  expect(short.hiddenCause.scale * Math.sqrt((outcome * group) / (1 - group))).toBeCloseTo(shift, 2);
  expect(Math.abs(short.hiddenCause.controls[0].bound / shift - 1)).toBeLessThan(0.2);
});

test("hundreds of levels that mean nothing are not strong", async () => {
  const noisy = rows.slice(0, 2000).map((row, i) => ({ ...row, desk: `d${i % 300}` }));
  const [, { outcome, group }] = (await gapOf(noisy, ["x", "desk"])).hiddenCause.controls;
  expect(Math.max(outcome, group)).toBeLessThan(0.04);
});
