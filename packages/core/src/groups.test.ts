import { expect, test } from "vitest";
import { refusal } from "../testing/refusal.js";
import { findGroup, findLabel, groupRows } from "./groups.js";

const sex = { name: "sex", kind: "binary", levels: ["m", "f"], values: Float64Array.of(1, 0, 1, Number.NaN, 0, 1) };
const old = { name: "old", kind: "binary", levels: ["0", "1"], values: Float64Array.of(1, 1, 0, 0, 1, 1) };

test("groups are the combinations that occur, in the order of the levels", () => {
  expect(groupRows([sex, old]).map(({ label, codes, rows }) => [label, codes, [...rows]])).toEqual([
    ["m & 1", [0, 1], [1, 4]],
    ["f & 0", [1, 0], [2]],
    ["f & 1", [1, 1], [0, 5]],
  ]);
  expect(groupRows([sex], [2, 3, 5]).map(({ label, rows }) => [label, [...rows]])).toEqual([["f", [2, 5]]]);
});

test.each([
  [["0", "1"], "1.0", 1, 1],
  [["false", "true"], "TRUE", 1, 1],
  [["f & 0", "f & 1"], [" f", true], 1, 1],
  [["f & 0", "f & 1"], "f & 1", 1, 1],
  [["f", "m"], "M", -1, 1],
  [["Ab", "aB"], "ab", -1, -1],
  [["Ab", "aB"], "aB", 1, 1],
])("among %j, %j is at %i, or at %i in any case", (labels, name, exactly, inAnyCase) => {
  expect([findLabel(labels, name), findLabel(labels, name, true)]).toEqual([exactly, inAnyCase]);
});

test("an unknown group gets the list of groups, and no other group is suggested", () => {
  const find = () => findGroup([{ label: "female" }, { label: "other" }], "male", { role: "baseline", column: "sex" });
  expect(find).toThrow(refusal("unknown-group", /"male" does not occur. The groups are "female", "other".$/));
});
