// What an audit measured.
import { createGraph } from "@fair/graph";
import { type Content, markup } from "../drawing/markup.js";
import { MOST_VARIABLES } from "../graph/layout-graph.js";
import { plotGraph } from "../graph/plot-graph.js";
import { MOST_STEPS, plotExplanation } from "../person/plot-explanation.js";
import { aside, bullets, counted, lead, name, names, responsive, type Section, table } from "../report/parts.js";
import type { AuditComparison, AuditGroup, AuditGroups, AuditReportInput, AuditReportSummary } from "./input.js";
import { metricOf, metricsIn, metricTables, metricWords, valueCell } from "./metric-tables.js";
import { plotRoc, plotScores } from "./score-figures.js";

/** As many as have a color of their own. */
const MOST_DRAWN_GROUPS = 8;
const MOST_STRATA = 20;

const members = (part?: AuditGroups): AuditGroup[] => (part ? [...part.groups, part.overall] : []);

/** `favorable` cannot tell, since a decision may be called "low". */
function givesDecisions({ decision }: AuditReportSummary["groupMetrics"]): boolean {
  return decision?.startsWith("the decision") ?? false;
}

function comparison({ groupMetrics }: AuditReportSummary, part: AuditComparison): Content {
  const { disparities, leftOut, ratios } = part;
  const labeled = ratios.map((ratio) => ({ ...ratio, label: ratio.group }));
  return [
    table(metricsIn([disparities]), [
      { head: "Worst case over the groups", cell: metricWords },
      { head: "Value", numeric: true, cell: (metric) => valueCell(metricOf(disparities, metric) ?? { value: null }) },
    ]),
    leftOut.length > 0 &&
      aside(
        markup`Left out of the worst case and of limits, with fewer than ${counted(groupMetrics.minGroup, "row")}: ${names(leftOut)}.`,
      ),
    metricTables(members(part)),
    metricsIn(labeled).length > 0 && [
      lead(markup`Each rate over that of the baseline, ${name(groupMetrics.baseline ?? "")}. At parity it is 1.`),
      metricTables(labeled),
    ],
  ];
}

export function groupsSection(summary: AuditReportSummary): Section {
  const { replicates, level, classes } = summary.groupMetrics;
  const intervals =
    replicates > 0
      ? `Under each value is its ${String(+(100 * level).toFixed(4))}% interval, from ${counted(replicates, "bootstrap replicate")} of these people.`
      : "No intervals were computed, so this page does not show how much is owed to chance.";
  const body = [
    lead(`The selection rate is the share with the favorable decision, and “positive” means favorable. ${intervals}`),
    aside(
      classes
        ? markup`The decisions are compared as the classes ${names(classes)}. Total variation is the largest share of a group that would need another class to match some other group.`
        : "Total variation is the highest mean score minus the lowest.",
    ),
    comparison(summary, summary.groupMetrics),
  ];
  return { id: "groups", title: "Groups", body };
}

export function scoresSection({ summary: { groupMetrics }, curves = [] }: AuditReportInput): Section | false {
  if (curves.length === 0) return false;
  const sizes = new Map(groupMetrics.groups.map(({ label, rows }) => [label, rows]));
  const bySize = curves.toSorted((a, b) => (sizes.get(b.label) ?? 0) - (sizes.get(a.label) ?? 0));
  const drawn = curves.filter((curve) => bySize.indexOf(curve) < MOST_DRAWN_GROUPS);
  const withRoc = drawn.filter(({ roc }) => roc.length > 0);
  const body = [
    givesDecisions(groupMetrics) &&
      lead("The model gives decisions. The favorable one is drawn as a score of 1, and any other as 0."),
    responsive((options) => plotScores(drawn, groupMetrics.threshold, options)),
    withRoc.length > 0
      ? responsive((options) => plotRoc(withRoc, options))
      : aside("There are no ROC curves, which need an outcome with both classes."),
    drawn.length < curves.length && aside(`The ${drawn.length} largest of ${curves.length} groups are drawn.`),
  ];
  return { id: "scores", title: "Scores", body };
}

