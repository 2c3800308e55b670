import { plural, printable, textTable } from "@fair/core/internal";
import type { Estimate } from "./estimator/interval.js";
import type { GapSummary, GroupGap } from "./results.js";
import { amount, count, levelText, share } from "./wording.js";

const WIDTH = 100;

function paragraph(text: string): string[] {
  return printable(text).match(new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S+`, "g")) ?? [];
}

function withInterval(estimate: Estimate | null | undefined, size: number, unit: string = ""): string {
  if (!estimate) return "-";
  const [value, low, high] = [estimate.value, ...estimate.interval].map((one) => amount(one, size) + unit);
  return `${value} [${low}, ${high}]`;
}

function budgetLines({ budget, withoutCounterpart }: GroupGap, size: number): string[] {
  if (!budget) return [];
  const { value, interval, after, raised } = budget;
  const cost = `Closing the adjusted gap costs ${withInterval(budget, interval[1])}`;
  const sentences = [
    value > 0
      ? `${cost}${raised === undefined ? "" : `, in raises for ${count(raised)} of the group`}.`
      : `${cost}: the group is not behind, and nobody is lowered.`,
    value > 0 && `The gap after that is ${withInterval(after, size)}.`,
    value > 0 && withoutCounterpart > 0 && "Those without a counterpart are not in this budget.",
  ];
  return ["", ...paragraph(sentences.filter(Boolean).join(" "))];
}

function groupLines(gap: GroupGap, { baseline, level }: GapSummary): string[] {
  const { group, raw, steps, hiddenCause, finding } = gap;
  if (!raw) return paragraph(finding);
  const size = Math.max(...raw.interval.map(Math.abs));
  const stages = [
    { control: "nothing (raw)", adjusted: raw, regression: null, withoutCounterpart: 0 },
    ...steps.map((step) => ({ ...step, control: `+ ${step.control}` })),
  ];
  const rows = stages.map(({ control, adjusted, regression, withoutCounterpart }) => [
    control,
    withInterval(adjusted, size),
    withInterval(adjusted?.percent, 10, "%"),
    count(withoutCounterpart),
    withInterval(regression, size),
  ]);
  const strengths = (hiddenCause?.controls ?? []).map(({ control, outcome, group, bound }) => [
    control,
    share(outcome),
    share(group),
    bound === null ? "any amount" : amount(bound, size),
  ]);
  return [
    ...paragraph(finding),
    "",
    printable(`${baseline} minus ${group}, with ${levelText(level)} intervals`),
    ...textTable([["held equal", "gap", "in percent", "no counterpart", "plain regression"], ...rows]),
    ...(hiddenCause ? ["", ...paragraph(hiddenCause.statement)] : []),
    ...(strengths.length > 0
      ? textTable([["control", "of the outcome", "of the group", "one as strong could shift the gap by"], ...strengths])
      : []),
    ...budgetLines(gap, size),
  ];
}

/** The gaps as text for a terminal or a log. */
export function formatGap(summary: GapSummary): string {
  const { gaps, groups, leftOut, weights, level, warnings } = summary;
  const rows = groups.map(({ label, people, below = 0 }) => [label, count(people), count(below)]);
  const notes = [
    ...(leftOut > 0 ? [`Left out for a blank: ${plural(leftOut, "row")}.`] : []),
    ...(weights === undefined ? [] : [`Weights: ${weights}.`]),
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ];
  const blocks = [
    ...gaps.map((gap) => groupLines(gap, summary)),
    groups[0].below === undefined
      ? []
      : [
          `People below their ${levelText(level)} range, where ${levelText((1 - level) / 2)} of the baseline lie`,
          ...textTable([["group", "people", "below"], ...rows]),
        ],
    notes.map(printable),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
