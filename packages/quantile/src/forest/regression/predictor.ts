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

export function predict(predictor: Predictor, columns: readonly Float64Array[], folds: Int32Array): Float64Array {
  const { terms, coefficients, levelEffects, low, high } = predictor;
  const inputs = predictor.inputs.map((input) => readInput(input, columns[input.column]));
  const sums = new Float64Array(folds.length);
  const values = new Float64Array(folds.length);
  for (let k = 0; k < terms.length; k++) {
    evaluateTerm(terms[k], inputs, values);
    for (let i = 0; i < sums.length; i++) sums[i] += coefficients[folds[i] * terms.length + k] * values[i];
  }
  for (const { input, effects } of levelEffects) {
    const { levels } = predictor.inputs[input] as Input & { as: "level" };
    for (let i = 0; i < sums.length; i++) sums[i] += effects[folds[i] * levels + inputs[input][i]];
  }
  for (let i = 0; i < sums.length; i++) sums[i] = clamp(sums[i], low, high);
  return sums;
}
