// The sections that say what adaptation did.

import { FEWEST_PEOPLE } from "@fair/core/internal";
import { adaptedColumns, drawDistributions } from "../distributions/plot-distributions.js";
import { readPopulations } from "../distributions/populations.js";
import { groupName } from "../drawing/group-name.js";
import { type Content, markup } from "../drawing/markup.js";
import { extent, type Format, formatFor, formatPercent } from "../drawing/numbers.js";
import { plotGaps } from "../gaps/before-after.js";
import { decompositionRange, drawDecomposition, gapsToDraw, partLabel } from "../gaps/decomposition.js";
import { type GapDecomposition, gapLabel } from "../gaps/results.js";
import { cellsAsText, personLabel } from "../person/twin.js";
import { plotStability } from "../stability/plot-stability.js";
import type { ReportInput, ReportSummary } from "./input.js";
import { aside, lead, listed, name, optional, responsive, type Section, table } from "./parts.js";

const MOST_DISTRIBUTIONS = 40;
const ROWS_PER_FIGURE = 10;

export function gapFormat({ gaps }: ReportSummary): Format {
  return formatFor(extent(gaps.flatMap(({ before, after }) => [Math.abs(before), Math.abs(after)]))[1], true);
}

/** Says why a right result may leave a gap, so that a reader neither expects zero nor excuses too much. */
function remainder({ variables, fairEdges, spurious, graph, protectedAttribute, strength = 1 }: ReportSummary): string {
  const has = (wanted: string): boolean => variables.some(({ role }) => role === wanted);
  const isEntangled =
    graph.bidirected?.length || graph.directed?.some(([, effect]) => protectedAttribute.includes(effect));
  const reasons = [
    strength < 1 && "moving only part of the way",
    has("resolving") && "resolving variables",
    fairEdges.length > 0 && "fair edges",
    spurious === "keep" && (has("unchanged") || isEntangled) && "spurious association",
  ].filter((reason) => typeof reason === "string");
  return reasons.length === 0
    ? "Under these assumptions the gap should close, apart from noise. If one stays beyond that, a warning says what to look at."
    : `The gap need not reach zero: whatever comes from ${reasons.join(" or from ")} is meant to stay.`;
}

/** Small figures break across printed pages, where one tall figure would have to shrink. */
function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

function decompositionPart(
  gaps: readonly GapDecomposition[],
  format: Format,
  { strength = 1 }: ReportSummary,
): Content {
  const isJoint = gaps.some(({ parts }) => parts.some(({ kind }) => kind === "joint"));
  const first = isJoint
    ? markup`The <i>joint</i> part is the group's own effect on the outcome together with that through the mediators named, which share a hidden cause with it. An`
    : markup`The <i>direct</i> part is the group's own effect on the outcome, and an`;
  const { kept, footnote } = gapsToDraw(gaps);
  const range = decompositionRange(kept);
  const together = Math.ceil(ROWS_PER_FIGURE / (1 + (kept[0]?.parts.length ?? 0)));
  const numbers = (some: readonly GapDecomposition[]): Content =>
    table(
      some.flatMap((gap) => gap.parts.map((part) => ({ ...part, gap }))),
      [
        { head: "Group", cell: ({ gap }) => gapLabel(gap) },
        { head: "Part", cell: partLabel },
        { head: "Size", numeric: true, cell: ({ value }) => format(value) },
        { head: "Interval", numeric: true, cell: ({ interval }) => interval?.map(format).join(" to ") },
      ],
    );
  return [
    lead(markup`${first} <i>indirect</i> part passes through the
      variable named. An <i>allowed</i> part was accepted as fair. The <i>spurious</i> part is what confounders explain: association that the
      group does not cause. The <i>unremoved</i> part is what the fit left, and should be near zero. ${strength < 1 && "These are the parts for full twins. "}${footnote}`),
    inBatches(kept, together).map((batch, i) =>
      responsive((size) => drawDecomposition(batch, range, { ...size, title: i === 0 ? undefined : "" })),
    ),
    [...new Set(gaps.map(({ group }) => group))].map((label) => {
      const own = gaps.filter(({ group }) => group === label);
      return markup`<details><summary>All parts for ${groupName(label)}, as a table</summary>${numbers(own)}</details>`;
    }),
  ];
}

