// Sparse Bayesian regression (Tipping and Faul 2003) as a Cholesky factorization that chooses its own pivots.
import { cholesky, solveLower, solveUpper } from "../../numeric/cholesky.js";
import { log } from "../../portable-math.js";

export const ALL_STRATA = -1;

/** A feature, in all strata or in one. */
export interface Term {
  readonly feature: number;
  readonly stratum: number;
}

/** A term with a cost must bring that much evidence, and is shrunk by it. One without is always in, and not shrunk. */
export interface Candidate extends Term {
  readonly cost?: number;
}

export interface Chosen extends Term {
  /** That of the coefficient's normal prior. */
  readonly precision: number;
}

/** Weighted sums of products of `size` columns, the last being the target: lower triangles for all rows, then by stratum. */
export interface Moments {
  readonly size: number;
  readonly sums: Float64Array;
}

/** A term that earlier ones explain but for this share is only rounding. */
const COLLINEAR = 1e-10;
/** An intercept's prior is this many times as wide in variance, since what it shrinks away stays in the gap. */
const LEVEL_VAGUENESS = 100;
/** Bounds the time of a search among hundreds of real effects. */
const MOST_EARNED_TERMS = 64;

function product({ size, sums }: Moments, a: Term, b: Term): number {
  if (a.stratum !== b.stratum && Math.min(a.stratum, b.stratum) !== ALL_STRATA) return 0;
  const block = 1 + Math.max(a.stratum, b.stratum);
  return sums[(block * size + Math.max(a.feature, b.feature)) * size + Math.min(a.feature, b.feature)];
}

function writeProducts(moments: Moments, terms: readonly Term[], term: Term, from: number, column: Float64Array): void {
  for (let t = from; t < terms.length; t++) column[t] = product(moments, terms[t], term);
}

/** Takes four earlier columns out of that of the term `index`. One at a time, the loop would mostly load and store. */
function subtractFour(column: Float64Array, index: number, earlier: readonly Float64Array[], from: number): void {
  const [a, b, c, d] = earlier;
  const [timesA, timesB, timesC, timesD] = [a[index], b[index], c[index], d[index]];
  for (let t = from; t < column.length; t++) {
    column[t] = column[t] - timesA * a[t] - timesB * b[t] - timesC * c[t] - timesD * d[t];
  }
}

function scaleAndRemove(
  column: Float64Array,
  pivot: number,
  solved: number,
  from: number,
  { squares, pulls }: Elimination,
): void {
  for (let t = from; t < column.length; t++) {
    column[t] /= pivot;
    squares[t] -= column[t] * column[t];
    pulls[t] -= column[t] * solved;
  }
}

/** A regression that takes in terms one at a time, and knows what each of the others would add. */
class Elimination {
  /** Each term's sum of squares, and of products with the target, that the chosen terms leave. */
  readonly squares: Float64Array;
  readonly pulls: Float64Array;
  readonly chosen: (Chosen & { index: number; pivot: number; solved: number; column: Float64Array })[] = [];
  readonly #moments: Moments;
  readonly #terms: readonly Term[];
  readonly #zeros: Float64Array;
  #firstOpen = 0;

  constructor(moments: Moments, terms: readonly Term[]) {
    const target = { feature: moments.size - 1, stratum: ALL_STRATA };
    this.#moments = moments;
    this.#terms = terms;
    this.#zeros = new Float64Array(terms.length);
    this.squares = Float64Array.from(terms, (term) => product(moments, term, term));
    this.pulls = Float64Array.from(terms, (term) => product(moments, term, target));
  }

