// A row that stands for many people is taken apart into them, and put together again where their twins agree.
import { FairError, type Table, takeRows, type Warning } from "@fair/core";
import { cellNumber, extendKey, getColumn, nameRows, quote, replaceCells } from "@fair/core/internal";
import { BYSTANDER, type Layout } from "./layout.js";
import { type Records, takeRecords } from "./records.js";

/** Rows with the counts that they stand for, and the index that each had in the input. */
export interface CountedRows {
  readonly table: Table;
  readonly records: Records;
  readonly kept: Int32Array;
}

/** Beyond this many people, those of a row move in parties. A share of so many draws is off by about 0.001. */
const MOST_TRAINING_PARTIES = 200_000;
/** New rows have a limit of their own each, since a twin must not depend on the batch. */
const MOST_PARTIES_OF_NEW_ROW = 1000;

/** The rows whose count is not a whole number of at least 0, and the error for any of them. */
export function invalidCounts(
  table: Table,
  name: string,
  group: Int32Array,
): [number[], (rows: readonly number[]) => FairError] {
  const { cells } = getColumn(table, name, "the counts");
  const isCount = (count: number): boolean => Number.isSafeInteger(count) && count >= 0;
  const rows = Array.from(group.keys()).filter((row) => group[row] !== BYSTANDER && !isCount(cellNumber(cells[row])));
  return [
    rows,
    ([row]) => {
      const message = `The counts in ${quote(name)} must be whole numbers of at least 0, but ${nameRows(table, [row])} holds ${quote(cells[row])}. Fractions can be given as weights.`;
      return new FairError("invalid-counts", message, { column: name, rows: [row] });
    },
  ];
}

/** A count, stored as the cell that it replaces was. */
function countLike(cell: unknown, count: number): unknown {
  if (cellNumber(cell) === count) return cell;
  return typeof cell === "string" ? String(count) : typeof cell === "bigint" ? BigInt(count) : count;
}

/** One row for each person, or for each party where there are too many. A count of 0 stays one row, without weight. */
export function takeApart({ table, records, kept }: CountedRows, name: string, isTraining: boolean): CountedRows {
  const { cells } = getColumn(table, name);
  const totals = Float64Array.from(records.group, (group, row) => (group === BYSTANDER ? 0 : cellNumber(cells[row])));
  const people: number[] = [];
  for (const [row, group] of records.group.entries()) people[group] = (people[group] ?? 0) + totals[row];
  const everyone = totals.reduce((sum, total) => sum + total, 0);
  // Each group has an equal part of the limit, so that a small one is not left with a few parties.
  const thinning = (row: number): number =>
    everyone <= MOST_TRAINING_PARTIES
      ? 1
      : Math.min(1, MOST_TRAINING_PARTIES / people.length / people[records.group[row]]);
  const [rows, sizes, keys]: number[][] = [[], [], []];
  for (const [row, total] of totals.entries()) {
    const parties = (isTraining ? Math.ceil(total * thinning(row)) : Math.min(total, MOST_PARTIES_OF_NEW_ROW)) || 1;
    for (let party = 0; party < parties; party++) {
      rows.push(row);
      sizes.push(Math.floor(total / parties) + Number(party < total % parties));
      keys.push(party === 0 ? records.keys[row] : extendKey(records.keys[row], party));
    }
  }
  const counts = Float64Array.from(sizes);
  const isPlain = !records.weights && sizes.every((size, i) => size === 1 || records.group[rows[i]] === BYSTANDER);
  const weights = isPlain ? undefined : counts.map((size, i) => size * (records.weights?.[rows[i]] ?? 1));
  const written = rows.map((row, i) =>
    records.group[row] === BYSTANDER ? cells[row] : countLike(cells[row], sizes[i]),
  );
  return {
    table: replaceCells(takeRows(table, rows), new Map([[name, written]])),
    records: { ...takeRecords(records, rows), keys: Float64Array.from(keys), weights, counts },
    kept: Int32Array.from(rows, (row) => kept[row]),
  };
}

/** One row for the people of an input row who have the same `twins`. `firsts` are the rows of `table` that are left. */
export function putTogether(
  { table, records, kept }: CountedRows,
  name: string,
  twins: readonly Float64Array[],
): { table: Table; firsts: Int32Array } {
  const merged = new Map<string, { first: number; count: number }>();
  for (const [row, source] of kept.entries()) {
    const key = `${source} ${twins.map((values) => values[row])}`;
    const entry = merged.get(key) ?? { first: row, count: 0 };
    entry.count += records.counts?.[row] as number;
    merged.set(key, entry);
  }
  const { cells } = getColumn(table, name);
  const entries = [...merged.values()];
  const firsts = Int32Array.from(entries, ({ first }) => first);
  const counts = entries.map(({ first, count }) =>
    records.group[first] === BYSTANDER ? cells[first] : countLike(cells[first], count),
  );
  return { table: replaceCells(takeRows(table, firsts), new Map([[name, counts]])), firsts };
}

/** A table that lists this share of all combinations of its values, each once, is a cross-tabulation. */
const TABULATED_SHARE = 0.02;
const MOST_DISTINCT_SHARE = 0.7;

/** Weights that are really counts leave each row a person of its own kind, who cannot be ranked among others. */
export function countsWarnings(
  layout: Layout,
  { group, values, weights }: Records,
  name: string | undefined,
): Warning[] {
  if (!weights || name === undefined || layout.counts !== undefined) return [];
  if (!weights.every(Number.isInteger) || !weights.some((weight) => weight > 1)) return [];
  const columns = [group, ...values.values()];
  const sizes = columns.map((column) => new Set(column).size);
  if (group.length < TABULATED_SHARE * sizes.reduce((product, size) => product * size, 1)) return [];
  // In a tabulation each value recurs, if only once in each group.
  if (sizes.some((size) => size > MOST_DISTINCT_SHARE * group.length)) return [];
  if (new Set(Array.from(group, (_, row) => columns.map((column) => column[row]).join())).size < group.length)
    return [];
  const message = `The weights in ${quote(name)} are whole numbers, and each row is a different combination of values, as in a table of counts. As weights, each row is one person. If it stands for many, give the column as --counts, or "counts".`;
  return [{ code: "weights-like-counts", message, column: name }];
}
