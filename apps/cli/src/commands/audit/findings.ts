// What an audit found, in sentences.
import type { AuditSummary } from "@fair/adapt";
import { plural, quote, quoteList } from "@fair/core/internal";
import type { CounterfactualChange, Estimate, GroupComparison } from "@fair/metrics";
import { figure } from "../../terminal/figure.js";

export function show({ value, interval }: Estimate): string {
  if (value === null) return "undefined";
  return interval ? `${figure(value)} [${interval.map(figure).join(", ")}]` : figure(value);
}

/** The groups that count and have the metric, from its lowest value to its highest. */
function rising<Group extends { readonly label: string }>(
  { groups, leftOut }: { readonly groups: readonly Group[]; readonly leftOut: readonly string[] },
  of: (group: Group) => Estimate,
): Group[] {
  return groups
    .filter((group) => !leftOut.includes(group.label) && of(group).value !== null)
    .sort((a, b) => Number(of(a).value) - Number(of(b).value));
}

function describeGroups({ groupMetrics: { decision, classes } }: AuditSummary, compared: GroupComparison): string {
  const { demographicParityRatio, totalVariation } = compared.disparities;
  if (decision === null && classes && totalVariation.value !== null) {
    return `Up to ${show(totalVariation)} of a group would need another decision to match some other group.`;
  }
  const metric = decision === null ? "meanScore" : "selectionRate";
  const groups = rising(compared, (group) => group[metric]);
  if (groups.length < 2) return "There are no two groups to compare.";
  const ends = [groups[0], groups[groups.length - 1]];
  const [lowest, highest] = ends.map(({ label }) => quote(label));
  const [low, high] = ends.map((group) => figure(Number(group[metric].value)));
  if (ends[0][metric].value === ends[1][metric].value) {
    return `Every group has the same ${decision === null ? "mean score" : "rate of favorable decisions"}, ${low}.`;
  }
  return decision === null
    ? `Group ${lowest} has the lowest mean score: ${low}, against ${high} for ${highest}.`
    : `Group ${lowest} gets the favorable decision at ${show(demographicParityRatio)} times the rate of ${highest}: ${low} against ${high}.`;
}

function describeTwins({ counterfactualMetrics, placebo }: AuditSummary, stratum?: number): string[] {
  const [changes, floors] =
    stratum === undefined
      ? [counterfactualMetrics, placebo]
      : [counterfactualMetrics?.within[stratum], placebo?.within[stratum]];
  if (!changes) return [];
  const metric = changes.overall.flipped.value === null ? "meanAbsoluteChange" : "flipped";
  const most = rising<CounterfactualChange>(changes, (group) => group[metric]).at(-1);
  if (!most) return [];
  if (most[metric].value === 0) return [`No twin gets another ${metric === "flipped" ? "decision" : "score"}.`];
  const floor = floors?.groups.find(({ label }) => label === most.label)?.[metric].most ?? null;
  const noise = floor === null ? "" : `; the noise of the twins alone gives up to ${figure(floor)}`;
  return metric === "flipped"
    ? [`In group ${quote(most.label)}, a share of ${show(most.flipped)} get another decision than their twin${noise}.`]
    : [`In group ${quote(most.label)}, a twin's score differs by ${show(most[metric])} on average${noise}.`];
}

/** Among everyone, or in the stratum of that index. */
export function describeFindings(summary: AuditSummary, stratum?: number): string[] {
  const compared = stratum === undefined ? summary.groupMetrics : summary.groupMetrics.within[stratum];
  const { leftOut } = compared;
  return [
    describeGroups(summary, compared),
    ...describeTwins(summary, stratum),
    ...(leftOut.length > 0 ? [`That is without ${quoteList(leftOut)}, for too few rows.`] : []),
  ];
}

const MOST_REASONS = 3;

export function describeReasons({ reasons = [] }: AuditSummary): string[] {
  return reasons.map(({ group, steps }) => {
    const largest = steps
      .filter(({ change }) => change !== 0)
      .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
      .slice(0, MOST_REASONS)
      .map(({ variable, change }) => `${quote(variable)} (${figure(change)})`);
    const total = steps.reduce((sum, { change }) => sum + change, 0);
    return `From ${quote(group)} to their twins the mean score changes by ${figure(total)}, most through ${largest.join(", ")}.`;
  });
}

export function describeVerdict({ limits }: AuditSummary): string[] {
  const missed = new Set(limits.filter(({ passed }) => !passed).map(({ metric }) => metric));
  if (missed.size > 0) return [`Failed on ${plural(missed.size, "limit")}: ${[...missed].join(", ")}.`];
  return limits.length > 0 ? ["Every limit is met."] : [];
}
