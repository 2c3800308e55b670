import { plural, printable, textTable, warningLines } from "@fair/core/internal";
import type { Estimate } from "./estimator/interval.js";
import type { GapSummary, GroupGap } from "./results.js";
import { amount, count, levelText, share } from "./wording.js";

const WIDTH = 100;

function paragraph(text: string): string[] {
  return printable(text).match(new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S+`, "g")) ?? [];
}

type Format = (value: number) => string;

function withInterval(estimate: Estimate | null | undefined, format: Format): string {
  if (!estimate) return "-";
  const [value, low, high] = [estimate.value, ...estimate.interval].map(format);
  return `${value} [${low}, ${high}]`;
}

function budgetLines({ budget, withoutCounterpart }: GroupGap, format: Format): string[] {
  if (!budget) return [];
  const { value, interval, after, raised } = budget;
  const cost = `Closing the adjusted gap costs ${withInterval(budget, (total) => amount(total, interval[1]))}`;
  const sentences = [
    value > 0
      ? `${cost}${raised === undefined ? "" : `, in raises for ${count(raised)} of the group`}.`
      : `${cost}: the group is not behind, and nobody is lowered.`,
    value > 0 && `The gap after that is ${withInterval(after, format)}.`,
    value > 0 && withoutCounterpart > 0 && "Those without a counterpart are not in this budget.",
  ];
  return ["", ...paragraph(sentences.filter(Boolean).join(" "))];
}

function groupLines(gap: GroupGap, { baseline, positive, level }: GapSummary): string[] {
  const { group, raw, steps, hiddenCause, finding } = gap;
  if (!raw) return paragraph(finding);
  const isShare = positive !== undefined;
  const [factor, size] = [isShare ? 100 : 1, Math.max(...raw.interval.map(Math.abs))];
  const format: Format = (value) => amount(factor * value, factor * size);
  const stages = [
    { control: "nothing (raw)", adjusted: raw, regression: null, withoutCounterpart: 0 },
    ...steps.map((step) => ({ ...step, control: `+ ${step.control}` })),
  ];
  const rows = stages.map(({ control, adjusted, regression, withoutCounterpart }) => [
    control,
    withInterval(adjusted, format),
    ...(isShare ? [] : [withInterval(adjusted?.percent, (value) => `${amount(value, 10)}%`)]),
    count(withoutCounterpart),
    withInterval(regression, format),
  ]);
  const strengths = (hiddenCause?.controls ?? []).map(({ control, outcome, group, bound }) => [
    control,
    share(outcome),
    share(group),
    bound === null ? "any amount" : format(bound),
  ]);
  return [
    ...paragraph(finding),
    "",
    printable(`${baseline} minus ${group}, with ${levelText(level)} intervals`),
    ...textTable([
      ["held equal", ...(isShare ? ["gap in points"] : ["gap", "in percent"]), "no counterpart", "plain regression"],
      ...rows,
    ]),
    ...(hiddenCause ? ["", ...paragraph(hiddenCause.statement)] : []),
    ...(strengths.length > 0
      ? textTable([["control", "of the outcome", "of the group", "one as strong could shift the gap by"], ...strengths])
      : []),
    ...budgetLines(gap, format),
  ];
}

/** The gaps as text for a terminal or a log. */
export function formatGap(summary: GapSummary): string {
  const { gaps, groups, leftOut, weights, level, warnings } = summary;
  const rows = groups.flatMap(({ label, people, below }) =>
    below === undefined ? [] : [[label, count(people), count(below)]],
  );
  const notes = [
    ...(leftOut > 0 ? [`Left out for a blank: ${plural(leftOut, "row")}.`] : []),
    ...(weights === undefined ? [] : [`Weights: ${weights}.`]),
    ...warningLines(warnings),
  ];
  const blocks = [
    ...gaps.map((gap) => groupLines(gap, summary)),
    rows.length === 0
      ? []
      : [
          `People below their ${levelText(level)} range, where ${levelText((1 - level) / 2)} of the baseline lie`,
          ...textTable([["group", "people", "below"], ...rows]),
        ],
    notes.map(printable),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
