import { FairError, type Label, type Table } from "@fair/core";
import { checkOptions, countAtMost, countBelow, findColumn, getColumn, is, quote } from "@fair/core/internal";
import type { Transformed } from "@fair/transport";
import { idText, type People, type Twins } from "@fair/transport/internal";

/** Which people to show, and which of their columns. */
export interface TwinOptions {
  /** Indices, from 0, of rows as they were passed in. Default: all, unless `ids` is given. */
  readonly rows?: readonly number[];
  /** Values of the ID column. */
  readonly ids?: readonly Label[];
  /** The columns to show. Default: those of the graph, in causal order. */
  readonly columns?: readonly string[];
  /** Whether the people are among the "training" rows (the default) or the "test" rows. */
  readonly set?: "training" | "test";
}

/** One column of a person, beside their twin's. */
export interface TwinVariable {
  /** The column's name. */
  readonly name: string;
  /** The person's cell. */
  readonly observed: unknown;
  /** The twin's cell. */
  readonly twin: unknown;
  /** The person's rank among people like them in their own group, which the twin has in the baseline. */
  readonly rank?: number;
  /** Set when the twin rests on extrapolation in this column. */
  readonly outside?: true;
}

/** A person beside their twin. */
export interface Twin {
  /** The row's index as it was passed in. */
  readonly row: number;
  /** The person's ID. */
  readonly id?: unknown;
  /** The person's own group. */
  readonly group: string;
  /** The columns asked for. */
  readonly variables: readonly TwinVariable[];
}

type Shown = Pick<People, "table" | "kept" | "dropped" | "group">;

/** Rows as they were read, and their twins. */
interface AdaptedRows {
  readonly people: Shown;
  readonly result: Transformed<Table>;
}

/** What a summary says of the ID, the groups and the variables. */
interface Names {
  readonly id?: string;
  readonly groups: readonly { readonly label: string }[];
  readonly variables: readonly { readonly name: string }[];
}

export function adaptedRows(twins: Twins): AdaptedRows {
  return { people: twins.people, result: twins.describe({ apart: true }) };
}

function findPlaces(id: string | undefined, { table, kept, dropped }: Shown, { rows, ids }: TwinOptions): number[] {
  if (!rows && !ids) return Array.from(kept.keys());
  const byIndex = (rows ?? []).flatMap((row) => {
    // A counted row has a place for each of its people.
    const [first, end] = [countBelow(kept, row), countAtMost(kept, row)];
    if (end > first && kept[first] === row) return Array.from({ length: end - first }, (_, i) => first + i);
    const why = dropped.includes(row)
      ? "it was dropped for a missing value"
      : `indices run from 0 to ${new Set(kept).size + dropped.length - 1}`;
    throw new FairError("unknown-row", `There is no twin for row index ${row}: ${why}.`);
  });
  if (!ids) return byIndex;
  if (id === undefined)
    throw new FairError("invalid-option", 'Finding people by "ids" needs an ID column at fit time.');
  const placesOf = new Map(ids.map((wanted) => [idText(wanted), [] as number[]]));
  for (const [place, cell] of Array.from(getColumn(table, id).cells).entries()) placesOf.get(idText(cell))?.push(place);
  for (const [wanted, places] of placesOf) {
    if (places.length === 0)
      throw new FairError("unknown-row", `No row has ${quote(wanted)} in ${quote(id)}.`, { column: id });
  }
  return [...byIndex, ...[...placesOf.values()].flat()];
}

export function listTwins(
  { id, groups, variables }: Names,
  sets: Partial<Record<"training" | "test", AdaptedRows>>,
  options: TwinOptions,
): Twin[] {
  checkOptions("twins", options, { rows: is.list, ids: is.list, columns: is.texts, set: is.oneOf("training", "test") });
  const rows = sets[options.set ?? "training"];
  if (!rows) throw new FairError("invalid-option", "There are no test rows, as none were given at fit time.");
  const { people, result } = rows;
  const ranks = new Map(Object.entries(result.ranks));
  const columns = (
    options.columns ?? variables.map(({ name }) => name).filter((name) => findColumn(people.table, name))
  ).map((name) => ({
    name,
    observed: getColumn(people.table, name).cells,
    twins: getColumn(result.data, name).cells,
  }));
  const outside = new Map(result.outside.map(({ row, columns }) => [row, columns]));
  const ids = id === undefined ? undefined : getColumn(people.table, id).cells;
  return findPlaces(id, people, options).map((place) => ({
    row: people.kept[place],
    ...(ids && { id: ids[place] }),
    group: groups[people.group[place]].label,
    variables: columns.map(({ name, observed, twins }): TwinVariable => {
      const rank = ranks.get(name)?.[place] ?? Number.NaN;
      const isOutside = outside.get(people.kept[place])?.includes(name);
      return {
        name,
        observed: observed[place],
        twin: twins[place],
        ...(rank >= 0 && { rank }),
        ...(isOutside && { outside: true }),
      };
    }),
  }));
}
