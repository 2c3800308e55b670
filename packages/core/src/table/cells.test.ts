import { expect, test } from "vitest";
import { digitsBeforePoint } from "../numeric/power-of-ten.js";
import { createRandom } from "../random.js";
import { cellNumber } from "./cells.js";
import { findFloat32Form } from "./float32.js";

const random = createRandom(1);
const digits = (most) => Array.from({ length: random.below(most + 1) }, () => random.below(10)).join("");
const texts = Array.from({ length: 20_000 }, () => `${["", "-"][random.below(2)]}${digits(10)}.${digits(10)}`);

test("a numeral gives the bits that the language reads from it", () => {
  const all = [...texts, ...texts.map((text) => text.replace(".", "") || "-"), "-0", "-0.0", "1.2.3", "--1", "1-"];
  expect(all.map(cellNumber)).toEqual(all.map(Number));
});

test("numbers count as rounded if their text has seven digits at most", () => {
  const values = texts.map(Number).filter((value) => Math.abs(Math.fround(value) - value) > 1e-14 * Math.abs(value));
  const isShort = (value) => Math.abs(value).toExponential().indexOf("e") <= "1.234567".length;
  expect(values.map((value) => findFloat32Form([value]) === "rounded")).toEqual(values.map(isShort));
});

test("digits before the point are counted on both sides of each power of ten", () => {
  const values = Array.from({ length: 15 }, (_, power) => [10 ** power, 0.5 - 10 ** power]).flat();
  expect(values.map(digitsBeforePoint)).toEqual(values.map((value) => String(Math.floor(Math.abs(value))).length));
});
