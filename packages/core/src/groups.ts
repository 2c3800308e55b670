// Sorts rows into the groups that some columns define, labels them, and finds the one that a caller names.
import { FairError } from "./errors.js";
import { cellText, looseLabel } from "./table/cells.js";
import type { Column, ColumnSchema, Label } from "./table/schema.js";
import { quote, quoteList } from "./wording.js";

const JOINT = " & ";

/** One group: a label, or one label for each of the columns that define the groups. */
export type GroupName = Label | readonly Label[];

/** One combination of levels that occurs. */
export interface Group {
  readonly label: string;
  /** Its level in each column. */
  readonly codes: readonly number[];
  readonly rows: Int32Array;
}

export function labelGroup(columns: readonly ColumnSchema[], codes: readonly number[]): string {
  return codes.map((code, i) => columns[i].levels?.[code] ?? code).join(JOINT);
}

/** The groups among `rows`, in the order of the levels. A row that lacks a level is in none. */
export function groupRows(columns: readonly Column[], rows: Iterable<number> = columns[0].values.keys()): Group[] {
  const found = new Map<string | number, number[]>();
  const codesAt = (row: number): number[] => columns.map(({ values }) => values[row]);
  for (const row of rows) {
    const key = columns.length === 1 ? columns[0].values[row] : codesAt(row).join();
    if (!found.get(key)?.push(row)) found.set(key, [row]);
  }
  return Array.from(found.values(), (rows) => ({ codes: codesAt(rows[0]), rows: Int32Array.from(rows) }))
    .filter(({ codes }) => !codes.some(Number.isNaN))
    .sort((a, b) => a.codes.reduce((order, code, i) => order || code - b.codes[i], 0))
    .map((group) => ({ ...group, label: labelGroup(columns, group.codes) }));
}

/** The index of a label, or -1. "1.0" finds 1 and "TRUE" finds true; "M" finds "m" only with `anyCase`. */
export function findLabel(labels: readonly string[], name: GroupName, anyCase: boolean = false): number {
  const wanted = [name].flat().map(cellText).join(JOINT);
  const plain = (part: string): string => (anyCase || /^-?\d+$/.test(looseLabel(part)) ? looseLabel(part) : part);
  const spelling = (label: string): string => label.split(JOINT).map(plain).join(JOINT);
  const spellings = labels.map(spelling);
  const alike = spellings.indexOf(spelling(wanted));
  const isUnique = alike === spellings.lastIndexOf(spelling(wanted));
  return labels.includes(wanted) || !isUnique ? labels.indexOf(wanted) : alike;
}

interface GroupSearch {
  /** What the caller wants the group for, such as "baseline". */
  readonly role: string;
  readonly column?: string;
  readonly code?: "unknown-group" | "unknown-baseline";
  /** For results that only describe groups. A fit, whose baseline ends up in every twin, takes the exact spelling. */
  readonly anyCase?: boolean;
}

/** The error suggests no nearest label, since the nearest to "male" is "female". */
export function findGroup<Found extends { readonly label: string }>(
  groups: readonly Found[],
  name: GroupName,
  { role, column, code = "unknown-group", anyCase }: GroupSearch,
): Found {
  const labels = groups.map(({ label }) => label);
  const found = groups[findLabel(labels, name, anyCase)];
  if (found) return found;
  const known =
    labels.length > 0
      ? `The groups are ${quoteList(labels, 30)}.`
      : "No row has a group: each has a missing cell there.";
  const message = `The ${role} ${quote([name].flat().join(JOINT))} does not occur. ${known}`;
  throw new FairError(code, message, { column });
}
