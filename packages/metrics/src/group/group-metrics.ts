import type { Label } from "@fair/core";
import { checkOptions, findGroup, is, type OptionRules } from "@fair/core/internal";
import { estimateAll, type Recorder } from "../estimates.js";
import { type Group, type Groups, isGroups } from "../inputs/groups.js";
import { type MetricsOptions, metricsRules, readStudy } from "../inputs/study.js";
import type { Estimate, GroupMetrics, GroupPerformance } from "../results.js";
import { measureDisparities, measureGap } from "./disparities.js";
import { measurePerformance, type Performance } from "./performance.js";
import { inScoreOrder } from "./score-order.js";

/** Options of `groupMetrics`. */
export interface GroupMetricsOptions extends MetricsOptions {
  /** Each row's group. */
  readonly groups: Groups;
  /** The group that `gaps` compares the others with: one label for each column of `groups`. Default: no gaps. */
  readonly baseline?: Label | readonly Label[];
  /** The number of equally wide bins of scores for calibration, up to 100. Default: 10. */
  readonly bins?: number;
}

const RULES: OptionRules<GroupMetricsOptions> = {
  ...metricsRules,
  groups: is.required(isGroups),
  baseline: is.either(is.label, is.list),
  bins: is.whole(1, 100),
};

function recordPerformance(
  { label, rows }: Group,
  { calibration, ...measured }: Performance,
  record: Recorder,
): GroupPerformance {
  const estimates = Object.fromEntries(Object.entries(measured).map(([name, value]) => [name, record(value)]));
  return { label, rows: rows.length, ...(estimates as Record<keyof typeof measured, Estimate>), calibration };
}

/** How scores and decisions differ between groups: parity, error rates, calibration and accuracy. */
export function groupMetrics(options: GroupMetricsOptions): GroupMetrics {
  checkOptions("groupMetrics", options, RULES);
  const study = inScoreOrder(readStudy(options));
  const labels = study.groups.map((group) => group.label);
  const search = { role: "baseline", code: "unknown-baseline", anyCase: true } as const;
  const baseline =
    options.baseline === undefined
      ? undefined
      : study.groups.indexOf(findGroup(study.groups, options.baseline, search));
  const members = [study.everyone, ...study.groups];
  return estimateAll(study, options, (weights, record) => {
    const measured = members.map(({ rows }) => measurePerformance(study, rows, weights, options.bins ?? 10));
    const [overall, ...groups] = members.map((group, k) => recordPerformance(group, measured[k], record));
    const labeled = labels.map((label, k) => ({ ...measured[k + 1], label }));
    const result = { ...study.settings, overall, groups, disparities: measureDisparities(labeled, record) };
    if (baseline === undefined) return { ...result, gaps: [] };
    const gaps = labeled.toSpliced(baseline, 1).map((group) => measureGap(labeled[baseline], group, record));
    return { ...result, baseline: labels[baseline], gaps };
  });
}
