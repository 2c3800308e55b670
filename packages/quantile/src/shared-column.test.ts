import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { countCodes, tallyCodes } from "./distinct.js";
import { forest } from "./forest/forest.js";
import { distinctOf, SharedColumn } from "./shared-column.js";

const random = createRandom(1);
const ROWS = 900;
const draw = (value) => Float64Array.from({ length: ROWS }, () => (random.below(20) ? value() : Number.NaN));
const columns = [
  { name: "age", kind: "integer", values: draw(() => 20 + random.below(40)) },
  { name: "debt", kind: "continuous", values: draw(() => random.normal()) },
  { name: "job", kind: "nominal", levels: [..."abcdefg"], values: draw(() => 1 + random.below(5)) },
  { name: "grade", kind: "ordinal", levels: [..."uvwxyz"], values: draw(() => random.below(6)) },
];
const share = (column) => new SharedColumn(column, column.values);
const someRows = (count) => Int32Array.from({ length: count }, () => random.below(ROWS));
const y = columns[0].values.map((age, row) => ((age || 0) % 10) * (columns[2].values[row] || 0) + random.normal());

test.each([0, 3, 100, 2000])("the codes of %i rows give their values back, and count each person once", (count) => {
  const rows = someRows(count);
  const people = rows.map((_, i) => i >> 2);
  for (const column of columns.flatMap((plain) => [plain, share(plain)])) {
    const distinct = distinctOf(column, rows);
    const due = Array.from(rows, (row) => column.values[row]);
    expect(Array.from(distinct.codes, (code) => distinct.values[code])).toEqual(due);
    const values = [...new Set(due.filter((value) => !Number.isNaN(value)))].sort((a, b) => a - b);
    const counts = values.map((value) => new Set(people.filter((_, i) => due[i] === value)).size);
    const tallied = tallyCodes(distinct, countCodes(distinct, people));
    expect([[...tallied.values], [...tallied.counts]]).toEqual([values, counts]);
  }
});

test("a few rows of a long column have no more codes than they need", () => {
  expect(distinctOf(share(columns[1]), someRows(3)).values.length).toBeLessThanOrEqual(4);
});

test.each([60, 2000])("a fit to %i rows of shared columns is the fit to copies of them", async (count) => {
  const rows = someRows(count);
  const taken = columns.map((column) => share(column).take(rows));
  const fit = (given) =>
    forest().fit({ x: { rowCount: count, columns: given }, y: Float64Array.from(rows, (row) => y[row]) }, { seed: 1 });
  expect((await fit(taken)).state).toEqual((await fit(taken.map((column) => ({ ...column })))).state);
});

test("models that bin a shared column differently, and copies with other values, are each answered for their own", async () => {
  const fitFirst = (rowCount) => {
    const first = columns.map((column) => ({ ...column, values: column.values.slice(0, rowCount) }));
    return forest().fit({ x: { rowCount, columns: first }, y: y.slice(0, rowCount) }, { seed: rowCount });
  };
  const [small, large] = [await fitFirst(150), await fitFirst(ROWS)];
  const shared = columns.map(share);
  const reversed = (column) => ({ ...column, values: column.values.toReversed() });
  for (const model of [small, large, large, small]) {
    const ranks = (given) => model.cdf({ rowCount: ROWS, columns: given }, y);
    expect(ranks(shared)).toEqual(ranks(columns));
    expect(ranks(shared.map(reversed))).toEqual(ranks(columns.map(reversed)));
  }
  const wrong = shared.with(1, share({ ...columns[1], values: y.with(5, Infinity) }));
  for (const model of [small, small]) expect(() => model.cdf({ rowCount: ROWS, columns: wrong }, y)).toThrow("index 5");
});
