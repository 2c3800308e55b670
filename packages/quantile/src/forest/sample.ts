// The training rows, in an order that follows from whose they are. One person leaving then disturbs nobody else's
// fold, and the first rows of any set are a random sample of it.
import { type ColumnSchema, keyedUniform } from "@fair/core";
import { countCodes, type Distinct } from "../distinct.js";
import { sortNumbers } from "../kernels/sort.js";
import type { TrainingData } from "../learner.js";
import { distinctOf, SharedColumn } from "../shared-column.js";
import { takeValues } from "../take.js";
import { largest, scaled, sum } from "./vectors.js";

/** People are dealt into this many folds, and a training row is answered without its own. */
export const FOLDS = 8;

export interface SampleColumn extends Distinct {
  readonly schema: ColumnSchema;
}

export interface Sample {
  readonly count: number;
  /** Each row's index in the data. */
  readonly order: Int32Array;
  readonly columns: readonly SampleColumn[];
  readonly y: Float64Array;
  readonly strata: Int32Array;
  readonly strataCount: number;
  /** How many people each stratum has. */
  readonly people: Int32Array;
  /** They sum to the effective number of independent rows, so that evidence is not overstated. */
  readonly weights: Float64Array;
  /** A random word for each row's person. A person's rows are next to each other. */
  readonly keys: Int32Array;
  /** Where each fold's rows start, and then where the last ends. */
  readonly starts: Int32Array;
}

export function foldsOf(seed: number, clusters: Int32Array): Int32Array {
  const folds = new Int32Array(clusters.length);
  for (let row = 0; row < folds.length; row++) folds[row] = keyedUniform(seed, clusters[row]) * FOLDS;
  return folds;
}

/** Turns weights into shares of the largest, and returns the sum of the squares of each person's. */
function squareByPerson(weights: Float64Array, keys: Int32Array, most: number): number {
  let squares = 0;
  for (let row = 0, person = 0; row < keys.length; row++) {
    weights[row] = Math.max(weights[row] / most, 1e-12);
    person += weights[row];
    if (row + 1 < keys.length && keys[row + 1] === keys[row]) continue;
    squares += person * person;
    person = 0;
  }
  return squares;
}

/** Scales weights to Kish's effective sample size, counting a person's rows as one heavy row. It uses them up. */
function effectiveWeights(weights: Float64Array, keys: Int32Array): Float64Array {
  const squares = squareByPerson(weights, keys, largest(weights));
  return scaled(weights, sum(weights) / squares);
}

/** Gives each row its person's draw, and a number to be sorted by, in whose low bits its index rides. */
function drawRows(draws: Float64Array, packed: Float64Array, room: number, seed: number, clusters?: Int32Array): void {
  for (let row = 0; row < draws.length; row++) {
    draws[row] = keyedUniform(seed, clusters ? clusters[row] : row);
    packed[row] = Math.floor((draws[row] * 2 ** 53) / room) * room + row;
  }
}

function unpack(
  { order, keys, starts }: Pick<Sample, "order" | "keys" | "starts">,
  sorted: Float64Array,
  draws: Float64Array,
  room: number,
): void {
  for (let place = 0; place < order.length; place++) {
    order[place] = sorted[place] - Math.floor(sorted[place] / room) * room;
    keys[place] = draws[order[place]] * 2 ** 32;
    starts[1 + Math.floor(draws[order[place]] * FOLDS)]++;
  }
}

export function toSample({ x, y, weights, clusters }: TrainingData, seed: number): Sample {
  const count = y.length;
  const room = 2 ** Math.max(21, 32 - Math.clz32(count));
  const [draws, packed] = [new Float64Array(count), new Float64Array(count)];
  const [order, keys, starts] = [new Int32Array(count), new Int32Array(count), new Int32Array(FOLDS + 1)];
  drawRows(draws, packed, room, seed, clusters);
  unpack({ order, keys, starts }, sortNumbers(packed), draws, room);
  for (let fold = 0; fold < FOLDS; fold++) starts[fold + 1] += starts[fold];
  const strata = x.strata ? takeValues(new Int32Array(x.strata), order) : new Int32Array(count);
  const strataCount = 1 + largest(strata);
  return {
    count,
    order,
    columns: x.columns.map((column) => {
      const shared = column instanceof SharedColumn ? column : new SharedColumn(column, column.values);
      return { schema: column, ...distinctOf(shared, order) };
    }),
    y: takeValues(y, order),
    strata,
    strataCount,
    people: countCodes({ values: new Float64Array(strataCount), codes: strata }, keys),
    weights: effectiveWeights(
      weights ? takeValues(new Float64Array(weights), order) : new Float64Array(count).fill(1),
      keys,
    ),
    keys,
    starts,
  };
}

/** The weight of each stratum's rows with each code below `size`, stratum after stratum. */
export function sumByStratum(
  codes: Int32Array,
  size: number,
  { strata, strataCount }: Sample,
  weights: Float64Array,
): Float64Array {
  const sums = new Float64Array(strataCount * size);
  for (let row = 0; row < codes.length; row++) sums[strata[row] * size + codes[row]] += weights[row];
  return sums;
}
