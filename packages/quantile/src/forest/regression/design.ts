// A sample as a regression reads it, worked out once for all the rounds of a fit.
import { differIn, differInParents } from "../differences.js";
import type { Sample } from "../sample.js";
import { accumulate, sum } from "../vectors.js";
import { type Axis, type Input, readInputs, readParent } from "./inputs.js";
import { countValues } from "./support.js";
import { type Contrast, type Positions, positionsOn } from "./table.js";

/** Beyond this many inputs, further categories go into tables, whose cost does not grow with the square. */
const MOST_DUMMY_INPUTS = 128;
/** Only this many of the largest strata can differ in more than level and spread. */
const MOST_CONTRASTS = 8;

export interface PlacedAxis extends Positions {
  readonly axis: Axis;
}

/** The inputs that are not zero, row after row. */
export interface SparseInputs {
  readonly starts: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

export interface Design {
  readonly sample: Sample;
  readonly inputs: readonly Input[];
  /** This many of the inputs, at the front, are plain. */
  readonly plainCount: number;
  readonly sparse: SparseInputs;
  /** One input in every row. Those that are asked for are kept, since each round asks again. */
  readonly valuesOf: (input: number) => Float64Array;
  /** For each input, the rows of each stratum in which it is not zero. */
  readonly counts: readonly Int32Array[];
  readonly axes: readonly PlacedAxis[];
  /** Every stratum but the largest. */
  readonly others: readonly number[];
  readonly contrasts: readonly Contrast[];
  /** Whether the strata plainly differ, in the target or in a parent. */
  readonly differ: boolean;
}

function countNonzero(column: Float64Array, starts: Int32Array): void {
  for (let row = 0; row < column.length; row++) starts[row + 1] += Number(column[row] !== 0);
}

function appendNonzero(column: Float64Array, index: number, next: Int32Array, { indices, values }: SparseInputs): void {
  for (let row = 0; row < column.length; row++) {
    if (column[row] === 0) continue;
    indices[next[row]] = index;
    values[next[row]++] = column[row];
  }
}

function toSparse(count: number, dense: readonly Float64Array[]): SparseInputs {
  const starts = new Int32Array(count + 1);
  for (const column of dense) countNonzero(column, starts);
  accumulate(starts);
  const sparse = { starts, indices: new Int32Array(starts[count]), values: new Float64Array(starts[count]) };
  const next = starts.slice();
  for (let index = 0; index < dense.length; index++) appendNonzero(dense[index], index, next, sparse);
  return sparse;
}

function rankStrata({ count, strata, strataCount, weights }: Sample): Contrast[] {
  const totals = new Float64Array(strataCount);
  for (let row = 0; row < count; row++) totals[strata[row]] += weights[row];
  const everyone = sum(totals);
  return Array.from(totals, (total, stratum) => ({ stratum, share: total / everyone }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
}

export function placeAxis(axis: Axis, values: Float64Array): PlacedAxis {
  const { cells, fractions } = positionsOn(axis, values);
  return { axis, cells, fractions };
}

export function toDesign(sample: Sample): Design {
  const [plain, optional]: Input[][] = [[], []];
  const axes: PlacedAxis[] = [];
  for (const [index, column] of sample.columns.entries()) {
    const reading = readParent(column, index, MOST_DUMMY_INPUTS - plain.length - optional.length);
    plain.push(...reading.plain);
    optional.push(...reading.optional);
    if (reading.axis) axes.push(placeAxis(reading.axis, column.values));
  }
  const inputs = [...plain, ...optional];
  const ranked = rankStrata(sample);
  const read = (input: Input): Float64Array => readInputs(input, sample.columns[input.column].values);
  const kept: Float64Array[] = [];
  const dense = inputs.map(read);
  return {
    sample,
    inputs,
    plainCount: plain.length,
    sparse: toSparse(sample.count, dense),
    valuesOf(input) {
      kept[input] ??= read(inputs[input]);
      return kept[input];
    },
    counts: dense.map((values) => countValues(sample, values)),
    axes,
    others: ranked.slice(1).map(({ stratum }) => stratum),
    differ: differIn(sample, sample.y) || differInParents(sample),
    // With two strata, one's contrast is the other's.
    contrasts: ranked.length > 2 ? ranked.slice(0, MOST_CONTRASTS) : ranked.slice(1),
  };
}
