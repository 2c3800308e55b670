import { expect, test } from "vitest";
import { toNumbers } from "./encode.js";
import { inferSchema } from "./infer.js";

const SHORT = [0.8, 1, 0.6, 41.26, 1234.57, -0.000123];
const FORMS = {
  "as typed": SHORT,
  "32-bit floats": Float32Array.from(SHORT),
  "with 15 digits": SHORT.map((value) => Math.fround(value).toPrecision(15)),
};
const numbers = (training, x, kind) => [...toNumbers({ x }, inferSchema({ x: training }, "x", kind))];

test.each(Object.keys(FORMS))("training rows %s equal new rows in any form", (form) => {
  const training = FORMS[form];
  for (const x of [...Object.values(FORMS), SHORT.map((value) => Math.fround(value).toPrecision(9))]) {
    expect(numbers(training, x)).toEqual(numbers(training, training));
  }
});

test("levels are found too", () => {
  expect(numbers([0.6, 0.8], Float32Array.of(0.8, 0.6), "ordinal")).toEqual([1, 0]);
  expect(numbers(Float32Array.of(0.6, 0.8), [0.8, 0.6], "ordinal")).toEqual([1, 0]);
});

test.each([[[1e9 + 0.3, 1e9 + 0.6]], [[1_234_567.89, 0.8]], [[0.1 + 0.2, 1 / 3]], [SHORT]])(
  "%j keep every digit",
  (x) => expect(numbers(x, x)).toEqual(x),
);

test("new rows keep digits that 32-bit floats tell apart", () => {
  expect(numbers(SHORT, [1_234_567.89, 0.8000004])).toEqual([1_234_567.89, 0.8000004]);
});
