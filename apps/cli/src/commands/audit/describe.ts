import type { AuditSummary } from "@fair/adapt";
import { quoteList, textTable } from "@fair/core/internal";
import type { Estimate, Members, Verdict } from "@fair/metrics";
import { describeFindings, describeReasons, describeVerdict, show } from "./findings.js";

const PERFORMANCE = ["selectionRate", "meanScore", "truePositiveRate", "falsePositiveRate", "accuracy", "auc"] as const;

/** A metric to a line and a group to a column. A metric that no group has is left out, and so are the baseline's zeros. */
function describeTable({ groupMetrics, counterfactualMetrics, draws, twins }: AuditSummary): string[] {
  const columns = [...groupMetrics.groups, groupMetrics.overall];
  const target = twins?.target ?? groupMetrics.baseline;
  const lines = <Name extends string>(
    names: readonly Name[],
    groups: readonly (Record<Name, Estimate> & Members)[] = [],
  ): string[][] =>
    names
      .filter((name) => groups.some((group) => group[name].value !== null))
      .map((name) => [
        name,
        ...groups.map((group) =>
          groups !== columns && group.label === target && group[name].value === 0 ? "" : show(group[name]),
        ),
      ]);
  return textTable([
    ["", ...columns.map(({ label, rows }) => `${label} (${rows})`)],
    ...lines(PERFORMANCE, columns),
    ...lines(["flipped", "meanChange"], counterfactualMetrics?.groups),
    ...lines(["hangsOnDraw"], draws?.groups),
  ]);
}

function describeDecision({ groupMetrics: { decision, favorable, classes } }: AuditSummary): string {
  const compared = classes ? `totalVariation and flipped compare the classes ${quoteList(classes)}.` : "";
  if (decision !== null)
    return `The favorable decision, which the metrics count as positive, is ${decision}. ${compared}`.trim();
  return classes
    ? `No decision is favorable without --favorable. ${compared}`
    : `There are no decisions without --threshold or --top. A ${favorable} score is favorable.`;
}

function subjectOf({ metric, group, within }: Verdict): string {
  return `${metric}${group === undefined ? "" : ` for ${group}`}${within === undefined ? "" : ` within ${within}`}`;
}

/** Each limit with its worst value. Limits on changes ignore the sign. */
function describeLimits({ limits }: AuditSummary): string[] {
  const excess = ({ value, bound }: Verdict): number =>
    value === null ? Infinity : Math.abs(value) * (bound === "max" ? 1 : -1);
  const worst = new Map<string, Verdict>();
  for (const verdict of limits) {
    const key = `${verdict.bound} ${verdict.metric}`;
    const known = worst.get(key);
    if (!known || excess(verdict) > excess(known)) worst.set(key, verdict);
  }
  return textTable(
    Array.from(worst.values(), (verdict) => [
      subjectOf(verdict),
      show(verdict),
      `at ${verdict.bound === "max" ? "most" : "least"} ${verdict.limit}`,
      verdict.passed ? "met" : "not met",
    ]),
  );
}

export function describeAudit(summary: AuditSummary): string[] {
  const { replicates, level, within } = summary.groupMetrics;
  const intervals = replicates > 0 ? `Intervals are at level ${level}, from ${replicates} replicates. ` : "";
  const paragraphs = [
    [...describeVerdict(summary), ...describeFindings(summary), ...describeReasons(summary)],
    within.map(({ overall }, k) => `Within ${overall.label}: ${describeFindings(summary, k).join(" ")}`),
    describeLimits(summary),
    describeTable(summary),
    [describeDecision(summary), `${intervals}--json and --report have more metrics.`],
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

function describeFailure(verdict: Verdict): string {
  const { value, reason, bound, limit } = verdict;
  const subject = `fair: ${subjectOf(verdict)}`;
  if (value === null) return `${subject} is undefined, so it cannot meet its limit. ${reason}`;
  return `${subject} is ${+value.toPrecision(6)}, ${bound === "max" ? "beyond" : "below"} the limit of ${limit}.`;
}

/** A log may hold nothing but these lines, so they name the decision too. */
export function describeFailures(summary: AuditSummary): string[] {
  const failures = summary.limits.filter(({ passed }) => !passed).map(describeFailure);
  return failures.length > 0 ? [...failures, describeDecision(summary)] : [];
}
