// How well boosted trees tell two sets of people apart by some columns, among people who are alike in others.
import { takeValues } from "@fair/quantile/internal";
import { withoutGaps } from "../cohort.js";
import { contrastOf, contrastWeights, type Difference, differenceIn } from "../contrast.js";
import { type Sample, takeSample, type Variable } from "../independence/sample.js";
import { boost, type Halves } from "./boosting.js";
import { binned, featuresOf } from "./features.js";

/** More folds cost more fits, and gain little. */
export const FOLDS = 3;
/** In each fold, of each side. With fewer, the normal approximation of the AUC fails. */
const FEWEST_HELD_OUT = 5;
/** Each fold's trees learn from the other folds' rows, which at most doubles the variance of their mean. */
const SHARED_ROWS_FACTOR = Math.SQRT2;

export interface Comparison {
  /** 1 for a twin and 0 for a member of the baseline. */
  readonly labels: Float64Array;
  readonly weights: Float64Array;
  /** A whole number for each row. Rows that share one stay on the same side of every split. */
  readonly lots: Int32Array;
  readonly columns: readonly Variable[];
  readonly given: readonly Variable[];
}

/** The area under the ROC curve, with its standard error. */
export interface Separation extends Difference {
  /** For each column, how much further it puts held-out twins from real members, in log odds. */
  readonly evidence: number[];
}

/** The weighted share of the sample that lies below each value, counting half of the ties. */
function percentiles(values: Float64Array, weights: Float64Array): Float64Array {
  const shares = new Map<number, number>();
  for (const [i, value] of values.entries()) shares.set(value, (shares.get(value) ?? 0) + weights[i] / values.length);
  let below = 0;
  for (const value of Float64Array.from(shares.keys()).sort()) {
    const share = shares.get(value) as number;
    shares.set(value, below + share / 2);
    below += share;
  }
  return values.map((value) => shares.get(value) as number);
}

/** The AUC is a half plus the difference between the two sets' mean percentiles. */
export function areaUnderCurve(labels: Float64Array, scores: Float64Array): number {
  const [sums, counts] = [
    [0, 0],
    [0, 0],
  ];
  for (const [i, percentile] of percentiles(
    scores,
    labels.map(() => 1),
  ).entries()) {
    sums[labels[i]] += percentile;
    counts[labels[i]]++;
  }
  return 0.5 + sums[1] / counts[1] - sums[0] / counts[0];
}

/** The same difference, adjusted by a regression. Trees that found nothing give equal scores, which prove nothing. */
function adjustedArea(sample: Sample, contrast: Float64Array, scores: Float64Array): Difference {
  const { value, error } = differenceIn(sample, contrast, percentiles(scores, sample.weights));
  const ofUniformScores = Math.sqrt(contrast.reduce((sum, weight) => sum + weight * weight, 0) / 12);
  return { value: 0.5 + value, error: Math.max(error, ofUniformScores) };
}

function foldsOf(lots: Int32Array): Halves[] {
  const rows = lots.map((_, row) => row);
  return Array.from({ length: FOLDS }, (_, fold) => ({
    learning: rows.filter((row) => lots[row] % FOLDS !== fold),
    heldOut: rows.filter((row) => lots[row] % FOLDS === fold),
  }));
}

function meanOverFolds(folds: readonly Difference[]): Difference {
  return {
    value: folds.reduce((sum, { value }) => sum + value, 0) / folds.length,
    error: (SHARED_ROWS_FACTOR * Math.hypot(...folds.map(({ error }) => error))) / folds.length,
  };
}

/**
 * First trees learn what the given variables say of the group. More trees then learn what the columns add, and only
 * that is scored, with the given variables held equal once more. Undefined when the sets have no comparable rows.
 */
export async function measureSeparation(
  { labels, weights, lots, columns, given }: Comparison,
  signal?: AbortSignal,
): Promise<Separation | undefined> {
  const known = given.map(binned);
  const own = columns.map((column) => featuresOf(column, [...columns, ...given]));
  const noAccounts = known.map(() => -1);
  const accounts = [...noAccounts, ...own.flatMap((features, column) => features.map(() => column))];
  const folds: Separation[] = [];
  for (const halves of foldsOf(lots)) {
    const { learning, heldOut } = halves;
    const totals = [0, 0];
    for (const row of learning) totals[labels[row]] += weights[row];
    const twins = heldOut.filter((row) => labels[row] === 1).length;
    if (totals.includes(0) || Math.min(twins, heldOut.length - twins) < FEWEST_HELD_OUT) return undefined;
    const start = labels.map(() => Math.log(totals[1] / totals[0]));
    const task = { ...halves, labels, weights };
    const expected =
      given.length > 0
        ? (await boost({ ...task, features: known, accounts: noAccounts, start }, signal)).logOdds
        : start;
    const { credits } = await boost(
      { ...task, features: [...known, ...own.flat()], accounts, start: expected },
      signal,
    );
    const held = [...given, { kind: "continuous" as const, values: expected }].flatMap((one) =>
      withoutGaps(one, heldOut),
    );
    const places = heldOut.map((_, i) => i);
    const sample = takeSample(places, held, takeValues(weights, heldOut), true);
    const contrast = contrastWeights(sample, { kind: "binary", values: takeValues(labels, heldOut) });
    if (!contrast) return undefined;
    const parts = credits.map((credit) => takeValues(credit, heldOut));
    const scores = parts.reduce((sum, part) => sum.map((value, i) => value + part[i]));
    folds.push({
      ...adjustedArea(sample, contrast, scores),
      evidence: parts.map((part) => contrastOf(contrast, part)),
    });
  }
  const evidence = columns.map((_, column) => folds.reduce((sum, fold) => sum + fold.evidence[column] / FOLDS, 0));
  return { ...meanOverFolds(folds), evidence };
}
