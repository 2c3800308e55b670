// The rows to score: which of them the model can read, and whose twins differ from them.
import { type Table, takeRows } from "@fair/core";
import { FEWEST_PEOPLE, findColumn, getColumn, isMissing, readWeights, withPlainNumbers } from "@fair/core/internal";
import type { RejectedRow } from "@fair/transport";
import { groupLabels, idText, type Layout, layoutOf, movingRows, readRecords } from "@fair/transport/internal";
import type { AnyModel } from "../stream/any-model.js";
import type { FairScoreOptions } from "./options.js";

export interface People {
  /** The model's, for rows without an ID and under the caller's policy for blanks. */
  readonly layout: Layout;
  /** The rows that have twins. Messages name them by their places in the input. */
  readonly table: Table;
  readonly kept: Int32Array;
  readonly dropped: readonly number[];
  readonly rejected: readonly RejectedRow[];
  /** Each row's group, unless the model passes over it. */
  readonly groups: readonly (string | undefined)[];
  /** 1 for a row that is not its own twin. */
  readonly moves: Uint8Array;
  readonly id?: string;
}

export function walkedColumns({ protectedColumns, inputs }: Layout): string[] {
  return [...protectedColumns.map(({ name }) => name), ...inputs];
}

/** A twin must not depend on the outcome, which a rule may name, or on how many people a row stands for. */
export function forWalk(layout: Layout, table: Table): Table {
  const walked = new Set(walkedColumns(layout).map((name) => getColumn(table, name)));
  return { ...table, columns: [...walked] };
}

export function screen(
  layout: Layout,
  table: Table,
  policy: Pick<FairScoreOptions, "unseen" | "badRows">,
): ReturnType<typeof readRecords> {
  return readRecords(forWalk(layout, table), layout, layout.inputs, policy);
}

export function readPeople(model: AnyModel, written: Table, options: FairScoreOptions): People {
  const fitted = layoutOf(model);
  const layout = { ...fitted, id: undefined, missing: options.missing ?? fitted.missing };
  const ids = options.id ? getColumn(written, options.id, "the ID") : fitted.id && findColumn(written, fitted.id);
  const valued = written.columns.filter((column) => column !== ids).map(({ name }) => name);
  const whole = withPlainNumbers(written, valued);
  const { records, kept, dropped, rejected } = screen(layout, whole, options);
  const labels = groupLabels(layout);
  const moves = new Uint8Array(kept.length);
  for (const row of movingRows(layout, records.group)) moves[row] = 1;
  return {
    ...{ layout, kept, dropped, rejected, moves },
    table: { indices: kept, ...takeRows(whole, kept) },
    groups: Array.from(records.group, (group) => labels[group]),
    id: ids ? ids.name : undefined,
  };
}

/** One group of the rows that a final map is learned from. */
export interface Reference {
  readonly label: string;
  /** Those with any weight. */
  readonly rows: readonly number[];
  readonly weights: Float64Array;
  /** Whether the rows from `start` and before `end` are those of at least `fewest` people. */
  hasPeople(rows: ArrayLike<number>, start: number, end: number, fewest?: number): boolean;
}

/** The groups, the largest first. Weights and counts apply where the rows have the model's columns for them. */
export function referenceGroups({ summary }: AnyModel, { table, groups, id }: People): Reference[] {
  const [given, counts] = [summary.weights, summary.counts].map((name) =>
    name && findColumn(table, name) ? readWeights(table, name, (row) => groups[row] !== undefined) : undefined,
  );
  const weights = Float64Array.from(groups, (_, row) => (given?.[row] ?? 1) * (counts?.[row] ?? 1));
  const ids = id === undefined || counts ? [] : getColumn(table, id).cells;
  const persons = groups.map((_, row) => (isMissing(ids[row]) ? row : idText(ids[row])));
  const hasPeople: Reference["hasPeople"] = (rows, start, end, fewest = FEWEST_PEOPLE) => {
    const seen = new Set<string | number>();
    let count = 0;
    for (let i = start; i < end && count < fewest; i++) {
      if (seen.size < seen.add(persons[rows[i]]).size) count += counts?.[rows[i]] ?? 1;
    }
    return count >= fewest;
  };
  const members = new Map<string, number[]>();
  for (const [row, label] of groups.entries()) {
    if (label !== undefined && weights[row] > 0 && !members.get(label)?.push(row)) members.set(label, [row]);
  }
  return Array.from(members, ([label, rows]) => ({ label, rows, weights, hasPeople })).sort(
    (a, b) => b.rows.length - a.rows.length || (a.label < b.label ? -1 : 1),
  );
}
