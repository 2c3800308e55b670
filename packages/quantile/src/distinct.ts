// A column's binned form: each row is a code among the column's distinct values. Nothing is lost, so coarser bins,
// counts and scores are all tables over the codes.
import type { Column } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { type Tally, tally } from "./numeric/tally.js";
import { takeValues } from "./take.js";

export interface Distinct {
  /** Ascending, and last NaN. A column with levels has them all, and some rows may have all of their column's. */
  readonly values: Float64Array;
  /** Each row's index among those. */
  readonly codes: Int32Array;
}

/** Up to here, passing over values that no row has is quicker than sorting the others. */
const MOST_VALUES_PER_ROW = 8;

export type Valued = Pick<Column, "levels" | "values">;

function present(numbers: Float64Array): Float64Array {
  const kept = new Float64Array(numbers.length);
  let count = 0;
  for (let row = 0; row < numbers.length; row++) if (!Number.isNaN(numbers[row])) kept[count++] = numbers[row];
  return kept.subarray(0, count);
}

function codesOf(numbers: Float64Array, values: Float64Array, areLevels: boolean): Int32Array {
  const codes = new Int32Array(numbers.length);
  const missing = values.length - 1;
  for (let row = 0; row < codes.length; row++) {
    const number = numbers[row];
    codes[row] = Number.isNaN(number) ? missing : areLevels ? number | 0 : countBelow(values, number, missing);
  }
  return codes;
}

export function findDistinct({ levels, values: numbers }: Valued): Distinct {
  const seen = levels ? Float64Array.from(levels.keys()) : tally(present(numbers)).values;
  const values = new Float64Array(seen.length + 1).fill(Number.NaN);
  values.set(seen);
  return { values, codes: codesOf(numbers, values, levels !== undefined) };
}

/** Some rows of it. Where values far outnumber those rows, only theirs are kept, so that a table over codes costs no more than they do. */
export function takeDistinct({ values, codes }: Distinct, rows: ArrayLike<number>, areLevels: boolean): Distinct {
  const taken = takeValues(codes, rows);
  if (areLevels || values.length <= MOST_VALUES_PER_ROW * rows.length) return { values, codes: taken };
  return findDistinct({ values: takeValues(values, taken) });
}

/** The rows with each code. With `people`, in which a person's rows are next to each other, each person counts once for it. */
export function countCodes({ values, codes }: Distinct, people?: Int32Array): Int32Array {
  const counts = new Int32Array(values.length);
  const counted = new Int32Array(values.length);
  for (let row = 0, person = 0; row < codes.length; row++) {
    if (!people || row === 0 || people[row] !== people[row - 1]) person++;
    counts[codes[row]] += Number(counted[codes[row]] !== person);
    counted[codes[row]] = person;
  }
  return counts;
}

/** The values that occur, and are not missing, with their counts. */
export function tallyCodes(distinct: Distinct, byCode: Int32Array = countCodes(distinct)): Tally {
  const [values, counts] = [distinct.values.slice(), byCode.slice()];
  let found = 0;
  let total = 0;
  for (let code = 0; code < values.length - 1; code++) {
    if (counts[code] === 0) continue;
    total += counts[code];
    values[found] = values[code];
    counts[found++] = counts[code];
  }
  return { values: values.subarray(0, found), counts: counts.subarray(0, found), total };
}
