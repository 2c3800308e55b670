import { createRandom } from "@fair/core";

/** Draws from each group, with replacement, as many rows as it has. `groups` lists each group's row indices. */
export function resampleWithinGroups(groups: readonly ArrayLike<number>[], seed: number): Int32Array {
  const random = createRandom(seed);
  const drawn = new Int32Array(groups.reduce((sum, rows) => sum + rows.length, 0));
  let next = 0;
  for (const rows of groups) {
    for (let i = 0; i < rows.length; i++) drawn[next++] = rows[random.below(rows.length)];
  }
  return drawn;
}
