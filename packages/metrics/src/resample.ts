import { createRandom } from "@fair/core";
import type { Population, Stratum } from "./inputs/groups.js";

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

/**
 * The people of each part of the rows. One who has rows in several belongs to the first. In order of score, every data
 * set would get the same luck from one seed.
 */
function peopleIn(parts: readonly Int32Array[], people: Int32Array): Int32Array[] {
  const seen = new Set<number>();
  return parts.map((rows) =>
    rows
      .map((row) => people[row])
      .filter((person) => seen.size < seen.add(person).size)
      .sort(),
  );
}

/** People stay within their group and stratum, unless some are in several, as when the strata are a panel's years. */
function poolsOf(population: Population): Int32Array[] {
  const { strata, people } = population;
  const partsOf = ({ everyone, groups }: Stratum): Int32Array[] =>
    (groups.length > 0 ? groups : [everyone]).map(({ rows }) => rows);
  const cells = (strata.length > 0 ? strata : [population]).flatMap(partsOf);
  if (!people) return cells;
  const count = (rows: Int32Array): number => new Set(rows.map((row) => people[row])).size;
  const areApart = cells.reduce((sum, rows) => sum + count(rows), 0) === count(population.everyone.rows);
  return peopleIn(areApart ? cells : partsOf(population), people);
}

/** Gives the rows' weights in a resample of people. Each call overwrites the last one's. */
export function createResampler(population: Population): (seed: number) => Float64Array {
  const { people, everyone } = population;
  const pools = poolsOf(population);
  const weights = new Float64Array(population.weights.length);
  const copies = new Int32Array(people ? people.reduce((most, person) => Math.max(most, person)) + 1 : weights.length);
  return (seed) => {
    copies.fill(0);
    for (const person of resampleWithinGroups(pools, seed)) copies[person]++;
    for (const row of everyone.rows) weights[row] = population.weights[row] * copies[people ? people[row] : row];
    return weights;
  };
}
