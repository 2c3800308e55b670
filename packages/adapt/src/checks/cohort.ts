// The rows that a check looks at. Checks sample large tables, in a way that the order of the rows cannot change.
import { extendKey } from "@fair/core/internal";
import { takeColumn } from "@fair/quantile/internal";
import { type People, rowsByGroup } from "@fair/transport/internal";
import type { Variable } from "./independence/sample.js";

/** People as columns of numbers. */
export type Cohort = Pick<People, "group" | "weights" | "column">;

/** The rows with a weight, shuffled by their own values. Identical rows are told apart by counting them. */
export function shuffledRows({ group, weights }: Omit<Cohort, "column">, by: readonly Variable[]): Int32Array {
  const keys = Float64Array.from(group);
  for (const values of [...by.map((variable) => variable.values), ...(weights ? [weights] : [])]) {
    for (let row = 0; row < keys.length; row++) keys[row] = extendKey(keys[row], values[row]);
  }
  const copies = new Map<number, number>();
  for (const [row, key] of keys.entries()) {
    const copy = copies.get(key) ?? 0;
    copies.set(key, copy + 1);
    keys[row] = extendKey(key, copy);
  }
  const rows = group.map((_, row) => row).filter((row) => weights?.[row] !== 0);
  return rows.sort((a, b) => keys[a] - keys[b]);
}

/**
 * A variable on some rows, without missing cells: a number's become its median, and a category's a level of their own.
 * A number that had any is followed by a variable that marks them, so that both together hold it equal.
 */
export function withoutGaps(variable: Variable, rows: Int32Array): Variable[] {
  const column = takeColumn(variable, rows);
  const { kind, values: taken } = column;
  if (!taken.includes(Number.NaN)) return [column];
  const seen = taken.filter((value) => !Number.isNaN(value)).sort();
  const filler = kind === "nominal" ? (seen.at(-1) ?? 0) + 1 : (seen[seen.length >> 1] ?? 0);
  const filled: Variable = { kind, values: taken.map((value) => (Number.isNaN(value) ? filler : value)) };
  if (kind === "nominal") return [filled];
  return [filled, { kind: "binary", values: taken.map((value) => Number(Number.isNaN(value))) }];
}

/** Beyond this many rows of the baseline for each of a group's, a comparison hardly gets sharper. */
const MOST_PER_MEMBER = 5;

/** The rows of one group, and then of the baseline. */
export interface Pairing {
  readonly group: number;
  readonly rows: Int32Array;
  /** For each of `rows`, 1 if it is the group's. */
  readonly isMember: Float64Array;
}

/** Each group but the baseline, in order. With `most`, each side has only the first of its rows. */
export function pairWithBaseline(
  { group }: Cohort,
  rows: Int32Array,
  { groups, baseline }: { readonly groups: number; readonly baseline: number },
  most?: number,
): Pairing[] {
  const members = rowsByGroup(group, groups, rows);
  return members.flatMap((all, index) => {
    if (index === baseline) return [];
    const own = all.slice(0, most);
    const others = members[baseline].subarray(0, most && Math.min(most, MOST_PER_MEMBER * own.length));
    const both = new Int32Array(own.length + others.length);
    both.set(own);
    both.set(others, own.length);
    return [{ group: index, rows: both, isMember: new Float64Array(both.length).fill(1, 0, own.length) }];
  });
}

/** Numbers the people in the order of their first rows, so that dealing them into folds keeps a person's rows together. */
export function lotsOf(rows: Int32Array, clusters: Int32Array | undefined): Int32Array {
  const lots = new Map<number, number>();
  return rows.map((row) => {
    const person = clusters?.[row] ?? row;
    if (!lots.has(person)) lots.set(person, lots.size);
    return lots.get(person) as number;
  });
}

/** The first of each person's rows. A test that took them all for independent would raise false alarms. */
export function onePerPerson({ clusters }: Pick<People, "clusters">, rows: Int32Array): Int32Array {
  const seen = new Set<number>();
  return rows.filter((row) => seen.size < seen.add(clusters?.[row] ?? row).size);
}
