import { expect, test } from "vitest";
import { refusal } from "../../testing/refusal.js";
import { inferSchema } from "./infer.js";

const count = (length, cell = (i) => i) => Array.from({ length }, (_, i) => cell(i));

test.each([
  [[1.5, 2], "continuous"],
  [["1e-3", " 2 ", ".5"], "continuous", undefined, "rounded"],
  [[1, 2, 7], "integer"],
  [["1.0", "1e+05", 3n], "integer"],
  [[1, "", "NA", "?", null, undefined, Number.NaN, Number.POSITIVE_INFINITY, 5], "integer"],
  [[0, 0], "integer"],
  [[1, 0, "1.0"], "binary", ["0", "1"]],
  [[true, false], "binary", ["false", "true"]],
  [["TRUE", "False", "true"], "binary", ["false", "true"]],
  [["m", " f", "f "], "binary", ["f", "m"]],
  [["caf\u00e9", "cafe\u0301", "__proto__", "None"], "nominal", ["None", "__proto__", "café"]],
  [
    count(24, (i) => ["6231", "928P", "713Z", "23", "4MS", "3MS"][i % 6]),
    "nominal",
    ["23", "3MS", "4MS", "6231", "713Z", "928P"],
  ],
])("infers the kind by value, not by storage (%#)", (x, kind, levels, float32) => {
  expect(inferSchema({ x }, "x")).toEqual({ name: "x", kind, levels, float32 });
  expect(inferSchema({ x: x.toReversed() }, "x")).toEqual({ name: "x", kind, levels, float32 });
});

test.each([
  [["high", "low"], { levels: ["low", "mid", "high"] }, "ordinal", ["low", "mid", "high"]],
  [[10, 9, 100], "ordinal", "ordinal", ["9", "10", "100"]],
  [["007", "010"], "nominal", "nominal", ["007", "010"]],
  [["9007199254740993", "9007199254740992"], "nominal", "nominal", ["9007199254740992", "9007199254740993"]],
  [[0, 1], "continuous", "continuous"],
  [["a", "A"], { kind: "nominal", levels: ["a", "A"] }, "nominal", ["a", "A"]],
])("honours a declaration (%#)", (x, declaration, kind, levels) => {
  expect(inferSchema({ x }, "x", declaration)).toEqual({ name: "x", kind, levels });
  expect(inferSchema({ x: x.toReversed() }, "x", declaration).levels).toEqual(levels);
});

test("the caller's declaration goes before the source's", () => {
  const table = { columns: [{ name: "x", cells: ["b", "a"], declared: { levels: ["b", "a"] } }], rowCount: 2 };
  expect([inferSchema(table, "x").levels, inferSchema(table, "x", "nominal").levels]).toEqual([
    ["b", "a"],
    ["a", "b"],
  ]);
});

test.each([
  [[...count(50), "n/a?"], undefined, "invalid-cell", /"x" holds "n\/a\?" at row index 50, among numbers/],
  [[0, 1, "n/a?"], undefined, "invalid-cell", /"n\/a\?"/],
  [["1,2,00", "3,4,00", "950"], undefined, "invalid-cell", /no number or date in a known format/],
  [count(30, (i) => `person ${i}`), undefined, "id-like-column", /looks like an ID/],
  [["00123", "45"], undefined, "ambiguous-kind", /code or a number/],
  [["Male", "male", "female"], undefined, "ambiguous-labels", /"male".*"Male"/],
  [[">50K", "<=50K", ">50K."], undefined, "ambiguous-labels", /">50K\." at row index 2, and also ">50K"/],
  [["male", "female", "Ｍａｌｅ"], undefined, "ambiguous-labels", /"Ｍａｌｅ".*"male"/],
  [["no degree", "no\u00a0degree", "degree"], undefined, "ambiguous-labels", /row index 1, and also "no degree"/],
  [["no degree", "no  degree", "degree"], "nominal", "ambiguous-labels", /row index 1, and also "no degree"/],
  [
    ["clerk", "#REF!", "cook", "chef"],
    undefined,
    "invalid-cell",
    /"#REF!" at row index 1, which is a spreadsheet's error/,
  ],
  [["clerk", "#NAME?"], "nominal", "invalid-cell", /spreadsheet's error/],
  [[new Date(Number.NaN)], undefined, "invalid-cell", /date/],
  [[1, 3.5], "integer", "invalid-cell", /"3.5"/],
  [["low", "high"], "ordinal", "ambiguous-kind", /Declare its levels/],
  [["a", "b", "c"], "binary", "too-many-levels", /3 levels/],
  [count(10_001), "nominal", "too-many-levels", /10001 levels/],
  [[1], "numeric", "invalid-option", /"continuous"/],
  [[1], { level: [1] }, "unknown-option", /Did you mean "levels"/],
  [[1], { levels: [1, "1"] }, "invalid-option", /distinct/],
])("refuses what is ambiguous or wrong (%#)", (x, declaration, code, message) => {
  expect(() => inferSchema({ x }, "x", declaration)).toThrow(refusal(code, message));
});

test("keeps look-alike labels that are declared, and full stops that make none", () => {
  const levels = ["Dr", "Dr."];
  expect(inferSchema({ x: levels }, "x", { kind: "nominal", levels }).levels).toEqual(levels);
  expect(inferSchema({ x: ["Dr.", "Ms.", "1.2", "12"] }, "x", "nominal").levels).toEqual(["1.2", "12", "Dr.", "Ms."]);
});
