import type { Column } from "@fair/core";
import { type Adjustment, type Fit, fitAdjustment, innerProduct } from "./adjustment.js";
import { buildBasis } from "./basis.js";
import { fitWithRidge } from "./ridge.js";
import { type Scored, scoreColumn } from "./scores.js";

/** A column's values and how they relate. */
export type Variable = Pick<Column, "kind" | "values">;

/** Rows, and what it takes to hold the given variables equal among them. */
export interface Sample extends Adjustment {
  readonly rows: Int32Array;
  /** One per row of the sample, with mean 1. */
  readonly weights: Float64Array;
  readonly given: readonly Scored[];
  /** The ordered ones among the given variables, standardized on their own scales, for a ridge. A quick sample has none. */
  readonly measures: readonly Float64Array[];
}

export interface Aspect extends Fit {
  /** Its part of the chance of a false alarm. */
  readonly share: number;
  readonly meanSquare: number;
}

/** What the given variables leave unexplained in a variable. */
export interface Remainder {
  /** Residuals, each of one aspect: the level and the spread of an ordered variable, or each class of another. */
  readonly aspects: readonly Aspect[];
  /** How many of them say anything new. A last class follows from the others, but for the misfit of their adjustments. */
  readonly freedom: number;
  /** What they do explain of the first aspect, in standard deviations of the rest. */
  readonly explained: Float64Array;
}

/** Unordered variables with more classes than this are too many to test one by one. */
export const MOST_CLASSES = 8;
/** Below this mean square, a residual is rounding error. */
export const NOTHING_LEFT = 1e-10;

/** Most links show in the level, so it gets most of the chance of a false alarm. */
const LEVEL_SHARE = 0.8;

function standardize({ values }: Variable, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length).map((_, i) => values[rows[i]]);
  const mean = taken.reduce((sum, value) => sum + value / rows.length, 0);
  const deviation = Math.sqrt(taken.reduce((sum, value) => sum + (value - mean) ** 2 / rows.length, 0));
  return taken.map((value) => (value - mean) / deviation);
}

export function takeSample(
  rows: Int32Array,
  given: readonly Variable[],
  allWeights?: Float64Array,
  isQuick?: boolean,
): Sample {
  const raw = new Float64Array(rows.length).map((_, i) => allWeights?.[rows[i]] ?? 1);
  const mean = raw.reduce((sum, weight) => sum + weight / raw.length, 0);
  const weights = raw.map((weight) => weight / mean);
  const scored = given.map((variable) => scoreColumn(variable, rows));
  const measures = given
    .filter((_, i) => !isQuick && scored[i].isOrdered && scored[i].distinct > 1)
    .map((variable) => standardize(variable, rows));
  return {
    rows,
    weights,
    given: scored,
    measures,
    ...fitAdjustment(buildBasis(scored, rows.length, isQuick), weights),
  };
}

export function remainderOf(sample: Sample, variable: Variable): Remainder {
  const { codes, scores, distinct, isOrdered } = scoreColumn(variable, sample.rows);
  const meanSquare = ({ residuals }: Fit): number => innerProduct(residuals, residuals, sample.weights);
  const inClass = (code: number): Float64Array => scores.map((_, i) => +(codes[i] === code));
  const targets = isOrdered ? [scores] : Array.from({ length: Math.min(distinct, MOST_CLASSES) }, (_, i) => inClass(i));
  const fits = isOrdered ? [fitWithRidge(sample, scores)] : targets.map(sample.fit);
  const { residuals } = fits[0];
  const deviation = Math.sqrt(Math.max(meanSquare(fits[0]), NOTHING_LEFT));
  const hasSpread = isOrdered && distinct > 2;
  const aspects = fits.map((fit) => ({ ...fit, share: hasSpread ? LEVEL_SHARE : 1 / fits.length }));
  if (hasSpread) {
    // The spread shows U-shaped links and links to the variance. It is bounded, so that no few rows decide.
    const spread = residuals.map((residual) => Math.min(Math.abs(residual), 2 * deviation));
    aspects.push({ ...fitWithRidge(sample, spread), share: 1 - LEVEL_SHARE });
  }
  const left = aspects
    .map((aspect) => ({ ...aspect, meanSquare: meanSquare(aspect) }))
    .filter((aspect) => aspect.meanSquare > NOTHING_LEFT);
  return {
    aspects: left,
    freedom: isOrdered || distinct > MOST_CLASSES ? left.length : Math.max(1, left.length - 1),
    explained: targets[0].map((value, i) => (value - residuals[i]) / deviation),
  };
}
