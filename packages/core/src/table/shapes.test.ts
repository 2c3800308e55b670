import { expect, test } from "vitest";
import { refusal } from "../../testing/refusal.js";
import { inShapeOf, toRows, toTable } from "./shapes.js";
import { getColumn, nameRows, replaceCells, takeRows } from "./table.js";

const names = ["hours-per-week", "âge moyen", "__proto__", "constructor", "id"];
const cells = [
  [40, 35],
  [true, false],
  ["a", "b"],
  [null, " free, text "],
  ["00123", 9007199254740993n],
];
const columns = Object.fromEntries(names.map((name, j) => [name, cells[j]]));
const rows = [0, 1].map((i) => Object.fromEntries(names.map((name, j) => [name, cells[j][i]])));
const table = { columns: names.map((name, j) => ({ name, cells: cells[j] })), rowCount: 2 };

test.each([
  ["rows", rows],
  ["columns", columns],
  ["a table", table],
])("%s come back as they went in, whatever the names", (_, data) => {
  expect(toTable(data)).toEqual(table);
  expect(toRows(data).map(Object.entries)).toEqual(rows.map(Object.entries));
  expect(Object.entries(inShapeOf(data, toTable(data)))).toEqual(Object.entries(data));
});

test("rows may lack keys, and get none added", () => {
  const ragged = [{ a: 1 }, { b: 2 }];
  expect(toRows(ragged)).toStrictEqual(ragged);
});

test("columns named like a table's fields are still columns", () => {
  expect(toRows({ columns: [1], rowCount: [2], numRows: [3] })).toEqual([{ columns: 1, rowCount: 2, numRows: 3 }]);
});

test("no rows is a table", () => {
  expect([[], {}, { a: [] }].map((data) => toTable(data).rowCount)).toEqual([0, 0, 0]);
});

test.each([
  [Int8Array.of(1, 2), [3, 4], Int8Array.of(3, 4)],
  [Int8Array.of(1, 2), [300, 4], [300, 4]],
  [Int32Array.of(1, 2), [1.5, 2], [1.5, 2]],
  [Float32Array.of(1, 2), [0.1, 2], Float32Array.of(0.1, 2)],
  [BigInt64Array.of(1n, 2n), [1n, 2.5], [1n, 2.5]],
])("a typed column keeps its type unless that would spoil a value (%#)", (before, after, expected) => {
  const changed = replaceCells(toTable({ x: before }), new Map([["x", after]]));
  expect(inShapeOf({ x: before }, changed).x).toStrictEqual(expected);
});

test.each([
  ["data.csv", "invalid-data", /"data.csv"/],
  [null, "invalid-data", /array of objects/],
  [[[1, 2]], "invalid-data", /Row index 0/],
  [{ a: 1 }, "invalid-data", /"a" is not an array/],
  [{ a: [1], b: [1, 2] }, "invalid-data", /"b" has 2 cells/],
  [Promise.resolve([]), "invalid-data", /not awaited/],
  [new Map([["a", [1]]]), "invalid-data", /Map/],
  [[{ a: 1 }].values(), "invalid-data", /Iterator/],
  [{ columns: [table.columns[0], table.columns[0]], rowCount: 2 }, "duplicate-column", /hours-per-week/],
])("other data is refused (%#)", (data, code, message) => {
  expect(() => toTable(data)).toThrow(refusal(code, message));
});

test("taken rows keep their line numbers, for messages", () => {
  const taken = takeRows({ ...table, lines: [2, 7] }, [1, 1, 0]);
  expect(taken.columns[0].cells).toEqual([35, 35, 40]);
  expect([nameRows(taken, [0, 2]), nameRows(table, [1])]).toEqual(["lines 7, 2", "row index 1"]);
});

test("a misspelt column suggests the nearest", () => {
  expect(() => getColumn(table, "Hours_per_week")).toThrow(refusal("unknown-column", /Did you mean "hours-per-week"/));
});
