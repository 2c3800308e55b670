// The adjusted gap, for the checks of a fit.
import type { People, WalkProblem } from "@fair/transport/internal";
import { pairWithBaseline, shuffledRows } from "../checks/cohort.js";
import type { Variable } from "../checks/independence/sample.js";
import { Comparison } from "./estimator/comparison.js";
import { isCategory } from "./estimator/control.js";
import { readPair } from "./estimator/pair.js";
import { partitionBy, sizesOf } from "./estimator/partition.js";

/** Of each category but the widest. A check cannot refuse, and time grows with the cube of the levels. */
const MOST_LEVELS = 300;

/** Leaves out the rows with a rare level. To merge those levels would leave the groups unlike. */
function withCommonLevels(rows: Int32Array, causes: readonly Variable[]): Int32Array {
  const categories = causes.filter(isCategory).map((cause) => partitionBy(cause, rows));
  const further = categories.sort((a, b) => b.size - a.size).slice(1);
  const tests = further.map((levels) => {
    const sizes = sizesOf(levels);
    const kept = new Set([...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_LEVELS));
    return (place: number): boolean => kept.has(levels.codes[place]);
  });
  return rows.filter((_, place) => tests.every((isCommon) => isCommon(place)));
}

/** Each group's label and comparison, among rows with an outcome: at most `most` a side. It skips a group without counterparts. */
export function* compareBeyond(
  { groups, layout }: WalkProblem,
  people: People,
  outcome: Float64Array,
  causes: readonly Variable[],
  most?: number,
): Generator<[string, Comparison]> {
  const shuffled = shuffledRows(people, [{ kind: "continuous", values: outcome }, ...causes]);
  const rows = withCommonLevels(
    shuffled.filter((row) => !Number.isNaN(outcome[row])),
    causes,
  );
  for (const pairing of pairWithBaseline(people, rows, { groups: groups.length, baseline: layout.target }, most)) {
    const comparison = Comparison.of(readPair(people, pairing, causes));
    if (comparison) yield [groups[pairing.group], comparison];
  }
}