  isNew(index: number): boolean {
    return this.squares[index] > COLLINEAR * product(this.#moments, this.#terms[index], this.#terms[index]);
  }

  take(index: number, precision: number): void {
    const { squares, pulls } = this;
    const terms = this.#terms;
    const pivot = Math.sqrt(Math.max(0, squares[index]) + precision);
    const solved = pulls[index] / pivot;
    const column = new Float64Array(terms.length);
    // Nothing asks about the terms that are in, and the certain ones come in the order of the list.
    const from = this.#firstOpen;
    writeProducts(this.#moments, terms, terms[index], from, column);
    const earlier = (k: number): Float64Array => this.chosen[k]?.column ?? this.#zeros;
    for (let k = 0; k < this.chosen.length; k += 4) {
      subtractFour(column, index, [earlier(k), earlier(k + 1), earlier(k + 2), earlier(k + 3)], from);
    }
    scaleAndRemove(column, pivot, solved, from, this);
    if (index === from) this.#firstOpen++;
    squares[index] = 0;
    const { feature, stratum } = terms[index];
    this.chosen.push({ feature, stratum, precision, index, pivot, solved, column });
  }

  coefficients(): Float64Array {
    const { chosen } = this;
    const values = new Float64Array(chosen.length);
    for (let k = chosen.length - 1; k >= 0; k--) {
      let rest = chosen[k].solved;
      for (let later = k + 1; later < chosen.length; later++)
        rest -= chosen[k].column[chosen[later].index] * values[later];
      values[k] = rest / chosen[k].pivot;
    }
    return values;
  }
}

/** The candidate whose evidence exceeds its cost by most, or -1. */
function bestCandidate(elimination: Elimination, candidates: readonly Candidate[]): number {
  let best = -1;
  let lead = 0;
  for (let index = 0; index < candidates.length; index++) {
    const { cost } = candidates[index];
    const ratio = (elimination.pulls[index] * elimination.pulls[index]) / elimination.squares[index];
    if (cost === undefined || !(ratio > 1 + 2 * (cost + lead)) || !elimination.isNew(index)) continue;
    const surplus = (ratio - 1 - log(ratio)) / 2 - cost;
    if (!(surplus > lead)) continue;
    best = index;
    lead = surplus;
  }
  return best;
}

/** `vagueness` is the prior variance of a term that is always in, before the size of its own effect is added. */
export function chooseTerms(
  moments: Moments,
  candidates: readonly Candidate[],
  vagueness: number,
): { chosen: Chosen[]; coefficients: Float64Array } {
  const elimination = new Elimination(moments, candidates);
  const { squares, pulls } = elimination;
  for (const [index, { cost, feature }] of candidates.entries()) {
    if (cost !== undefined || !elimination.isNew(index)) continue;
    const variance = feature === 0 ? LEVEL_VAGUENESS * vagueness : vagueness;
    const effect = pulls[index] / (squares[index] + 1 / variance);
    elimination.take(index, 1 / (variance + effect * effect));
  }
  for (let earned = 0; earned < MOST_EARNED_TERMS; earned++) {
    const index = bestCandidate(elimination, candidates);
    if (index < 0) break;
    elimination.take(index, (squares[index] * squares[index]) / (pulls[index] * pulls[index] - squares[index]));
  }
  return {
    chosen: elimination.chosen.map(({ feature, stratum, precision }) => ({ feature, stratum, precision })),
    coefficients: elimination.coefficients(),
  };
}

/** The normal equations of some terms: their matrix, and then their products with the target. */
export function equationsOf(moments: Moments, terms: readonly Term[]): Float64Array {
  const size = terms.length;
  const equations = new Float64Array(size * (size + 1));
  const target = { feature: moments.size - 1, stratum: ALL_STRATA };
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) equations[i * size + j] = product(moments, terms[i], terms[j]);
    equations[size * size + i] = product(moments, terms[i], target);
  }
  return equations;
}

/** The coefficients of terms that are already chosen. It overwrites their equations. */
export function solveEquations(equations: Float64Array, chosen: readonly Chosen[]): Float64Array {
  const size = chosen.length;
  for (let i = 0; i < size; i++) equations[i * size + i] += chosen[i].precision;
  cholesky(equations, size, Number.EPSILON);
  return solveUpper(equations, solveLower(equations, equations.slice(size * size)));
}
