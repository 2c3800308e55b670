import { expect, test } from "vitest";
import { categories, features, largestGap, numbers } from "../testing/learner-data.js";
import { designMatrix, fitEncoding } from "./index.js";

const matrixOf = (x, options?) => designMatrix(x, fitEncoding(x, options));

test("numbers are standardised, levels are one-hot, and missing values are marked", () => {
  const matrix = matrixOf(
    features(numbers("age", [10, 30, Number.NaN]), categories("town", ["a", "b"], [1, Number.NaN, 0])),
  );
  expect(matrix.names).toEqual(["age", "age is missing", "town=a", "town=b", "town is missing"]);
  expect([...matrix.values]).toEqual([-1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0]);
});

test("new rows use the training encoding, also after a JSON round trip", () => {
  const encoding = JSON.parse(
    JSON.stringify(fitEncoding(features(numbers("age", [10, 30]), numbers("flat", [0.1, 0.1])))),
  );
  const { values } = designMatrix(features(numbers("age", [50, Number.NaN]), numbers("flat", [9, 0.1])), encoding);
  expect([...values]).toEqual([3, 0, 0, 0]);
});

test.each([
  [1e9, 1],
  [0, 1e-9],
  [0, 1e200],
  [0, 1e-200],
])("an offset of %d and a unit of %d change nothing", (offset, unit) => {
  const values = [0, 1, 2, 5];
  const moved = matrixOf(
    features(
      numbers(
        "x",
        values.map((value) => offset + unit * value),
      ),
    ),
  );
  expect(
    largestGap(
      moved.values,
      values.map((value) => (value - 2) / Math.sqrt(3.5)),
    ),
  ).toBeLessThan(1e-9);
});

test("weights count as copies, and decide the reference level", () => {
  const x = features(numbers("x", [0, 0, 4]), categories("c", ["a", "b"], [0, 0, 1]));
  const matrix = matrixOf(x, { weights: Float64Array.of(1, 1, 6), dropReference: true });
  expect(matrix.names).toEqual(["x", "c=a"]);
  expect(matrix.values[4]).toBeCloseTo((4 - 3) / Math.sqrt(3), 12);
});

test("other columns than the fit's are refused", () => {
  const encoding = fitEncoding(features(numbers("a", [1, 2])));
  expect(() => designMatrix(features(numbers("b", [1, 2])), encoding)).toThrow(/column "a", which these rows lack/);
});
