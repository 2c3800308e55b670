// How the scores serve one group.
import { type DecisionRates, decisionRates, NO_NEGATIVES, NO_POSITIVES } from "../confusion.js";
import type { Measured, Size } from "../estimates.js";
import type { Study } from "../inputs/study.js";
import type { CalibrationBin } from "../results.js";

type Means = Record<"meanScore" | "meanOutcome" | "meanAbsoluteError" | "rootMeanSquaredError", Measured>;

export interface Performance extends DecisionRates, Means {
  readonly auc: Measured;
  readonly calibrationError: Size | string;
  readonly calibration: CalibrationBin[];
  /** The share that gets each class of decision, where there are classes. */
  readonly shares?: readonly number[];
}

function classShares({ classes, settings }: Study, rows: Int32Array, weights: Float64Array): number[] | undefined {
  if (!classes) return undefined;
  const totals = new Array<number>(settings.classes?.length ?? 0).fill(0);
  for (const row of rows) totals[classes[row]] += weights[row];
  const whole = sumOfSizes(totals);
  return totals.map((total) => total / whole);
}

function means({ scores, outcome, lacks }: Study, rows: Int32Array, weights: Float64Array): Means {
  let [total, score, observed, absolute, squared] = [0, 0, 0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const weight = weights[row];
    const value = outcome ? outcome.values[row] : 0;
    total += weight;
    score += weight * scores[row];
    observed += weight * value;
    absolute += weight * Math.abs(scores[row] - value);
    squared += weight * (scores[row] - value) ** 2;
  }
  return {
    meanScore: score / total,
    meanOutcome: lacks.outcome ?? observed / total,
    meanAbsoluteError: lacks.outcome ?? absolute / total,
    rootMeanSquaredError: lacks.outcome ?? Math.sqrt(squared / total),
  };
}

export function auc(
  scores: Float64Array,
  outcome: Float64Array,
  ascending: Int32Array,
  weights: Float64Array,
): Measured {
  let [positives, negatives, wins] = [0, 0, 0];
  for (let i = 0; i < ascending.length; ) {
    const score = scores[ascending[i]];
    let tiedPositives = 0;
    let tiedNegatives = 0;
    for (; i < ascending.length && scores[ascending[i]] === score; i++) {
      if (outcome[ascending[i]] === 1) tiedPositives += weights[ascending[i]];
      else tiedNegatives += weights[ascending[i]];
    }
    wins += tiedPositives * (negatives + tiedNegatives / 2);
    positives += tiedPositives;
    negatives += tiedNegatives;
  }
  return positives === 0 ? NO_POSITIVES : negatives === 0 ? NO_NEGATIVES : wins / (positives * negatives);
}

export function sumOfSizes(parts: readonly number[]): number {
  return parts.reduce((sum, part) => sum + Math.abs(part), 0);
}

function calibrate(
  scores: Float64Array,
  outcome: Float64Array,
  ascending: Int32Array,
  weights: Float64Array,
  binCount: number,
): Pick<Performance, "calibration" | "calibrationError"> {
  const bins = Array.from({ length: binCount }, () => ({ weight: 0, score: 0, outcome: 0 }));
  let index = 0;
  for (let i = 0; i < ascending.length; i++) {
    const row = ascending[i];
    while (index < binCount - 1 && scores[row] >= (index + 1) / binCount) index++;
    bins[index].weight += weights[row];
    bins[index].score += weights[row] * scores[row];
    bins[index].outcome += weights[row] * outcome[row];
  }
  const total = bins.reduce((sum, bin) => sum + bin.weight, 0);
  const curve = bins.map(
    (bin, k): CalibrationBin => ({
      range: [k / binCount, (k + 1) / binCount],
      share: bin.weight / total,
      meanScore: bin.score / bin.weight,
      meanOutcome: bin.outcome / bin.weight,
    }),
  );
  return {
    calibration: curve.filter((bin) => bin.share > 0),
    calibrationError: { parts: bins.map((bin) => (bin.score - bin.outcome) / total), norm: sumOfSizes },
  };
}

/** `ascending` is the group's rows in order of score. */
export function measurePerformance(
  study: Study,
  ascending: Int32Array,
  weights: Float64Array,
  bins: number,
): Performance {
  const { scores, lacks } = study;
  const outcome = study.outcome?.values as Float64Array;
  const uncalibrated = lacks.classes ?? (study.areProbabilities ? undefined : "The scores are not probabilities.");
  return {
    ...means(study, ascending, weights),
    ...decisionRates(study, study.decisions, ascending, weights),
    shares: classShares(study, ascending, weights),
    auc: lacks.classes ?? auc(scores, outcome, ascending, weights),
    ...(uncalibrated
      ? { calibrationError: uncalibrated, calibration: [] }
      : calibrate(scores, outcome, ascending, weights, bins)),
  };
}
