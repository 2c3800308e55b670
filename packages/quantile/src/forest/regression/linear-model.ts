import { log } from "../../portable-math.js";
import { FOLDS } from "../sample.js";
import { addScaled, cholesky, dot, forwardSolve, halfLogDeterminant, multiply, solve, unitVector } from "./cholesky.js";
import { type Signal, weighEvidence } from "./evidence.js";
import { evaluateTerm, type Term } from "./terms.js";

/** Terms that enter and leave a model together, and share a prior variance. */
export interface Block {
  readonly terms: readonly Term[];
  /** The evidence that it needs to be in the model: more when it was picked from among many. */
  readonly cost: number;
  variance: number;
}

/** A block that has been measured against the model as it stands. */
export interface Trial {
  readonly block: Block;
  /** Its evidence less its cost. */
  readonly merit: number;
  readonly columns: Float64Array[];
  readonly gram: Float64Array[];
  readonly moments: number[];
}

/** A weighted linear model with a normal prior on each block. Weights are precisions: the noise has no free scale. */
export class LinearModel {
  /** The first block is the intercept, which always stays. */
  readonly blocks: Block[];
  coefficients: Float64Array = new Float64Array(0);
  #inputs: readonly Float64Array[] = [];
  #columns: Float64Array[] = [];
  #response: Float64Array = new Float64Array(0);
  #weights: Float64Array = new Float64Array(0);
  /** The lower triangle of the columns' weighted products. */
  #gram: Float64Array[] = [];
  #moments: number[] = [];
  #factor: Float64Array = new Float64Array(0);

  constructor(blocks: readonly Block[]) {
    this.blocks = [{ terms: [[]], cost: 0, variance: 1e4 }, ...blocks];
  }

  get terms(): Term[] {
    return this.blocks.flatMap((block) => block.terms);
  }

  /** Moves the model to other rows or input values. `fit` must follow. */
  read(inputs: readonly Float64Array[], rowCount: number): void {
    this.#inputs = inputs;
    this.#columns = this.terms.map((term) => evaluateTerm(term, inputs, new Float64Array(rowCount)));
  }

