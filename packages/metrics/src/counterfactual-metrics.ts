import { checkOptions, is } from "@fair/core/internal";
import { decisionRates } from "./confusion.js";
import { estimateAll, type Measured, type Recorder, type Resampling } from "./estimates.js";
import { type Cells, isCells } from "./inputs/columns.js";
import type { Outputs } from "./inputs/decisions.js";
import type { Group, Stratum } from "./inputs/groups.js";
import { leftOutOf, type MetricsOptions, metricsRules, readStudy, type Study } from "./inputs/study.js";
import type { CounterfactualChange, CounterfactualComparison, CounterfactualMetrics } from "./results.js";

/** Options of `counterfactualMetrics`. */
export interface CounterfactualMetricsOptions extends MetricsOptions {
  /** The same model's score for each row's twin. */
  readonly twinScores: Cells;
}

export const CHANGES = [
  "meanChange",
  "meanAbsoluteChange",
  "flipped",
  "flippedToPositive",
  "flippedToNegative",
  "truePositiveRateChange",
  "falsePositiveRateChange",
] as const;

function difference(after: Measured, before: Measured): Measured {
  return typeof after === "string" ? after : after - (before as number);
}

function measureChange(
  study: Study,
  twins: Pick<Study, "scores" | "classes" | "decisions">,
  { label, rows }: Group,
  weights: Float64Array,
  record: Recorder,
): CounterfactualChange {
  const { scores, classes, decisions, lacks } = study;
  let [total, change, size, gained, lost, reclassed] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const weight = weights[row];
    total += weight;
    change += weight * (twins.scores[row] - scores[row]);
    size += weight * Math.abs(twins.scores[row] - scores[row]);
    gained += weight * Math.max(0, twins.decisions[row] - decisions[row]);
    lost += weight * Math.max(0, decisions[row] - twins.decisions[row]);
    if (classes && classes[row] !== twins.classes?.[row]) reclassed += weight;
  }
  const [before, after] = [study, twins].map((world) => decisionRates(study, world.decisions, rows, weights));
  return {
    label,
    rows: rows.length,
    meanChange: record(change / total),
    meanAbsoluteChange: record(size / total),
    flipped: record(classes ? reclassed / total : (lacks.decisions ?? (gained + lost) / total)),
    flippedToPositive: record(lacks.decisions ?? gained / total),
    flippedToNegative: record(lacks.decisions ?? lost / total),
    truePositiveRateChange: record(difference(after.truePositiveRate, before.truePositiveRate)),
    falsePositiveRateChange: record(difference(after.falsePositiveRate, before.falsePositiveRate)),
  };
}

/** How a model's scores and decisions change from people to their twins. */
export function counterfactualMetrics(options: CounterfactualMetricsOptions): CounterfactualMetrics {
  checkOptions("counterfactualMetrics", options, { ...metricsRules, twinScores: is.required(isCells) });
  const study = readStudy(options);
  return measureChanges(study, study.twins as Outputs, options);
}

/** Twins face the threshold that the people's own scores set. */
export function measureChanges(study: Study, outputs: Outputs, options: Resampling): CounterfactualMetrics {
  const twins = { ...outputs, decisions: outputs.scores.map(study.decide) };
  return estimateAll(study, options, (weights, record) => {
    const compare = (stratum: Stratum): CounterfactualComparison => {
      const [overall, ...groups] = [stratum.everyone, ...stratum.groups].map((group) =>
        measureChange(study, twins, group, weights, record),
      );
      return { overall, groups, leftOut: leftOutOf(stratum, study.settings.minGroup) };
    };
    return { ...study.settings, ...compare(study), within: study.strata.map(compare) };
  });
}
