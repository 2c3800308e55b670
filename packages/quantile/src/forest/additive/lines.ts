// The plain effects of all parents, solved together, since taking turns is slow among parents that go together.
import { runKernel, strideOf } from "../../kernels/kernels.js";
import { cholesky, solveLower, solveUpper } from "../../numeric/cholesky.js";
import { FOLDS, type Sample } from "../sample.js";
import { addScaled, dot, dotColumns, sum, sumByCode, sumProductsByCode } from "../vectors.js";

/** A slope's prior variance is its own square, plus this share of the variance of one row. */
const VAGUENESS = 0.003;
/** Rows are summed this many at a time, so that their columns stay in the processor's cache. */
const BLOCK = 256;

/** For each fold, the lower triangle of the columns' weighted products. */
function productsByFold(columns: readonly Float64Array[], weights: Float64Array, starts: Int32Array): Float64Array[] {
  const size = columns.length;
  const padded = Array.from({ length: strideOf(size) }, (_, j) => columns[j] ?? weights);
  return Array.from({ length: FOLDS }, (_, fold) => {
    const inFold = (values: Float64Array): Float64Array => values.subarray(starts[fold], starts[fold + 1]);
    const { sums } = runKernel("addProducts", {
      sums: [Float64Array, padded.length * padded.length],
      weighted: [Float64Array, BLOCK + 2],
      columns: padded.map(inFold),
      weights: inFold(weights),
      size: padded.length,
      block: BLOCK,
    });
    const triangle = new Float64Array(size * size);
    for (let a = 0; a < size; a++) triangle.set(sums.subarray(a * padded.length, a * padded.length + a + 1), a * size);
    return triangle;
  });
}

function factorOf(matrix: Float64Array, precisions: Float64Array): Float64Array {
  const size = precisions.length;
  for (let j = 0; j < size; j++) matrix[j * (size + 1)] += precisions[j];
  cholesky(matrix, size, 1e-12);
  return matrix;
}

const solve = (factor: Float64Array, pulls: Float64Array): Float64Array =>
  solveUpper(factor, solveLower(factor, pulls));

/** A ridge regression on some columns, of which the first is the intercept. */
export class Lines {
  readonly #columns: readonly Float64Array[];
  readonly #sample: Sample;
  readonly #weights: Float64Array;
  readonly #byFold: Float64Array[];
  readonly #matrix: Float64Array;
  readonly #precisions: Float64Array;
  #factor: Float64Array | undefined;
  #within: { factor: Float64Array; totals: Float64Array[] } | undefined;

  /** `slopes` are those found so far, if any. The last columns have the precisions `earned`. */
  constructor(
    columns: readonly Float64Array[],
    sample: Sample,
    weights: Float64Array,
    earned: readonly number[],
    slopes?: Float64Array,
  ) {
    this.#columns = columns;
    this.#sample = sample;
    this.#weights = weights;
    this.#byFold = productsByFold(columns, weights, sample.starts);
    this.#matrix = new Float64Array(columns.length * columns.length);
    for (const part of this.#byFold) addScaled(this.#matrix, 1, part);
    const variance = sum(sample.weights) / sum(weights);
    this.#precisions = Float64Array.from(columns, (_, j) => {
      const late = j - (columns.length - earned.length);
      if (late >= 0) return earned[late] * this.#matrix[j * (columns.length + 1)];
      return j === 0 ? 0 : 1 / (slopes ? VAGUENESS * variance + slopes[j] * slopes[j] : variance);
    });
  }

  #pulls(weighted: Float64Array, slopes: Float64Array): Float64Array {
    return dotColumns(this.#columns, weighted).map((pull, j) => pull - this.#precisions[j] * slopes[j]);
  }

  /** The change in the slopes that weighted residuals ask for. */
  step(weighted: Float64Array, slopes: Float64Array): Float64Array {
    this.#factor ??= factorOf(this.#matrix.slice(), this.#precisions);
    return solve(this.#factor, this.#pulls(weighted, slopes));
  }

  #withinStrata(): { factor: Float64Array; totals: Float64Array[] } {
    const { strata, strataCount } = this.#sample;
    const size = this.#columns.length;
    const matrix = this.#matrix.slice();
    const totals = this.#columns.map((column) => sumProductsByCode(strata, strataCount, column, this.#weights));
    for (let a = 0; a < size; a++) {
      const means = totals[a].map((total, stratum) => total / totals[0][stratum] || 0);
      for (let b = 0; b <= a; b++) matrix[a * size + b] = b === 0 ? 0 : matrix[a * size + b] - dot(means, totals[b]);
    }
    return { factor: factorOf(matrix, this.#precisions), totals };
  }

  /** The same while each stratum has a free level in place of the intercept. It gives the changes in those too. */
  stepWithLevels(weighted: Float64Array, slopes: Float64Array): [Float64Array, Float64Array] {
    this.#within ??= this.#withinStrata();
    const { factor, totals } = this.#within;
    const perMass = (sums: Float64Array): Float64Array => sums.map((total, stratum) => total / totals[0][stratum] || 0);
    const misses = sumByCode(this.#sample.strata, this.#sample.strataCount, weighted);
    const means = perMass(misses);
    const change = solve(
      factor,
      this.#pulls(weighted, slopes).map((pull, a) => pull - dot(means, totals[a])),
    );
    for (const [a, sums] of totals.entries()) addScaled(misses, -change[a], sums);
    return [change, perMass(misses)];
  }

  /** The change in the slopes if a fold's rows leave. */
  without(fold: number, weighted: Float64Array): Float64Array {
    const [from, to] = this.#sample.starts.subarray(fold, fold + 2);
    const matrix = this.#matrix.slice();
    addScaled(matrix, -1, this.#byFold[fold]);
    const own = weighted.subarray(from, to);
    const pulls = Float64Array.from(this.#columns, (column) => -dot(column.subarray(from, to), own));
    return solve(factorOf(matrix, this.#precisions), pulls);
  }
}
