// The findings as sentences, which the terminal and the report share.
import { quote } from "@fair/core/internal";
import type { ControlStrength, GapEstimate, GapSummary, GroupGap, HiddenCause } from "./results.js";

export type Subject = Pick<
  GapSummary,
  "protectedAttribute" | "baseline" | "outcome" | "positive" | "controls" | "level"
>;

/** With separators, and with the decimals that show three digits of `size`. */
export function amount(value: number, size: number = value): string {
  const decimals = size === 0 ? 0 : Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(Math.abs(size)))));
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en-US", { ...digits, signDisplay: "negative" });
}

export const count = (people: number): string => people.toLocaleString("en-US");

export const share = (value: number): string =>
  value > 0 && value < 5e-4 ? "under 0.1%" : `${amount(100 * value, 10)}%`;

export const levelText = (level: number): string => `${Number((100 * level).toFixed(4))}%`;

function listed(items: readonly string[], type: Intl.ListFormatType = "conjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(items);
}

/** The gap and its interval from the group's side: in points for a share, else in percent where there is one. */
function distances({ positive }: Subject, gap: GapEstimate): [middle: string, interval: string] {
  const [factor, unit] = positive === undefined ? [1, gap.percent ? "%" : ""] : [100, " percentage points"];
  const { value, interval } = (positive === undefined && gap.percent) || gap;
  const [low, high] = interval;
  const size = (end: number): string => amount(factor * Math.abs(end), unit ? 10 : Math.max(-low, high));
  const distance = (end: number): string => `${size(end)}${unit} ${end < 0 ? "higher" : "lower"}`;
  if (low < 0 && high >= 0) return [distance(value), `${distance(high)} to ${distance(low)}`];
  const [near, far] = high < 0 ? [high, low] : [low, high];
  return [distance(value), `${size(near)}${unit === "%" ? unit : ""} to ${distance(far)}`];
}

export function findingOf(subject: Subject, gap: Omit<GroupGap, "finding" | "hiddenCause" | "budget">): string {
  const { protectedAttribute, baseline, outcome, positive, controls, level } = subject;
  const { group, people, withoutCounterpart, adjusted, raw } = gap;
  const where = `where ${protectedAttribute.join(" & ")} is ${group}`;
  if (!raw) return `There are too few people ${where} to measure a gap.`;
  const alike = `alike in ${listed(controls)}`;
  if (!adjusted) return `No gap can be measured among people ${alike}: too few have a counterpart ${where}.`;
  const [middle, interval] = distances(subject, adjusted);
  const what = positive === undefined ? `mean ${outcome}` : `the share with ${outcome} = ${positive}`;
  const isClear = adjusted.interval[0] > 0 || adjusted.interval[1] < 0;
  return [
    `${controls.length > 0 ? `Among people ${alike}` : "With nothing held equal"}, ${what} is ${middle} ${where} than where it is ${baseline} (${levelText(level)} interval: ${interval}).`,
    isClear ? "That is more than chance explains." : "That could be chance.",
    withoutCounterpart === 0
      ? `It covers all ${count(people)} people in the group.`
      : `It covers ${count(people - withoutCounterpart)} of the group's ${count(people)} people, and leaves out ${count(withoutCounterpart)} with no counterpart to be compared with.`,
  ].join(" ");
}

export function statementOf(
  { outcome }: Subject,
  { value, interval: [low, high] }: GapEstimate,
  { toErase, toDoubt, controls }: Omit<HiddenCause, "statement">,
): string {
  const reach = ({ bound }: ControlStrength): number => bound ?? Number.MAX_VALUE;
  const [erasing, doubting] = [Math.abs(value), Math.max(low, -high)].map((shift) =>
    listed(
      controls.filter((one) => shift > 0 && reach(one) >= shift).map(({ control }) => quote(control)),
      "disjunction",
    ),
  );
  const comparison = (strongest: ControlStrength): string[] => [
    `For comparison, the strongest control, ${quote(strongest.control)}, explains ${share(strongest.outcome)} of the first and ${share(strongest.group)} of the second.`,
    erasing
      ? `Something as strong as ${erasing} could be enough.`
      : `Something as strong as any one control would not be enough${doubting && `, though one as strong as ${doubting} could leave the gap in doubt`}.`,
  ];
  return [
    `To erase this gap, something that is not in the data would have to explain ${share(toErase)} of the differences in ${outcome} that the controls leave, and also ${share(toErase)} of who is in the group. Anything weaker in both respects could not.`,
    toDoubt > 0
      ? `At ${share(toDoubt)} of both, the gap could no longer be told from chance.`
      : "The gap cannot be told from chance as it is.",
    ...controls
      .toSorted((a, b) => reach(b) - reach(a))
      .slice(0, 1)
      .flatMap(comparison),
  ].join(" ");
}
