import { checkOptions, is } from "@fair/core/internal";
import { decisionRates } from "./confusion.js";
import { estimateAll, type Measured, type Recorder } from "./estimates.js";
import { type Cells, isCells, readNumbers } from "./inputs/columns.js";
import type { Group } from "./inputs/groups.js";
import { type MetricsOptions, metricsRules, readStudy, type Study } from "./inputs/study.js";
import type { CounterfactualChange, CounterfactualMetrics } from "./results.js";

/** Options of `counterfactualMetrics`. */
export interface CounterfactualMetricsOptions extends MetricsOptions {
  /** The same model's score for each row's twin. */
  readonly twinScores: Cells;
}

function difference(after: Measured, before: Measured): Measured {
  return typeof after === "string" ? after : after - (before as number);
}

function measureChange(
  study: Study,
  twinScores: Float64Array,
  { label, rows }: Group,
  weights: Float64Array,
  record: Recorder,
): CounterfactualChange {
  const { scores, lacks } = study;
  const threshold = study.settings.threshold ?? Number.NaN;
  let [total, change, size, gained, lost] = [0, 0, 0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const weight = weights[row];
    total += weight;
    change += weight * (twinScores[row] - scores[row]);
    size += weight * Math.abs(twinScores[row] - scores[row]);
    if (scores[row] < threshold && twinScores[row] >= threshold) gained += weight;
    if (scores[row] >= threshold && twinScores[row] < threshold) lost += weight;
  }
  const [before, after] = [scores, twinScores].map((values) => decisionRates(study, values, rows, weights));
  return {
    label,
    rows: rows.length,
    meanChange: record(change / total),
    meanAbsoluteChange: record(size / total),
    flipped: record(lacks.decisions ?? (gained + lost) / total),
    flippedToPositive: record(lacks.decisions ?? gained / total),
    flippedToNegative: record(lacks.decisions ?? lost / total),
    truePositiveRateChange: record(difference(after.truePositiveRate, before.truePositiveRate)),
    falsePositiveRateChange: record(difference(after.falsePositiveRate, before.falsePositiveRate)),
  };
}

/** How a model's scores and decisions change from people to their twins. */
export function counterfactualMetrics(options: CounterfactualMetricsOptions): CounterfactualMetrics {
  checkOptions("counterfactualMetrics", options, { ...metricsRules, twinScores: is.required(isCells) });
  const twinScores = readNumbers("twinScores", options.twinScores);
  const study = readStudy(options, twinScores);
  return estimateAll(study, options, (weights, record) => {
    const [overall, ...groups] = [study.everyone, ...study.groups].map((group) =>
      measureChange(study, twinScores, group, weights, record),
    );
    return { ...study.settings, overall, groups };
  });
}
