// Rows that share an ID are one person. They resemble each other, so a rank or a resample that took them for
// independent would be too sure of itself.

import type { Table } from "@fair/core";
import { cellText, evenKey, extendKey, getColumn, isMissing, textKey } from "@fair/core/internal";
import { findCopies } from "./copies.js";
import { BYSTANDER, type Layout } from "./layout.js";
import type { Records } from "./records.js";
import { everyRow } from "./rows.js";

/** With fewer in a group, leaving a person out leaves too little, and the column hardly names people. */
const FEWEST_PEOPLE = 10;

/** pandas writes the ID 7 as "7.0", and R writes 100000 as "1e+05". Each is still the same person. */
export function idText(cell: unknown): string {
  const text = cellText(cell);
  return /^-?(\d+\.0+|\d(\.\d+)?e\+\d\d)$/.test(text) && Number.isSafeInteger(+text) ? String(+text) : text;
}

/** In place of an ID: whoever has this cell gets the same one of `count` evenly spread draws. */
export interface EvenDraw {
  readonly evenDraw: number;
  readonly count: number;
}

/** What the draws of the person with this ID depend on. */
export function idKey(cell: unknown): number {
  const { evenDraw, count } = cell as EvenDraw;
  return evenDraw === undefined ? textKey(idText(cell)) : evenKey(evenDraw, count);
}

/** For each row, the first row of its group that has its ID. */
function findPeople(table: Table, id: string | undefined, group: Int32Array): Int32Array {
  const people = everyRow(group.length);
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

/** With an ID, the rows in an order that follows from it and then from what they hold, and is as good as random. */
function orderRows(table: Table, id: string | undefined, { group, values, weights }: Records): Int32Array {
  const rows = everyRow(group.length);
  if (id === undefined) return rows;
  const ids = Float64Array.from(getColumn(table, id).cells, (cell) => textKey(idText(cell)));
  const contents = ids.slice();
  for (const column of [group, ...values.values(), weights ?? []]) {
    for (let row = 0; row < column.length; row++) contents[row] = extendKey(contents[row], column[row]);
  }
  return rows.sort((a, b) => ids[a] - ids[b] || contents[a] - contents[b] || a - b);
}

/** Joins the rows that either list says are one, and numbers each person by their first place in `order`. */
function numberPeople(order: Int32Array, ...links: readonly (Int32Array | undefined)[]): Int32Array {
  const parents = everyRow(order.length);
  const rootOf = (start: number): number => {
    let row = start;
    for (; parents[row] !== row; row = parents[row]) parents[row] = parents[parents[row]];
    return row;
  };
  for (const firsts of links) for (const [row, first] of firsts?.entries() ?? []) parents[rootOf(row)] = rootOf(first);
  const places = new Int32Array(order.length);
  for (let place = order.length - 1; place >= 0; place--) places[rootOf(order[place])] = place;
  return places.map((_, row) => places[rootOf(row)]);
}

/** Rows that are fitted on know whose they are, so that their ranks leave that person out. `copies` counts repeated rows. */
export function identifyPeople(table: Table, layout: Layout, records: Records): { records: Records; copies: number } {
  const order = orderRows(table, layout.id, records);
  // The people of a counted row share its ID, and are still many.
  const byId = findPeople(table, records.counts ? undefined : layout.id, records.group);
  const copied = findCopies(layout, records);
  const copies = copied?.filter((first, row) => byId[first] !== byId[row]).length ?? 0;
  return { records: { ...records, order, clusters: numberPeople(order, byId, copied) }, copies };
}
