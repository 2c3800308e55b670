// Unordered levels are coded by their names. Draws go by the order in which levels first occur, so that renaming one
// changes no twin.
import type { ColumnSchema } from "@fair/core";
import { cellNumber } from "@fair/core/internal";

/** Whether only their names put a column's levels in order. */
export function isUnordered({ kind, levels = [] }: ColumnSchema): boolean {
  return kind === "nominal" || (kind === "binary" && levels.some((level) => Number.isNaN(cellNumber(level))));
}

/** A column's level codes as they first occur among `rows`, and then those that never do. */
export function orderOfAppearance(
  { levels = [] }: ColumnSchema,
  codes: Float64Array,
  rows: Iterable<number>,
): Int32Array {
  const seen = new Set<number>();
  for (const row of rows) {
    if (!Number.isNaN(codes[row]) && seen.add(codes[row]).size === levels.length) break;
  }
  return Int32Array.from(new Set([...seen, ...levels.keys()]));
}

const knownPlaces = new WeakMap<Int32Array, Int32Array>();

/** The place of each level code in an order of the levels. They are found once, however few rows each call brings. */
export function placesIn(order: Int32Array): Int32Array {
  const known = knownPlaces.get(order);
  if (known) return known;
  const places = new Int32Array(order.length);
  knownPlaces.set(order, places);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}
