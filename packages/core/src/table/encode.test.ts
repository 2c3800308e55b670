import { expect, test } from "vitest";
import { refusal } from "../../testing/refusal.js";
import { decodeChanges, encodeColumn, missingCellsError, readColumn, readWeights, toNumbers } from "./encode.js";
import { inferSchema } from "./infer.js";
import { toTable } from "./shapes.js";

const whole = { name: "x", kind: "integer" };
const colors = { name: "x", kind: "nominal", levels: ["red", "green", "unused"] };
const encode = (x, schema) => [...encodeColumn(toTable({ x }), schema).values];

test("a fraction may arrive in a column that was whole, and a JSON round trip changes nothing", () => {
  const x = [3.5, "4", Number.NaN];
  expect(encode(x, whole)).toEqual([3.5, 4, Number.NaN]);
  expect(encode(JSON.parse(JSON.stringify(x)), whole)).toEqual(encode(x, whole));
});

test("toNumbers reads money and labels from plain rows, and names a cell that does not fit", () => {
  const rows = [{ x: "$1,250.50" }, { x: "" }, { x: "$980.00" }];
  expect([...toNumbers(rows, inferSchema(rows, "x"))]).toEqual([1250.5, Number.NaN, 980]);
  expect([...toNumbers({ x: ["green", "red"] }, colors)]).toEqual([1, 0]);
  expect(() => toNumbers({ x: ["blue"] }, colors)).toThrow('holds "blue"');
});

test("levels match however a file spells them, unless that is ambiguous", () => {
  expect(encode(["green", " RED ", ""], colors)).toEqual([1, 0, Number.NaN]);
  expect(encode([true, "FALSE", "1.0", 0n], { name: "x", kind: "binary", levels: ["0", "1"] })).toEqual([1, 0, 1, 0]);
  const cased = { ...colors, levels: ["ab", "AB", "NA"] };
  expect(encode(["AB", "NA"], cased)).toEqual([1, 2]);
  expect(() => encode(["Ab"], cased)).toThrow(refusal("unseen-level"));
});

test("an unseen level or a stray word is an error that names the cell", () => {
  expect(() => encode(["red", "gren"], colors)).toThrow(
    refusal("unseen-level", /"gren" at row index 1.*Did you mean "green"/),
  );
  expect(() => encode([1, "0x10", "1 2"], whole)).toThrow(refusal("invalid-cell", /"0x10" at row index 1.*1 more/));
});

test("missing and non-finite cells are listed, and reported with column, count and first rows", () => {
  const table = toTable({ x: [1, null, "", Number.NaN, Number.NEGATIVE_INFINITY, "Inf", "N/A", "oops"] });
  const { missing, invalid } = readColumn(table, whole);
  expect([missing, invalid]).toEqual([[1, 2, 3, 4, 5, 6], [7]]);
  const error = missingCellsError(table, "x", missing, "Fix.");
  expect(error).toEqual(refusal("missing-values", /"x" has 6 missing.*1, 2, 3, 4, 5, …/));
  expect(error.details).toEqual({ column: "x", rows: [1, 2, 3, 4, 5] });
});

test.each([
  [
    ["1.50", "2e0", "", 4, 5n],
    [1.5, 3, Number.NaN, 4.5, 6],
    ["1.50", "3", "", 4.5, 6n],
  ],
  [
    [true, false],
    [0, 1],
    [false, true],
  ],
  [
    ["TRUE", "False", "false"],
    [0, 1, 1],
    ["FALSE", "True", "true"],
  ],
  [
    [0, "1", 1n],
    [1, 0, 0],
    [1, "0", 0n],
  ],
  [
    [" a ", "b", "c"],
    [0, 2, 0],
    [" a ", "c", "a"],
  ],
])("changed cells keep their type, and the rest their spelling (%#)", (x, after, expected) => {
  const column = encodeColumn(toTable({ x }), inferSchema({ x }, "x"));
  expect(decodeChanges(x, column, Float64Array.from(after))).toEqual(expected);
});

test.each([
  [["female", "male"], "Female", "Male"],
  [["Female", "Male"], "FEMALE", "MALE"],
  [["part time", "full time"], "Part Time", "Full Time"],
  [["Sales", "HR"], "Sales", "HR"],
  [["1", "0"], "1.0", "0.0"],
  [["0.0", "1.0"], "0.0", "1.0"],
  [["b", "a", "A"], "B", "a"],
  [["klein", "groß"], "KLEIN", "groß"],
])(
  "a new level is spelled like the cell that it replaces, if it still reads right: %j, %s",
  (levels, cell, expected) => {
    const column = encodeColumn(toTable({ x: [cell] }), { name: "x", kind: "nominal", levels });
    expect(decodeChanges([cell], column, Float64Array.of(1))).toEqual([expected]);
  },
);

test("weights are finite numbers of at least 0", () => {
  expect([...readWeights(toTable({ w: ["2.5", 0] }), "w")]).toEqual([2.5, 0]);
  for (const bad of [-1, "", null, Number.POSITIVE_INFINITY]) {
    expect(() => readWeights(toTable({ w: [1, bad] }), "w")).toThrow(refusal("invalid-weights", /row index 1/));
  }
});
