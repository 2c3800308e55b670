// Rows that share an ID are one person. They resemble each other, so a rank or a resample that took them for
// independent would be too sure of itself.
import type { Table } from "@fair/core";
import { cellText, getColumn, isMissing } from "@fair/core/internal";
import { BYSTANDER } from "./layout.js";

/** With fewer in a group, leaving a person out leaves too little, and the column hardly names people. */
const FEWEST_PEOPLE = 10;

/** pandas writes the ID 7 as "7.0", and R writes 100000 as "1e+05". Each is still the same person. */
export function idText(cell: unknown): string {
  const text = cellText(cell);
  return /^-?(\d+\.0+|\d(\.\d+)?e\+\d\d)$/.test(text) && Number.isSafeInteger(+text) ? String(+text) : text;
}

/** For each row, the first row of its group that has its ID. */
export function findPeople(table: Table, id: string | undefined, group: Int32Array): Int32Array {
  const people = Int32Array.from(group.keys());
  if (id === undefined) return people;
  const { cells } = getColumn(table, id);
  const firstRows: Map<string, number>[] = [];
  for (let row = 0; row < group.length; row++) {
    if (group[row] === BYSTANDER || isMissing(cells[row])) continue;
    firstRows[group[row]] ??= new Map();
    const text = idText(cells[row]);
    const first = firstRows[group[row]].get(text);
    if (first === undefined) firstRows[group[row]].set(text, row);
    else people[row] = first;
  }
  return people.map((first, row) => (first !== row && firstRows[group[row]].size >= FEWEST_PEOPLE ? first : row));
}
