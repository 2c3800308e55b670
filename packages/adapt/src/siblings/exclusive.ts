// Dummy columns of one category. Two rare ones seldom meet by chance either, so tests of pairs miss what the set shows.
import type { Cohort } from "../checks/cohort.js";

/** A set counts once independent columns would have met in this many rows: they then never meet once in 3,000 times. */
const FEWEST_EXPECTED_MEETINGS = 8;

interface Family {
  readonly names: string[];
  readonly isTaken: Uint8Array;
  taken: number;
  expectedMeetings: number;
}

/** Sets of binary variables of which no row has two at the higher level. Each keeps the order of `names`. */
export function exclusiveSets(cohort: Cohort, names: readonly string[]): string[][] {
  const everyRow = cohort.group.map((_, row) => row).filter((row) => cohort.weights?.[row] !== 0);
  const families: Family[] = [];
  for (const name of names) {
    const { kind, values } = cohort.column(name);
    const rows = kind === "binary" ? everyRow.filter((row) => values[row] === 1) : [];
    if (rows.length === 0) continue;
    // A rare column may fit several sets by chance, and the fullest is the least likely to be one of those.
    let [family] = families
      .filter(({ isTaken }) => !rows.some((row) => isTaken[row]))
      .sort((a, b) => b.taken - a.taken);
    if (!family) {
      family = { names: [], isTaken: new Uint8Array(values.length), taken: 0, expectedMeetings: 0 };
      families.push(family);
    }
    family.names.push(name);
    family.expectedMeetings += (rows.length * family.taken) / everyRow.length;
    family.taken += rows.length;
    for (const row of rows) family.isTaken[row] = 1;
  }
  return families.filter((one) => one.expectedMeetings >= FEWEST_EXPECTED_MEETINGS).map((one) => one.names);
}
