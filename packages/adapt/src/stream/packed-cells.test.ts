import { expect, test } from "vitest";
import { packCells, unpackCells } from "./packed-cells.js";

test.each<[string, ArrayLike<unknown>, boolean]>([
  ["text", ["a", "", "1.0", "é\n", "\ud800"], true],
  ["one empty cell", [""], true],
  ["no cells", [], false],
  ["text that holds the separator", ["a\0b", "c"], false],
  ["text and numbers", ["1", 1], false],
  ["text and gaps", Object.assign(new Array(3), { 0: "a", 2: null }), false],
  ["a typed array", Float64Array.of(1, Number.NaN), false],
])("%s arrives as it left", (_, cells, isJoined) => {
  const packed = structuredClone(packCells(cells));
  expect(typeof packed === "string").toBe(isJoined);
  expect(unpackCells(packed)).toStrictEqual(cells);
});
