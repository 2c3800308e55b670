import { type Measured, ratio } from "./estimates.js";
import type { Study } from "./inputs/study.js";

/** The rates that are compared with the baseline's as ratios. */
export const RATES = [
  "selectionRate",
  "truePositiveRate",
  "falsePositiveRate",
  "falseNegativeRate",
  "falseDiscoveryRate",
  "falseOmissionRate",
  "precision",
] as const;

/** The rates of one group's decisions. */
export type DecisionRates = Record<(typeof RATES)[number] | "accuracy", Measured>;

export const NO_POSITIVES = "No row has a positive outcome.";
export const NO_NEGATIVES = "No row has a negative outcome.";
const NONE_SELECTED = "No row has a positive decision.";

export function decisionRates(
  study: Study,
  decisions: Float64Array,
  rows: Int32Array,
  weights: Float64Array,
): DecisionRates {
  const outcome = study.outcome?.values;
  const positive = study.outcome?.positive?.value ?? Number.NaN;
  const cells = new Float64Array(4);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const first = outcome?.[row] === positive ? 2 : 0;
    cells[first] += weights[row] * (1 - decisions[row]);
    cells[first + 1] += weights[row] * decisions[row];
  }
  const [trueNegative, falsePositive, falseNegative, truePositive] = cells;
  const selected = truePositive + falsePositive;
  const total = selected + trueNegative + falseNegative;
  const lack = study.lacks.classes ?? study.lacks.decisions;
  return {
    selectionRate: study.lacks.decisions ?? selected / total,
    truePositiveRate: lack ?? ratio(truePositive, truePositive + falseNegative, NO_POSITIVES),
    falsePositiveRate: lack ?? ratio(falsePositive, falsePositive + trueNegative, NO_NEGATIVES),
    falseNegativeRate: lack ?? ratio(falseNegative, truePositive + falseNegative, NO_POSITIVES),
    falseDiscoveryRate: lack ?? ratio(falsePositive, selected, NONE_SELECTED),
    falseOmissionRate: lack ?? ratio(falseNegative, falseNegative + trueNegative, "No row has a negative decision."),
    precision: lack ?? ratio(truePositive, selected, NONE_SELECTED),
    accuracy: lack ?? (truePositive + trueNegative) / total,
  };
}
