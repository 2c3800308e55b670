// A whole distribution from its quantiles at a few levels, joined by straight lines on the logit scale. That makes
// the tails exponential and `cdf` the exact inverse of `quantile`.

import { countAtMost } from "@fair/core/internal";
import type { Features, QuantileModel } from "./learner.js";
import { checkCdfQuery, checkQuantileQuery } from "./learner-input.js";
import { logistic, logit } from "./portable-math.js";

/** One row's distribution. */
export interface Curve {
  /** Its quantiles at the grid's levels, in increasing order and in standard units. */
  readonly knots: Float64Array;
  /** A value is `center + scale * knot`. */
  center: number;
  scale: number;
}

/** A model that gives each row a curve. */
export interface CurveSource {
  /** The levels of the knots, as logits. */
  readonly logits: Float64Array;
  /** The least growth of a tail per logit. Where knots bunch, an ordinary value would otherwise get an absurd rank. */
  readonly leastTailSlope: number;
  /** Prepares a batch, and returns the function that writes a row's curve. */
  reader(x: Features): (row: number, curve: Curve) => void;
}

/** A model with its own `cdf` and `cdfPair`. */
export type CurveModel = QuantileModel & Required<Pick<QuantileModel, "cdf" | "cdfPair">>;

/** A tail continues the line through this many logits of the curve, since the outermost knots alone are noisy. */
const TAIL_BASE = 2;

/** An odd number of levels, evenly spaced in logits, as far into the tails as leaves a few rows beyond them. */
export function levelGrid(rowsPerColumn: number, mostLevels: number): Float64Array {
  const reach = -logit(Math.min(0.1, Math.max(0.005, 4 / rowsPerColumn)));
  const half = Math.min((mostLevels - 1) / 2, Math.ceil(reach / 0.4));
  return Float64Array.from({ length: 2 * half + 1 }, (_, k) => logistic((reach * (k - half)) / half));
}

function tailSlope({ logits, leastTailSlope }: CurveSource, knots: Float64Array, end: number, inward: 1 | -1): number {
  let inner = end;
  while (Math.abs(logits[inner] - logits[end]) < TAIL_BASE && logits[inner + inward] !== undefined) inner += inward;
  return inner === end ? 0 : Math.max(leastTailSlope, (knots[inner] - knots[end]) / (logits[inner] - logits[end]));
}

function slopeAfter(source: CurveSource, knots: Float64Array, k: number): number {
  if (k < 0) return tailSlope(source, knots, 0, 1);
  if (k === knots.length - 1) return tailSlope(source, knots, k, -1);
  return (knots[k + 1] - knots[k]) / (source.logits[k + 1] - source.logits[k]);
}

function quantileOf(source: CurveSource, { knots, center, scale }: Curve, level: number): number {
  const position = logit(level);
  const k = countAtMost(source.logits, position) - 1;
  const from = Math.max(0, k);
  return center + scale * (knots[from] + slopeAfter(source, knots, k) * (position - source.logits[from]));
}

function rankOf(source: CurveSource, { knots, center, scale }: Curve, value: number): number {
  if (scale === 0) return value >= center ? 1 : 0;
  const standard = (value - center) / scale;
  const k = countAtMost(knots, standard) - 1;
  const from = Math.max(0, k);
  const slope = slopeAfter(source, knots, k);
  if (slope === 0) return k < 0 ? 0 : 1;
  return logistic(source.logits[from] + (standard - knots[from]) / slope);
}

/** The methods of a model whose rows have curves. */
export function curveModel(source: CurveSource): CurveModel {
  const answer = (x: Features, evaluate: typeof rankOf, queries: readonly Float64Array[]): Float64Array[] => {
    const read = source.reader(x);
    const curve = { knots: new Float64Array(source.logits.length), center: 0, scale: 1 };
    const answers = queries.map(() => new Float64Array(x.rowCount));
    for (let row = 0; row < x.rowCount; row++) {
      read(row, curve);
      for (let q = 0; q < queries.length; q++) answers[q][row] = evaluate(source, curve, queries[q][row]);
    }
    return answers;
  };
  return {
    quantile(x: Features, u: Float64Array): Float64Array {
      checkQuantileQuery(x, u);
      return answer(x, quantileOf, [u])[0];
    },
    cdf(x: Features, y: Float64Array): Float64Array {
      checkCdfQuery(x, y);
      return answer(x, rankOf, [y])[0];
    },
    cdfPair(x: Features, low: Float64Array, high: Float64Array): [Float64Array, Float64Array] {
      checkCdfQuery(x, low, high);
      return answer(x, rankOf, [low, high]) as [Float64Array, Float64Array];
    },
  };
}