export function twinsSection({ counterfactualMetrics, placebo, draws }: AuditReportSummary): Section | false {
  if (!counterfactualMetrics) return false;
  const body = [
    lead("Every change is the twin's value minus the person's. A decision flips when the two get different ones."),
    metricTables(members(counterfactualMetrics), members(placebo)),
    aside(
      placebo
        ? `The placebo is the size of the same metric when people are dealt into new groups, which differ in their unmoved causes as the real ones do and have no effect (the mean of ${counted(placebo.count, "refit")}). A value near it is noise in the twins, and no evidence against the model, even if its interval excludes zero.`
        : "No placebo floor was measured. Estimated twins flip some decisions even where the groups do not differ.",
    ),
    draws && [
      markup`<h3>What hangs on the draw</h3>`,
      lead(`Where values tie or are categories, a twin is partly a random draw. Each was drawn ${draws.count} times.`),
      metricTables(members(draws)),
    ],
  ];
  return { id: "twins", title: "People and their twins", body };
}

export function reasonsSection({ reasons, groupMetrics }: AuditReportSummary): Section | false {
  if (!reasons) return false;
  const drawable = reasons.filter(({ steps }) => steps.length <= MOST_STEPS);
  const drawn = drawable.toSorted((a, b) => (b.rows ?? 0) - (a.rows ?? 0)).slice(0, MOST_DRAWN_GROUPS);
  const isLow = groupMetrics.favorable === "low" && !givesDecisions(groupMetrics);
  const body = [
    lead(
      reasons.length === 0
        ? "No column that differs in a twin changes anyone's score."
        : `The first step is the model's direct use of the protected attribute; the rest pass through other columns. A ${isLow ? "lower" : "higher"} score is better.`,
    ),
    drawn.map((path) => responsive((options) => plotExplanation(path, options))),
    drawn.length < reasons.length && aside(`${drawn.length} of ${reasons.length} groups are drawn, the largest first.`),
  ];
  return { id: "reasons", title: "Average reasons", body };
}

export function strataSection(summary: AuditReportSummary): Section | false {
  const { groupMetrics, counterfactualMetrics, placebo, draws } = summary;
  if (groupMetrics.within.length === 0) return false;
  const strata = groupMetrics.within
    .slice(0, MOST_STRATA)
    .map((part, k) => [
      markup`<h3>${part.overall.label}</h3>`,
      comparison(summary, part),
      metricTables(members(counterfactualMetrics?.within[k]), members(placebo?.within[k])),
      metricTables(members(draws?.within[k])),
    ]);
  const body = [
    lead("The same metrics among people who agree in the control columns. Limits apply here, and not across strata."),
    strata,
    strata.length < groupMetrics.within.length &&
      aside(`The first ${strata.length} of ${groupMetrics.within.length} strata are shown.`),
  ];
  return { id: "within", title: "Within control columns", body };
}

export function assumptionsSection({ twins }: AuditReportSummary): Section | false {
  if (!twins) return false;
  const { graph, fairEdges = [], moved, resolving, target } = twins;
  const body = [
    bullets([
      markup`A twin is the record that a person is estimated to have had in ${name(target)}. It may differ in ${names(moved)}.`,
      resolving.length > 0 && markup`Differences in ${names(resolving)} are accepted, and stay as observed.`,
      fairEdges.length > 0 && markup`The effect along ${names(fairEdges.map((edge) => edge.join(" → ")))} is accepted.`,
      "Every other column stays as it is. A model that is found to read the group from one of them meets no limit on twins.",
    ]),
    graph &&
      createGraph(graph).nodes.length <= MOST_VARIABLES &&
      responsive((options) => plotGraph({ graph, fairEdges }, options)),
  ];
  return { id: "assumptions", title: "What the twins assume", body };
}
