// What the detector sees of a column: its value, and the two marks of a made-up number that trees cannot work out.

import type { Variable } from "../independence/sample.js";
import { scoreColumn } from "../independence/scores.js";

/** One input of the trees, in bins. Bin 0 holds missing cells. */
export interface Feature {
  readonly bins: Uint8Array;
  readonly binCount: number;
  readonly isOrdered: boolean;
}

/** As many as a byte holds. Rarer levels share the last. */
const MOST_LEVELS = 255;
/** Enough to part a heap from its neighbours; more only fit noise. */
const MOST_RANGES = 127;
/** The steps in which people and programs round, from fine to coarse. */
const STEPS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4].flatMap((power) => [10 ** power, 5 * 10 ** power]);
/** Of a step: what a decimal loses in binary. */
const ROUNDING = 1e-6;

export function binned(variable: Variable): Feature {
  const { values } = variable;
  const rows = new Int32Array(values.length).map((_, row) => row).filter((row) => !Number.isNaN(values[row]));
  const { codes, distinct, isOrdered } = scoreColumn(variable, rows);
  const counts = new Int32Array(distinct);
  for (const code of codes) counts[code]++;
  // A value that fills a range by itself gets a bin of its own.
  const full = isOrdered && distinct > MOST_RANGES ? (2 * rows.length) / MOST_RANGES : 1;
  let [bin, filled] = [0, full];
  const binOf = counts.map((count) => {
    if (filled + count > full) [bin, filled] = [Math.min(bin + 1, MOST_LEVELS), 0];
    filled += count;
    return bin;
  });
  const bins = new Uint8Array(values.length);
  for (const [i, row] of rows.entries()) bins[row] = binOf[codes[i]];
  return { bins, binCount: bin + 1, isOrdered };
}

/** The coarsest step of which a number is a multiple. */
function roundness(value: number): number {
  return STEPS.findLastIndex((step) => Math.abs(value / step - Math.round(value / step)) < ROUNDING);
}

const isNumber = ({ kind }: Variable): boolean => kind === "continuous" || kind === "integer";

/** A column's value and, for a number, how round it is and which of the `others` it equals, as when a bill is paid in full. */
export function featuresOf(variable: Variable, others: readonly Variable[]): Feature[] {
  if (!isNumber(variable)) return [binned(variable)];
  const numbers = others.filter((other) => other !== variable && isNumber(other));
  const matches = variable.values.map((value, row) => 1 + numbers.findIndex((other) => other.values[row] === value));
  const marks = [
    binned({ kind: "integer", values: variable.values.map(roundness) }),
    binned({ kind: "nominal", values: matches }),
  ];
  // A mark that never varies has the bin of missing cells and one more.
  return [binned(variable), ...marks.filter(({ binCount }) => binCount > 2)];
}
