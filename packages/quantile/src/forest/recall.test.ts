import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { recallAll } from "./recall.js";
import { NEW_ROW, type Rows } from "./sample.js";

function drawRows(count: number, kinds: number, seed: number, width = 2): Rows {
  const random = createRandom(seed);
  const value = () => (random.below(10) === 0 ? Number.NaN : random.below(kinds) / 4);
  return {
    count,
    columns: Array.from({ length: width }, () => ({
      kind: "continuous",
      values: Float64Array.from({ length: count }, value),
    })),
    strata: Int32Array.from({ length: count }, () => random.below(3)),
    folds: Int32Array.from({ length: count }, () => random.below(NEW_ROW + 1)),
  };
}

const keyOf = ({ columns, strata, folds }: Rows, row: number) => [
  strata[row],
  folds[row],
  ...columns.map(({ values }) => values[row]),
];

/** An owner whose numbers spell out itself and the row, and which counts the rows that it is asked about. */
function ownerOf(mark: number, width: number) {
  const owner = { asked: 0 };
  const prepare = (_: object, batch: Rows) => (row: number, numbers: Float64Array) => {
    owner.asked++;
    numbers.fill(mark).set(keyOf(batch, row));
  };
  const wrongRows = (rows: Rows) => {
    const all = recallAll(owner, width, prepare, rows);
    return Array.from(rows.strata.keys()).filter(
      (row) =>
        all[(row + 1) * width - 1] !== mark ||
        keyOf(rows, row).some((part, k) => !Object.is(all[row * width + k], part)),
    );
  };
  return Object.assign(owner, { wrongRows });
}

test("a row is worked out once, within a call and across calls", () => {
  const [owner, rows] = [ownerOf(1, 5), drawRows(3000, 3, 1)];
  const distinct = new Set(Array.from(rows.strata.keys(), (row) => keyOf(rows, row).join())).size;
  expect([owner.wrongRows(rows), owner.wrongRows(rows)]).toEqual([[], []]);
  expect(owner.asked).toBe(distinct);
});

test("owners never get each other's numbers, whatever their numbers of parents", () => {
  const owners = [ownerOf(1, 6), ownerOf(2, 6), ownerOf(3, 40)];
  for (let round = 0; round < 3; round++) {
    for (const [k, owner] of owners.entries())
      expect(owner.wrongRows(drawRows(500, 2, 1, k === 2 ? 0 : 2))).toEqual([]);
  }
});

test.each([
  ["more rows than it has places", 80_000, 5],
  ["more numbers than it has room", 3000, 700],
  ["the most classes", 20, 0xffff],
])("answers stay right with %s", (_, count, width) => {
  const [owner, rows] = [ownerOf(1, width), drawRows(count, 1000, 2)];
  expect([owner.wrongRows(rows), owner.wrongRows(rows)]).toEqual([[], []]);
  expect(owner.asked).toBeGreaterThan(count);
});

test("a failure leaves no entry without its numbers", () => {
  const [owner, rows] = [ownerOf(1, 5), drawRows(100, 50, 3)];
  const fail = () => {
    throw new RangeError("out of memory");
  };
  expect(() => recallAll(owner, 5, fail, rows)).toThrow("out of memory");
  expect(owner.wrongRows(rows)).toEqual([]);
});

test("a row that could never fit is refused", () => {
  expect(() => ownerOf(1, 2 ** 19).wrongRows(drawRows(1, 2, 1))).toThrow(
    expect.objectContaining({ code: "too-many-columns" }),
  );
});
