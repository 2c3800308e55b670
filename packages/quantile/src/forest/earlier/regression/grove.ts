// Boosted oblivious trees: every node at one depth asks the same question, so a leaf's index is a few bits.
import { NEW_ROW, type Rows } from "../sample.js";
import { type Contrast, factorIn } from "./table.js";

/** Even trees were grown on the even folds and odd ones on the odd. A new row gets the mean of the two halves. */
export interface Grove {
  /** Absent when all strata share the trees. */
  readonly contrast?: Contrast;
  readonly depth: number;
  /** For each question of each tree: whether this column is above `lows` and at most `highs`. */
  readonly columns: Int32Array;
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly leaves: Float32Array;
}

function answer(places: Int32Array, values: Float64Array, low: number, high: number): void {
  for (let row = 0; row < places.length; row++) {
    places[row] = (places[row] << 1) | (+(values[row] > low) & +(values[row] <= high));
  }
}

function addLeaves(sums: Float64Array, leaves: Float32Array, places: Int32Array): void {
  for (let row = 0; row < places.length; row++) sums[row] += leaves[places[row]];
}

function addUnseen(
  { folds, strata }: Rows,
  { contrast }: Grove,
  even: Float64Array,
  odd: Float64Array,
  sums: Float64Array,
): void {
  for (let row = 0; row < sums.length; row++) {
    const unseen = folds[row] === NEW_ROW ? (even[row] + odd[row]) / 2 : folds[row] % 2 ? even[row] : odd[row];
    sums[row] += factorIn(contrast, strata[row]) * unseen;
  }
}

export function addGrove(grove: Grove, rows: Rows, columns: readonly Float64Array[], sums: Float64Array): void {
  const { depth, lows, highs, leaves } = grove;
  const { count } = rows;
  const halves = [new Float64Array(count), new Float64Array(count)];
  const places = new Int32Array(count);
  for (let tree = 0; tree * depth < lows.length; tree++) {
    places.fill(tree);
    for (let at = tree * depth; at < (tree + 1) * depth; at++)
      answer(places, columns[grove.columns[at]], lows[at], highs[at]);
    addLeaves(halves[tree % 2], leaves, places);
  }
  addUnseen(rows, grove, halves[0], halves[1], sums);
}
