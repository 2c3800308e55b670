// Screens pairs of inputs for products that the residuals ask for. The lines then decide whether they stay.
import { dot, sum, times } from "../vectors.js";
import type { Design } from "./design.js";
import type { Input } from "./inputs.js";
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

/** The squared scores of `a` with two others. One pair's sums alone would leave the processor waiting on each addition. */
function scoreTwo(a: Float64Array, b: Float64Array, c: Float64Array, { residuals, weights }: Working): number[] {
  let firstPull = 0;
  let firstSquare = Number.EPSILON;
  let secondPull = 0;
  let secondSquare = Number.EPSILON;
  for (let row = 0; row < a.length; row++) {
    const own = a[row];
    const first = weights[row] * own * b[row];
    const second = weights[row] * own * c[row];
    firstPull += first * residuals[row];
    firstSquare += first * own * b[row];
    secondPull += second * residuals[row];
    secondSquare += second * own * c[row];
  }
  return [(firstPull * firstPull) / firstSquare, (secondPull * secondPull) / secondSquare];
}

interface Paired {
  readonly input: Input;
  readonly values: Float64Array;
  readonly centered: Float64Array;
}

function scorePairs(a: Paired, others: readonly Paired[], working: Working): { a: Paired; b: Paired; score: number }[] {
  const scores: number[] = [];
  for (let k = 0; k < others.length; k += 2) {
    scores.push(...scoreTwo(a.centered, others[k].centered, (others[k + 1] ?? a).centered, working));
  }
  return others.map((b, k) => ({ a, b, score: scores[k] }));
}

function lessBy(values: Float64Array, amount: number): Float64Array {
  const less = new Float64Array(values.length);
  for (let row = 0; row < less.length; row++) less[row] = values[row] - amount;
  return less;
}

export function findProducts(
  { sample, inputs, valuesOf }: Design,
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
      const values = valuesOf(index);
      const mean = dot(values, working.weights) / total;
      return { input: inputs[index], values, centered: lessBy(values, mean) };
    });
  const isNew = (a: Input, b: Input): boolean =>
    a.column !== b.column && !known.some(({ factors }) => factors.includes(a) && factors.includes(b));
  return paired
    .flatMap((a, place) =>
      scorePairs(
        a,
        paired.slice(0, place).filter((b) => isNew(a.input, b.input)),
        working,
      ),
    )
    .filter(({ score }) => score > LEAST_SCORE)
    .sort((first, second) => second.score - first.score)
    .slice(0, MOST_NEW)
    .map(({ a, b }) => ({ factors: [a.input, b.input], values: times(a.values, b.values) }));
}
