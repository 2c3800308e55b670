import { expect, test } from "vitest";
import { refusal } from "../testing/refusal.js";
import { bandName, bandsRule, checkBandedColumns, parseCuts, readBands } from "./bands.js";
import { toTable } from "./table/shapes.js";

test("a band holds its lower cut, and not its upper", () => {
  const { levels, values } = readBands(toTable({ age: [24.9, "25", 39, 40, 99, "", -3] }), "age", [25, 40]);
  expect(levels).toEqual(["under 25", "25 to under 40", "40 and over"]);
  expect([...values]).toEqual([0, 1, 1, 2, 2, Number.NaN, 0]);
});

test("a band is named by its label or by a number in it", () => {
  expect([30, "40", "under 25", "old"].map((name) => bandName([25, 40], name))).toEqual([
    "25 to under 40",
    "40 and over",
    "under 25",
    "old",
  ]);
  expect(bandName(undefined, 30)).toBe(30);
});

test.each([
  ["25, 40,60", true],
  ["-0.5", true],
  ["40,25", false],
  ["25,25", false],
  ["25,,60", false],
  ["25-40", false],
  ["", false],
])("the cuts %j are accepted: %s", (text, accepted) => {
  expect(bandsRule.accepts({ age: parseCuts(text) })).toBe(accepted);
});

test("a word among the numbers, and bands that would do nothing, are refused", () => {
  expect(() => readBands(toTable({ age: [1, "old"] }), "age", [25])).toThrow(refusal("invalid-cell", /"old"/));
  expect(() => checkBandedColumns({ age: [25] }, ["sex"])).toThrow(refusal("invalid-option", /"age".*"sex"/));
});
