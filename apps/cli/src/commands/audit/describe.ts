import type { AuditSummary } from "@fair/adapt";
import { quoteList, textTable } from "@fair/core/internal";
import type { Estimate, Floor, GroupComparison, Members, Verdict } from "@fair/metrics";
import { CHANGES, DISPARITIES, DRAW_METRICS, RATES } from "@fair/metrics/internal";
import { figure } from "../../terminal/figure.js";

const GAPS = ["meanScore", "meanOutcome", "selectionRate", "truePositiveRate", "falsePositiveRate"] as const;
const PERFORMANCE = [
  ...GAPS,
  "falseNegativeRate",
  "falseDiscoveryRate",
  "falseOmissionRate",
  "precision",
  "accuracy",
  "auc",
  "meanAbsoluteError",
  "rootMeanSquaredError",
  "calibrationError",
] as const;

function show({ value, interval, most }: Estimate & Partial<Floor>): string {
  if (value === null) return "undefined";
  if (most) return `${figure(value)} (up to ${figure(most)})`;
  return interval ? `${figure(value)} [${interval.map(figure).join(", ")}]` : figure(value);
}

/** A metric to a line and a group to a column. Metrics that no group has are left out. */
function byGroup<Name extends string>(
  title: string,
  names: readonly Name[],
  groups: readonly (Record<Name, Estimate> & Partial<Members> & { label: string })[],
): string[] {
  const defined = names.filter((name) => groups.some((group) => group[name].value !== null));
  if (defined.length === 0) return [];
  const header = ["", ...groups.map(({ label, rows }) => (rows === undefined ? label : `${label} (${rows})`))];
  return [
    "",
    title,
    ...textTable([header, ...defined.map((name) => [name, ...groups.map((group) => show(group[name]))])]),
  ];
}

/** Every table, among everyone or in the stratum of that index. */
function describeStratum(summary: AuditSummary, stratum?: number): string[] {
  const at = <Part>(whole: Part & { readonly within: readonly Part[] }): Part =>
    stratum === undefined ? whole : whole.within[stratum];
  const members = <Group>(whole?: Compared<Group> & { readonly within: readonly Compared<Group>[] }): Group[] =>
    whole ? [...at(whole).groups, at(whole).overall] : [];
  const labeled = <Item extends { group: string }>(items: readonly Item[]): (Item & { label: string })[] =>
    items.map((item) => ({ ...item, label: item.group }));
  const { groupMetrics, counterfactualMetrics, placebo, draws } = summary;
  const { gaps, ratios, disparities, leftOut } = at<GroupComparison>(groupMetrics);
  const floor = `Placebo floor (the size of each when the groups are dealt again, mean of ${placebo?.count})`;
  return [
    ...byGroup("By group", PERFORMANCE, members(groupMetrics)),
    ...byGroup(`Gaps (${groupMetrics.baseline} minus the group)`, GAPS, labeled(gaps)),
    ...byGroup(`Ratios (the group over ${groupMetrics.baseline})`, RATES, labeled(ratios)),
    ...byGroup("From people to their twins", CHANGES, members(counterfactualMetrics)),
    ...byGroup(floor, CHANGES, members(placebo)),
    ...byGroup(`Over ${draws?.count} draws of each twin`, DRAW_METRICS, members(draws)),
    "",
    `Worst case over the groups${leftOut.length > 0 ? `, without ${leftOut.join(", ")}` : ""}`,
    ...textTable(DISPARITIES.map((name) => [name, show(disparities[name]), disparities[name].reason ?? ""])),
  ];
}

interface Compared<Group> {
  readonly groups: readonly Group[];
  readonly overall: Group;
}

function describeReasons({ reasons = [] }: AuditSummary): string[] {
  if (reasons.length === 0) return [];
  return [
    "",
    "Reasons (the mean change in score as each variable takes the twin's value)",
    ...textTable([
      ["", ...reasons.map(({ group }) => group)],
      ...reasons[0].steps.map(({ variable }, k) => [variable, ...reasons.map(({ steps }) => figure(steps[k].change))]),
    ]),
  ];
}

function describeDecision({ groupMetrics: { decision, favorable, classes } }: AuditSummary): string {
  const compared = classes ? `totalVariation and flipped compare the classes ${quoteList(classes)}.` : "";
  if (decision !== null)
    return `The favorable decision, which the metrics count as positive, is ${decision}. ${compared}`.trim();
  return classes
    ? `No decision is favorable without --favorable. ${compared}`
    : `There are no decisions without --threshold or --top. A ${favorable} score is favorable.`;
}

export function describeAudit(summary: AuditSummary): string[] {
  const { replicates, level, within } = summary.groupMetrics;
  return [
    describeDecision(summary),
    ...(replicates > 0 ? [`Intervals are at level ${level}, from ${replicates} replicates.`] : []),
    ...describeStratum(summary),
    ...describeReasons(summary),
    ...within.flatMap(({ overall }, k) => ["", `== Within ${overall.label} ==`, ...describeStratum(summary, k)]),
    ...(summary.limits.length > 0 && summary.passed ? ["", "Every limit is met."] : []),
  ];
}

function describeFailure({ metric, group, within, value, reason, bound, limit }: Verdict): string {
  const subject = `fair: ${metric}${group === undefined ? "" : ` for ${group}`}${within === undefined ? "" : ` within ${within}`}`;
  if (value === null) return `${subject} is undefined, so it cannot meet its limit. ${reason}`;
  return `${subject} is ${+value.toPrecision(6)}, ${bound === "max" ? "beyond" : "below"} the limit of ${limit}.`;
}

/** A log may hold nothing but these lines, so they name the decision too. */
export function describeFailures(summary: AuditSummary): string[] {
  const failures = summary.limits.filter(({ passed }) => !passed).map(describeFailure);
  return failures.length > 0 ? [...failures, describeDecision(summary)] : [];
}
