import { type Measured, ratio } from "./estimates.js";
import type { Study } from "./inputs/study.js";

/** The rates of one group's decisions. */
export type DecisionRates = Record<
  "selectionRate" | "truePositiveRate" | "falsePositiveRate" | "precision" | "accuracy",
  Measured
>;

export const NO_POSITIVES = "No row has a positive outcome.";
export const NO_NEGATIVES = "No row has a negative outcome.";

export function decisionRates(
  study: Study,
  scores: Float64Array,
  rows: Int32Array,
  weights: Float64Array,
): DecisionRates {
  const threshold = study.settings.threshold ?? Number.NaN;
  const outcome = study.outcome?.values;
  const cells = new Float64Array(4);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    cells[(outcome?.[row] === 1 ? 2 : 0) + Number(scores[row] >= threshold)] += weights[row];
  }
  const [trueNegative, falsePositive, falseNegative, truePositive] = cells;
  const selected = truePositive + falsePositive;
  const total = selected + trueNegative + falseNegative;
  const lack = study.lacks.classes ?? study.lacks.decisions;
  return {
    selectionRate: study.lacks.decisions ?? selected / total,
    truePositiveRate: lack ?? ratio(truePositive, truePositive + falseNegative, NO_POSITIVES),
    falsePositiveRate: lack ?? ratio(falsePositive, falsePositive + trueNegative, NO_NEGATIVES),
    precision: lack ?? ratio(truePositive, selected, "No row has a positive decision."),
    accuracy: lack ?? (truePositive + trueNegative) / total,
  };
}
