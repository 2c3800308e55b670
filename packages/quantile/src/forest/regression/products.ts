// Screens pairs of inputs for products that the residuals ask for. The lines then decide whether they stay.
import { dot, sum, times } from "../sample.js";
import type { Design } from "./design.js";
import { type Input, readInputs } from "./inputs.js";
import type { Working } from "./table-fit.js";

/** A product of inputs, with its value in each row. */
export interface Feature {
  readonly factors: readonly Input[];
  readonly values: Float64Array;
}

/** Only the strongest inputs are paired, which keeps the search linear in the number of parents. */
const MOST_PAIRED = 12;
export const PRODUCTS_TRIED: number = (MOST_PAIRED * (MOST_PAIRED - 1)) / 2;
/** Pairs are alike, so a few are added in each round, and the rest judged on what those leave. */
const MOST_NEW = 3;
const MOST_PRODUCTS = 12;
/** A squared score below this cannot pay a product's cost. */
const LEAST_SCORE = 7;

function squaredScore(a: Float64Array, b: Float64Array, { residuals, weights }: Working): number {
  let pull = 0;
  let square = Number.EPSILON;
  for (let row = 0; row < a.length; row++) {
    const weighted = weights[row] * a[row] * b[row];
    pull += weighted * residuals[row];
    square += weighted * a[row] * b[row];
  }
  return (pull * pull) / square;
}

function lessBy(values: Float64Array, amount: number): Float64Array {
  const less = new Float64Array(values.length);
  for (let row = 0; row < less.length; row++) less[row] = values[row] - amount;
  return less;
}

export function findProducts(
  { sample, inputs }: Design,
  strengths: Float64Array,
  working: Working,
  known: readonly Feature[],
): Feature[] {
  if (known.length >= MOST_PRODUCTS || sample.columns.length < 2) return [];
  const total = sum(working.weights);
  const paired = Array.from(inputs.keys())
    .sort((a, b) => strengths[b] - strengths[a])
    .slice(0, MOST_PAIRED)
    .map((index) => {
      const values = readInputs(inputs[index], sample.columns[inputs[index].column].values);
      const mean = dot(values, working.weights) / total;
      return { input: inputs[index], values, centered: lessBy(values, mean) };
    });
  return paired
    .flatMap((a, place) => paired.slice(0, place).map((b) => ({ a, b })))
    .filter(({ a, b }) => a.input.column !== b.input.column)
    .filter(({ a, b }) => !known.some(({ factors }) => factors.includes(a.input) && factors.includes(b.input)))
    .map(({ a, b }) => ({ a, b, score: squaredScore(a.centered, b.centered, working) }))
    .filter(({ score }) => score > LEAST_SCORE)
    .sort((first, second) => second.score - first.score)
    .slice(0, MOST_NEW)
    .map(({ a, b }) => ({ factors: [a.input, b.input], values: times(a.values, b.values) }));
}
