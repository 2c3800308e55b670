import { FOLDS } from "../sample.js";
import { clamp } from "../search.js";
import { type Input, readInput } from "./inputs.js";
import { evaluateTerm, type Term } from "./terms.js";

/** A fitted function of the columns. Its numbers come once without each fold, and then once with all rows. */
export interface Predictor {
  readonly inputs: readonly Input[];
  readonly terms: readonly Term[];
  readonly coefficients: Float64Array;
  readonly levelEffects: readonly { readonly input: number; readonly effects: Float32Array }[];
  /** Predictions stay within these bounds. */
  readonly low: number;
  readonly high: number;
}

/** Adds to each row's sum its value times its fold's coefficient, which is `stride` after the fold's before. */
function addTerm(
  sums: Float64Array,
  values: Float64Array,
  coefficients: Float64Array,
  stride: number,
  folds: Int32Array,
): void {
  for (let i = 0; i < sums.length; i++) sums[i] += coefficients[folds[i] * stride] * values[i];
}

function addEffects(sums: Float64Array, codes: Float64Array, effects: Float32Array, folds: Int32Array): void {
  const levels = effects.length / (FOLDS + 1);
  for (let i = 0; i < sums.length; i++) sums[i] += effects[folds[i] * levels + codes[i]];
}

export function predict(predictor: Predictor, columns: readonly Float64Array[], folds: Int32Array): Float64Array {
  const { terms, coefficients, levelEffects, low, high } = predictor;
  const inputs = predictor.inputs.map((input) => readInput(input, columns[input.column]));
  const sums = new Float64Array(folds.length);
  const values = new Float64Array(folds.length);
  for (let k = 0; k < terms.length; k++) {
    addTerm(sums, evaluateTerm(terms[k], inputs, values), coefficients.subarray(k), terms.length, folds);
  }
  for (const { input, effects } of levelEffects) addEffects(sums, inputs[input], effects, folds);
  return sums.map((total) => clamp(total, low, high));
}
