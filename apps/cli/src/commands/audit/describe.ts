import { textTable } from "@fair/core/internal";
import type { Estimate, Members } from "@fair/metrics";
import { figure } from "../../terminal/figure.js";
import { CHANGES, DISPARITIES, type Metrics, type Verdict } from "./gate.js";

const GAPS = ["meanScore", "meanOutcome", "selectionRate", "truePositiveRate", "falsePositiveRate"] as const;
const PERFORMANCE = [
  ...GAPS,
  "precision",
  "accuracy",
  "auc",
  "meanAbsoluteError",
  "rootMeanSquaredError",
  "calibrationError",
] as const;

function show({ value, interval }: Estimate): string {
  if (value === null) return "undefined";
  return interval ? `${figure(value)} [${interval.map(figure).join(", ")}]` : figure(value);
}

/** A metric to a line and a group to a column. Metrics that no group has are left out. */
function byGroup<Name extends string>(
  title: string,
  names: readonly Name[],
  groups: readonly (Record<Name, Estimate> & Partial<Members> & { label: string })[],
): string[] {
  if (groups.length === 0) return [];
  const defined = names.filter((name) => groups.some((group) => group[name].value !== null));
  const header = ["", ...groups.map(({ label, rows }) => (rows === undefined ? label : `${label} (${rows})`))];
  return [
    "",
    title,
    ...textTable([header, ...defined.map((name) => [name, ...groups.map((group) => show(group[name]))])]),
  ];
}

export function describeMetrics({ groupMetrics, counterfactualMetrics }: Metrics): string[] {
  const { threshold, replicates, level, groups, overall, gaps, baseline, disparities } = groupMetrics;
  const changes = counterfactualMetrics ? [...counterfactualMetrics.groups, counterfactualMetrics.overall] : [];
  return [
    threshold === null
      ? "There are no decisions without --threshold."
      : `A score of at least ${threshold} is a positive decision.`,
    ...(replicates > 0 ? [`Intervals are at level ${level}, from ${replicates} replicates.`] : []),
    ...byGroup("By group", PERFORMANCE, [...groups, overall]),
    ...byGroup(
      `Gaps (${baseline} minus the group)`,
      GAPS,
      gaps.map((gap) => ({ ...gap, label: gap.group })),
    ),
    ...byGroup("From people to their twins", CHANGES, changes),
    "",
    "Worst case over the groups",
    ...textTable(DISPARITIES.map((name) => [name, show(disparities[name]), disparities[name].reason ?? ""])),
  ];
}

export function describeFailure({ metric, group, value, reason, bound, limit }: Verdict): string {
  const subject = `fair: ${metric}${group === undefined ? "" : ` for ${group}`}`;
  if (value === null) return `${subject} is undefined, so it cannot meet its limit. ${reason}`;
  return `${subject} is ${+value.toPrecision(6)}, ${bound === "max" ? "beyond" : "below"} the limit of ${limit}.`;
}
