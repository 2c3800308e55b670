import { FairError } from "@fair/core";
import { plural, quote } from "@fair/core/internal";

/** A sample: one list of coordinates per point, all of one length. */
export type Points = readonly ArrayLike<number>[];

export function isList(value: unknown): value is ArrayLike<number> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Refuses anything but a list of finite numbers, of the given length if there is one. `what` opens the message. */
export function checkNumbers(values: ArrayLike<number>, what: string, length?: number): void {
  if (!isList(values)) {
    throw new FairError("invalid-numbers", `${what} must be a list of numbers, but is ${quote(values)}.`);
  }
  if (length !== undefined && values.length !== length) {
    throw new FairError("size-mismatch", `${what} must have ${plural(length, "number")}, but has ${values.length}.`);
  }
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i])) continue;
    const found = typeof values[i] === "string" ? `the text ${quote(values[i])}` : quote(values[i]);
    throw new FairError("invalid-numbers", `${what} must hold finite numbers, but has ${found} at index ${i}.`);
  }
}

/** Checks rows of numbers and gives their length. `what` names one row, such as "source point". */
export function checkRows(rows: Points, what: string, length?: number): number {
  if (!Array.isArray(rows) || !rows[0]?.length) {
    const message = `At least one ${what} is needed. Pass an array of arrays of numbers, such as [[1], [2]].`;
    throw new FairError("invalid-numbers", message);
  }
  const expected = length ?? rows[0].length;
  for (let i = 0; i < rows.length; i++) checkNumbers(rows[i], `The ${what} at index ${i}`, expected);
  return expected;
}

export function sumOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** Checked weights, all 1 by default. `option` names them in messages. */
export function readPointWeights(weights: ArrayLike<number> | undefined, count: number, option: string): Float64Array {
  if (weights === undefined) return new Float64Array(count).fill(1);
  checkNumbers(weights, `The option ${quote(option)}`, count);
  const values = Float64Array.from(weights);
  const negative = values.findIndex((weight) => weight < 0);
  if (negative >= 0) {
    const message = `The option ${quote(option)} has the negative weight ${values[negative]} at index ${negative}.`;
    throw new FairError("invalid-weights", message, { rows: [negative] });
  }
  const total = sumOf(values);
  if (total > 0 && Number.isFinite(total)) return values;
  throw new FairError("invalid-weights", `The weights in ${quote(option)} must have a positive, finite sum.`);
}

/** Weights scaled to sum to 1. */
export function sharesOf(weights: Float64Array): Float64Array {
  const total = sumOf(weights);
  return weights.map((weight) => weight / total);
}

/** Weights of two samples. Each side is scaled to sum to 1. */
export interface SampleWeights {
  /** One weight of at least 0 per source point. Default: equal. */
  readonly sourceWeights?: ArrayLike<number>;
  /** One weight of at least 0 per target point. Default: equal. */
  readonly targetWeights?: ArrayLike<number>;
}

export const numbersRule: { expected: string; accepts: (value: unknown) => boolean } = {
  expected: "a list of numbers",
  accepts: isList,
};
