import { sortNumbers } from "../kernels/sort.js";

/** The distinct values in order, and how often each occurs. */
export interface Tally {
  readonly values: Float64Array;
  readonly counts: Int32Array;
  readonly total: number;
}

/** Whole numbers within this of 0 are counted in a table, once there are more of them than this. */
const SMALL = 512;

/** Most columns are small whole numbers, which can be counted without sorting. Undefined for any other. */
function countWholes(numbers: Float64Array): Tally | undefined {
  const counts = new Int32Array(2 * SMALL);
  for (let i = 0; i < numbers.length; i++) {
    if (!(Math.abs(numbers[i]) < SMALL && Number.isInteger(numbers[i]))) return undefined;
    counts[SMALL + (numbers[i] | 0)]++;
  }
  const values = new Float64Array(counts.length);
  let found = 0;
  for (let place = 0; place < counts.length; place++) {
    if (counts[place] === 0) continue;
    values[found] = place - SMALL;
    counts[found++] = counts[place];
  }
  return { values: values.slice(0, found), counts: counts.slice(0, found), total: numbers.length };
}

function countRuns(sorted: Float64Array): Tally {
  const values = new Float64Array(sorted.length);
  const counts = new Int32Array(sorted.length);
  let found = 0;
  for (let i = 0; i < sorted.length; i++) {
    if (i === 0 || sorted[i] !== sorted[i - 1]) values[found++] = sorted[i] + 0;
    counts[found - 1]++;
  }
  return { values: values.slice(0, found), counts: counts.slice(0, found), total: sorted.length };
}

/** The numbers must not hold NaN. */
export function tally(numbers: Float64Array): Tally {
  return numbers.length > SMALL
    ? (countWholes(numbers) ?? countRuns(sortNumbers(numbers)))
    : countRuns(numbers.toSorted());
}
