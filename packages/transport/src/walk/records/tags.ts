// Learners deal people into folds and samples by a number. Were that a person's place in the table, everyone would be
// dealt anew when one person leaves.
import type { Table } from "@fair/core";
import { extendKey, getColumn, textKey } from "@fair/core/internal";
import { idText } from "./people.js";
import { clustersOf, inFittingOrder, type Records } from "./records.js";

const TAGS = 2 ** 30;

/** For each training row, a number for its cluster that follows from the ID. Without one it is the cluster's own. */
export function tagPeople(table: Table, id: string | undefined, records: Records): Int32Array {
  const clusters = clustersOf(records);
  if (id === undefined) return clusters;
  const { cells } = getColumn(table, id);
  const [order, tags, taken] = [inFittingOrder(records), new Int32Array(clusters.length), new Set<number>()];
  for (let place = 0, last = Number.NaN, key = 0; place < order.length; place++) {
    const row = order[place];
    if (clusters[row] !== place) {
      tags[row] = tags[order[clusters[row]]];
      continue;
    }
    const own = textKey(idText(cells[row]));
    // Rows with one ID are next to each other, and are several people if they were counted.
    [last, key] = [own, own === last ? key : own];
    while (taken.has(key % TAGS)) key = extendKey(key, 0);
    tags[row] = key % TAGS;
    taken.add(tags[row]);
  }
  return tags;
}