  fit(response: Float64Array, weights: Float64Array): void {
    this.#response = response;
    this.#weights = weights;
    ({ gram: this.#gram, moments: this.#moments } = this.#products([], this.#columns));
    this.#solve();
  }

  fitted(): Float64Array {
    const sums = new Float64Array(this.#columns[0].length);
    for (const [k, column] of this.#columns.entries()) addScaled(sums, this.coefficients[k], column);
    return sums;
  }

  try(terms: readonly Term[], cost: number): Trial {
    const size = terms.length;
    const known = this.#columns.length;
    const columns = terms.map((term) => evaluateTerm(term, this.#inputs, new Float64Array(this.#weights.length)));
    const { gram, moments } = this.#products(this.#columns, columns);
    const explained = gram.map((row) => forwardSolve(this.#factor, row.subarray(0, known)));
    const score = Float64Array.from(moments, (moment, i) => moment - dot(this.coefficients, gram[i]));
    const information = new Float64Array(size * size);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) information[i * size + j] = gram[i][known + j] - dot(explained[i], explained[j]);
    }
    const { gain, variance } = weighEvidence({ score, information });
    return { block: { terms, cost, variance }, merit: gain - cost, columns, gram, moments };
  }

  add({ block, columns, gram, moments }: Trial): void {
    this.blocks.push(block);
    this.#columns.push(...columns);
    this.#gram.push(...gram);
    this.#moments.push(...moments);
    this.#solve();
  }

  remove(block: Block): void {
    const start = this.#startOf(block);
    const stays = (_: unknown, k: number): boolean => k < start || k >= start + block.terms.length;
    this.blocks.splice(this.blocks.indexOf(block), 1);
    this.#columns = this.#columns.filter(stays);
    this.#gram = this.#gram.filter(stays).map((row) => row.filter(stays));
    this.#moments = this.#moments.filter(stays);
    this.#solve();
  }

  /** Drops the blocks that do not earn their cost, weakest first, and gives the rest their best prior variances. */
  prune(): void {
    const weigh = (block: Block): { block: Block; merit: number; variance: number } => {
      const { gain, variance } = weighEvidence(this.#signalOf(block));
      return { block, merit: gain - block.cost, variance };
    };
    const weighed = this.blocks.slice(1).map(weigh);
    const weak = weighed.filter(({ merit }) => !(merit > 0)).sort((a, b) => a.merit - b.merit);
    for (const { block, merit, variance } of weighed) if (merit > 0) block.variance = variance;
    this.#solve();
    // Of two blocks that say the same, each looks useless until the other has gone.
    for (const { block } of weak) if (!(weigh(block).merit > 0)) this.remove(block);
  }

  /** What the model's freedom costs in log likelihood. */
  complexity(): number {
    let total = halfLogDeterminant(this.#factor, this.#columns.length);
    for (const [k, variance] of this.#variances().entries()) {
      total += (log(variance) + (this.coefficients[k] * this.coefficients[k]) / variance) / 2;
    }
    return this.blocks.reduce((all, block) => all + block.cost, total);
  }

  /** The weighted sum of squares that the model's terms would leave of another response. */
  unexplained(response: Float64Array): number {
    const weighted = multiply(response, this.#weights);
    const moments = Float64Array.from(this.#columns, (column) => dot(column, weighted));
    const whitened = forwardSolve(this.#factor, moments);
    return dot(response, weighted) - dot(whitened, whitened);
  }

  /** The coefficients without each fold in turn, then with all. Fold f is the rows from `starts[f]` to the next. */
  foldCoefficients(starts: Int32Array): Float64Array {
    const size = this.#columns.length;
    const all = new Float64Array((FOLDS + 1) * size);
    const precisions = Array.from({ length: FOLDS }, () => this.#precision());
    const moments = precisions.map(() => new Float64Array(this.#moments));
    const weighted = new Float64Array(this.#weights.length);
    for (let i = 0; i < size; i++) {
      multiply(this.#columns[i], this.#weights, weighted);
      for (let fold = 0; fold < FOLDS; fold++) {
        const [from, to] = [starts[fold], starts[fold + 1]];
        moments[fold][i] -= dot(weighted, this.#response, from, to);
        for (let j = 0; j <= i; j++) precisions[fold][i * size + j] -= dot(weighted, this.#columns[j], from, to);
      }
    }
    for (let fold = 0; fold < FOLDS; fold++)
      all.set(solve(cholesky(precisions[fold], size), moments[fold]), fold * size);
    all.set(this.coefficients, FOLDS * size);
    return all;
  }

  #products(known: Float64Array[], added: Float64Array[]): Pick<Trial, "gram" | "moments"> {
    const columns = [...known, ...added];
    const weighted = new Float64Array(this.#weights.length);
    const moments: number[] = [];
    const gram = added.map((column, i) => {
      multiply(column, this.#weights, weighted);
      moments.push(dot(weighted, this.#response));
      const row = new Float64Array(known.length + i + 1);
      for (let j = 0; j < row.length; j++) row[j] = dot(weighted, columns[j]);
      return row;
    });
    return { gram, moments };
  }

  #startOf(block: Block): number {
    return this.blocks.slice(0, this.blocks.indexOf(block)).reduce((start, { terms }) => start + terms.length, 0);
  }

  #variances(): number[] {
    return this.blocks.flatMap(({ terms, variance }) => terms.map(() => variance));
  }

  #precision(): Float64Array {
    const size = this.#columns.length;
    const precision = new Float64Array(size * size);
    for (const [i, variance] of this.#variances().entries()) {
      precision.set(this.#gram[i], i * size);
      precision[i * size + i] += 1 / variance + 1e-11 * this.#gram[i][i];
    }
    return precision;
  }

  #solve(): void {
    this.#factor = cholesky(this.#precision(), this.#columns.length);
    this.coefficients = solve(this.#factor, new Float64Array(this.#moments));
  }

  /** Takes a block's own prior back out of its posterior. */
  #signalOf(block: Block): Signal {
    const start = this.#startOf(block);
    const size = block.terms.length;
    const roots = block.terms.map((_, i) => forwardSolve(this.#factor, unitVector(this.#columns.length, start + i)));
    const covariance = new Float64Array(size * size);
    for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) covariance[i * size + j] = dot(roots[i], roots[j]);
    const factor = cholesky(covariance, size);
    const information = new Float64Array(size * size);
    for (let i = 0; i < size; i++) {
      information.set(solve(factor, unitVector(size, i)), i * size);
      information[i * size + i] -= 1 / block.variance;
    }
    return { score: solve(factor, this.coefficients.subarray(start, start + size)), information };
  }
}
