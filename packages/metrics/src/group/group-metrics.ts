import type { Label, Warning } from "@fair/core";
import { bandName, checkOptions, cutsOf, findGroup, is, type OptionRules, quote } from "@fair/core/internal";
import { estimateAll, type Measured, type Recorder } from "../estimates.js";
import { type Group, type Groups, isGroups, namedColumns, type Stratum } from "../inputs/groups.js";
import { leftOutOf, type MetricsOptions, metricsRules, readStudy, type Study } from "../inputs/study.js";
import type { Estimate, GroupComparison, GroupMetrics, GroupPerformance } from "../results.js";
import { measureDisparities, measureGap, measureRatios } from "./disparities.js";
import { auc, measurePerformance, type Performance } from "./performance.js";
import { inScoreOrder } from "./score-order.js";

/** Options of `groupMetrics`. */
export interface GroupMetricsOptions extends MetricsOptions {
  /** Each row's group. */
  readonly groups: Groups;
  /**
   * The group that `gaps` and `ratios` compare the others with: one label for each column of `groups`, or any number
   * in a band. Default: none.
   */
  readonly baseline?: Label | readonly Label[];
  /** The number of equally wide bins of scores for calibration, up to 100. Default: 10. */
  readonly bins?: number;
}

export const groupMetricsRules: OptionRules<GroupMetricsOptions> = {
  ...metricsRules,
  groups: is.required(isGroups),
  baseline: is.either(is.label, is.list),
  bins: is.whole(1, 100),
};

function recordPerformance(
  { label, rows }: Group,
  { calibration, shares: _, ...measured }: Performance,
  record: Recorder,
): GroupPerformance {
  const estimates = Object.fromEntries(Object.entries(measured).map(([name, value]) => [name, record(value)]));
  return { label, rows: rows.length, ...(estimates as Record<keyof typeof measured, Estimate>), calibration };
}

function findBaseline({ groups }: Study, options: GroupMetricsOptions): string | undefined {
  if (options.baseline === undefined) return undefined;
  const columns = namedColumns("groups", options.groups).map(([name]) => name);
  const name = [options.baseline].flat().map((part, i) => bandName(cutsOf(options.bands, columns[i]), part));
  return findGroup(groups, name, { role: "baseline", code: "unknown-baseline", anyCase: true }).label;
}

/** The AUC of the scores for the upper half of the outcome, which for two classes is the upper class. */
function againstMedian(study: Study): { auc: Measured; ones: number } {
  const { scores, weights, everyone } = study;
  const values = study.outcome?.values as Float64Array;
  const sorted = values.toSorted();
  const median = sorted[sorted.length >> 1];
  const upper = values.map((value) => Number(median > sorted[0] ? value >= median : value > median));
  return { auc: auc(scores, upper, everyone.rows, weights), ones: upper.reduce((sum, one) => sum + one, 0) };
}

/** Warns at two standard errors of the AUC of useless scores, and in a small sample at a quarter. Rows are in order of score. */
function directionWarnings(study: Study): Warning[] {
  const { outcome, everyone, settings, scale } = study;
  // Codes have no direction.
  if (!outcome || (scale.classes && !scale.labels)) return [];
  const [count, { auc, ones }] = [everyone.rows.length, againstMedian(study)];
  const standardError = Math.sqrt((count + 1) / (12 * ones * (count - ones)));
  if (typeof auc === "string" || auc >= 0.5 - Math.min(2 * standardError, 0.25)) return [];
  const [finding, check] = outcome.positive
    ? [
        `rows with the positive outcome ${quote(outcome.positive.label)} get less favorable scores than the rest`,
        ', and that "positive" names the outcome that merits the favorable decision',
      ]
    : ["rows with a higher outcome get lower scores", ""];
  const message = `The scores run against the outcome (AUC ${auc.toFixed(3)}): ${finding}. Check "favorable", which is ${quote(settings.favorable)}${check}.`;
  return outcome.positive || !scale.isLow ? [{ code: "scores-against-outcome", message }] : [];
}

/** How scores and decisions differ between groups: parity, error rates, calibration and accuracy. */
export function groupMetrics(options: GroupMetricsOptions): GroupMetrics {
  checkOptions("groupMetrics", options, groupMetricsRules);
  return compareGroups(readStudy(options), options);
}

export function compareGroups(given: Study, options: GroupMetricsOptions): GroupMetrics {
  const study = inScoreOrder(given);
  const baseline = findBaseline(study, options);
  const result = estimateAll(study, options, (weights, record) => {
    const compare = (stratum: Stratum): GroupComparison => {
      const members = [stratum.everyone, ...stratum.groups];
      const measured = members.map(({ rows }) => measurePerformance(study, rows, weights, options.bins ?? 10));
      const [overall, ...groups] = members.map((group, k) => recordPerformance(group, measured[k], record));
      const labeled = groups.map(({ label }, k) => ({ ...measured[k + 1], label }));
      const leftOut = leftOutOf(stratum, study.settings.minGroup);
      const disparities = measureDisparities(
        labeled.filter(({ label }) => !leftOut.includes(label)),
        record,
      );
      const reference = labeled.find(({ label }) => label === baseline);
      if (!reference) return { overall, groups, leftOut, disparities, gaps: [], ratios: [] };
      const others = labeled.filter((group) => group !== reference);
      const gaps = others.map((group) => measureGap(reference, group, record));
      const ratios = others.map((group) => measureRatios(reference, group, record));
      return { overall, groups, leftOut, disparities, gaps, ratios };
    };
    return { ...compare(study), within: study.strata.map(compare) };
  });
  const warnings = [...study.settings.warnings, ...directionWarnings(study)];
  return { ...study.settings, warnings, ...(baseline !== undefined && { baseline }), ...result };
}
