import { type Content, markup } from "../drawing/markup.js";
import { type Format, formatCount, formatFor, formatPercent } from "../drawing/numbers.js";
import {
  aside,
  bullets,
  counted,
  lead,
  name,
  names,
  optional,
  responsive,
  type Section,
  table,
} from "../report/parts.js";
import type { AdjustedGapSummary, ComparedGroup, WithInterval } from "./input.js";
import { plotAdjustedGap } from "./plot-adjusted-gap.js";
import { intervalText, levelText, stepsOf, unitsOf } from "./steps.js";

const tenths = formatFor(10);
const inPercent: Format = (value) => `${tenths(value)}%`;

function estimateCell(estimate: WithInterval | null | undefined, format: Format): Content {
  return estimate ? markup`${format(estimate.value)}<small>${intervalText(estimate, format)}</small>` : undefined;
}

function byGroup({ gaps }: AdjustedGapSummary, write: (gap: ComparedGroup) => Content): Content[] {
  return gaps.flatMap((gap) => {
    const content = write(gap);
    return content ? [[gaps.length > 1 && markup`<h3>${gap.group}</h3>`, content]] : [];
  });
}

/** The adjusted gap from the group's side: in points for a share, else in percent where there is one. */
function headline(summary: AdjustedGapSummary, { group, adjusted }: ComparedGroup): string {
  if (!adjusted) return `${group}: not measured`;
  const { value, percent, interval } = adjusted;
  const size = unitsOf(summary).format(Math.abs(value));
  const amount = percent ? inPercent(Math.abs(percent.value)) : size;
  const distance = `${summary.positive === undefined ? amount : `${tenths(100 * Math.abs(value))} points`} ${value < 0 ? "higher" : "lower"}`;
  const isClear = interval[0] > 0 || interval[1] < 0;
  return `${group}: ${distance} than ${summary.baseline}${isClear ? "" : ", which could be chance"}`;
}

export function findings(summary: AdjustedGapSummary): Content {
  return summary.gaps.map(
    (gap) => markup`<div class="finding"><p><big>${name(headline(summary, gap))}</big></p><p>${gap.finding}</p></div>`,
  );
}

export function stepsSection(summary: AdjustedGapSummary): Section | false {
  const { baseline, positive, level } = summary;
  const { name: units, format } = unitsOf(summary);
  const tables = byGroup(
    summary,
    (gap) =>
      !!gap.raw &&
      table(stepsOf(gap), [
        { head: "Held equal", cell: ({ label }) => label },
        { head: `Gap in ${units}`, numeric: true, cell: ({ adjusted }) => estimateCell(adjusted, format) },
        {
          head: "In percent",
          numeric: true,
          cell: ({ adjusted }) => (positive === undefined ? estimateCell(adjusted?.percent, inPercent) : undefined),
        },
        { head: "People left out", numeric: true, cell: ({ withoutCounterpart }) => formatCount(withoutCounterpart) },
        { head: "Plain regression", numeric: true, cell: ({ regression }) => estimateCell(regression, format) },
      ]),
  );
  const body = [
    lead(markup`Each gap is ${name(baseline)} minus the group, so it is positive where the group has less.`),
    responsive((options) => plotAdjustedGap(summary, { ...options, title: "" })),
    tables,
    aside(
      `Under each figure is its ${levelText(level)} interval. People are left out where too few in the baseline are like them. The plain regression keeps everyone, and takes each control to have the same effect on all, so the two can differ.`,
    ),
  ];
  return tables.length > 0 && { id: "steps", title: "The gap as each control is added", body };
}

export function hiddenCauseSection(summary: AdjustedGapSummary): Section | false {
  const { format } = unitsOf(summary);
  const share = (value: number): string => (value > 0 && value < 5e-4 ? formatPercent(value) : inPercent(100 * value));
  const body = byGroup(summary, ({ hiddenCause }) =>
    hiddenCause
      ? [
          markup`<p>${hiddenCause.statement}</p>`,
          table(hiddenCause.controls, [
            { head: "Control", cell: ({ control }) => control },
            { head: `Explains of ${summary.outcome}`, numeric: true, cell: ({ outcome }) => share(outcome) },
            { head: "Explains of who is in the group", numeric: true, cell: ({ group }) => share(group) },
            {
              head: "One as strong could shift the gap by",
              numeric: true,
              cell: ({ bound }) => (bound === null ? "any amount" : format(bound)),
            },
          ]),
        ]
      : false,
  );
  return body.length > 0 && { id: "hidden", title: "Could something unrecorded explain it?", body };
}

export function budgetSection(summary: AdjustedGapSummary): Section | false {
  const budgets = summary.gaps.flatMap(({ group, budget }) => (budget ? { group, ...budget } : []));
  const { format } = unitsOf(summary);
  const body = [
    table(budgets, [
      { head: "Group", cell: ({ group }) => group },
      { head: "Total of raises", numeric: true, cell: (budget) => estimateCell(budget, formatFor(budget.interval[1])) },
      { head: "People raised", numeric: true, cell: ({ raised }) => optional(raised, formatCount) },
      { head: "Gap after", numeric: true, cell: ({ after }) => estimateCell(after, format) },
    ]),
    aside(
      markup`The total is the least that closes the adjusted gap, in the units of ${name(summary.outcome)}. Those furthest below what is expected are raised first, and nobody is lowered, so a group that is not behind costs nothing. People without a counterpart are not in it.`,
    ),
  ];
  return budgets.length > 0 && { id: "budget", title: "The cost of closing it", body };
}

export function groupsSection({ groups, baseline, level, leftOut }: AdjustedGapSummary): Section {
  const body = [
    table(groups, [
      { head: "Group", cell: ({ label }) => (label === baseline ? `${label} (baseline)` : label) },
      { head: "People", numeric: true, cell: ({ people }) => formatCount(people) },
      {
        head: "Below their range",
        numeric: true,
        cell: ({ people, below }) =>
          optional(below, (some) => `${formatCount(some)} (${formatPercent(some / people)})`),
      },
    ]),
    groups.some(({ below }) => below !== undefined) &&
      aside(
        `A person's range holds ${levelText(level)} of the baseline's people with the same controls, so about ${levelText((1 - level) / 2)} lie below it by design. Each is a case to look at, and no proof of unfairness.`,
      ),
    leftOut > 0 && aside(`${counted(leftOut, "row")} had no value, and ${leftOut > 1 ? "are" : "is"} left out.`),
  ];
  return { id: "groups", title: "People", body };
}

export function assumptionsSection({ controls, weights }: AdjustedGapSummary): Section {
  const body = bullets([
    controls.length > 0 &&
      markup`Differences in ${names(controls)} are accepted as they are. Unfairness in who gets those is not in the adjusted gap.`,
    "The adjusted gap is what the controls do not explain. It does not say why that is, and a gap near zero on average does not show that each person is treated fairly.",
    "It compares the group's people with the baseline's people who are like them, by weighting and regression together. The intervals allow for chance, and not for errors in the data or causes that it lacks.",
    weights !== undefined && markup`Means and totals are weighted by ${name(weights)}.`,
  ]);
  return { id: "assumptions", title: "What this rests on", body };
}