export function gapsSection({ summary, decomposition = summary.decomposition }: ReportInput): Section | false {
  const { gaps } = summary;
  const format = gapFormat(summary);
  const body = [
    lead(remainder(summary)),
    responsive((size) => plotGaps(summary, size)),
    // The figure holds the same numbers, but not for a screen reader or a spreadsheet.
    table(gaps, [
      { head: "Group", cell: gapLabel },
      { head: "Gap before", numeric: true, cell: ({ before }) => format(before) },
      { head: "Gap after", numeric: true, cell: ({ after }) => format(after) },
    ]),
    optional(decomposition, (gaps) => decompositionPart(gaps, format, summary)),
  ];
  return (gaps.length > 0 || decomposition !== undefined) && { id: "gaps", title: "Gaps", body };
}

export function distributionsSection({ summary, data, adapted, dropped, sources }: ReportInput): Section | false {
  if (!data || !adapted) return false;
  const everyone = readPopulations("renderReport", { data, adapted, summary, dropped, sources });
  // The panel of a few people would show their values.
  const populations = {
    ...everyone,
    others: everyone.others.filter(({ rows }) => everyone.hasCounts || rows.length >= FEWEST_PEOPLE),
  };
  if (populations.others.length === 0) return false;
  const { outcome } = summary;
  const others = adaptedColumns(summary).filter((column) => column !== outcome);
  const shown = others.slice(0, MOST_DISTRIBUTIONS);
  const batches = inBatches(shown, populations.others.length === 1 ? 4 : 1);
  const body = [
    lead(`Each group (orange) should move toward the ${populations.isBarycenter ? "barycenter" : "baseline"} (gray). Where it ends up (blue) can differ from it by what
      was meant to stay. For categories, mismatch is the share of the group that would have to change for the two to agree.`),
    optional(outcome, (outcome) => responsive(drawDistributions(populations, { outcome }))),
    batches.map((columns, i) => {
      const draw = drawDistributions(populations, { columns });
      return responsive((size) => draw({ ...size, title: i === 0 ? "Other adapted variables" : "" }));
    }),
    others.length > shown.length && aside(["Not drawn: ", listed(others.slice(shown.length).map(name)), "."]),
  ];
  return { id: "distributions", title: "Before and after", body };
}

export function stabilitySection({ stability }: ReportInput): Section | false {
  if (!stability) return false;
  const body = [
    lead(
      "Each replicate repeats the adaptation with other resampled rows or random draws. These panels show how far a model's scores depend on that chance.",
    ),
    responsive((size) => plotStability(stability, size)),
  ];
  return { id: "stability", title: "Stability", body };
}

export function twinsSection({ twins, summary }: ReportInput): Section | false {
  if (!twins?.length) return false;
  const people = twins.map((person): Content => {
    const { group, variables } = person;
    const rows = variables.map((variable) => ({ ...variable, texts: cellsAsText(variable) }));
    return markup`<div class="person"><h3>Person with ${personLabel(person)} (group: ${group})</h3>${table(rows, [
      { head: "Variable", cell: (variable) => variable.name },
      { head: "Observed", cell: ({ texts }) => texts[0] },
      { head: "Twin", cell: ({ texts }) => (texts[0] === texts[1] ? texts[1] : name(texts[1])) },
      { head: "Rank", numeric: true, cell: ({ rank }) => optional(rank, formatPercent) },
      { head: "Note", cell: ({ outside }) => (outside ? "extrapolated" : undefined) },
    ])}</div>`;
  });
  const introduction = markup`These are the records of real people. Each twin is an estimate of that record had the person been in
    ${summary.target === "barycenter" ? "the weighted middle of the groups" : markup`the baseline group (${name(summary.baseline)})`}, with changes in bold. The rank is the person's place among similar people in their own group.`;
  return { id: "twins", title: "Twins", body: [lead(introduction), people] };
}
