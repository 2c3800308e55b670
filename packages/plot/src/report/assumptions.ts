// What the result rests on, in plain words.
import { type Content, markup } from "../drawing/markup.js";
import { formatCount, formatPercent } from "../drawing/numbers.js";
import { MOST_VARIABLES } from "../graph/layout-graph.js";
import { plotGraph } from "../graph/plot-graph.js";
import type { ReportSummary, ReportVariable } from "./input.js";
import {
  aside,
  bullets,
  counted,
  lead,
  listed,
  name,
  names,
  optional,
  responsive,
  type Section,
  table,
} from "./parts.js";

const CATEGORIES = new Map([
  ["least-change", "Unordered categories change for as few people as will match the baseline's shares."],
  ["ordered", "Unordered categories are put in order of their mean outcome, and then moved by rank."],
  ["redraw", "Unordered categories are drawn afresh, so they change for many people even where groups are alike."],
]);

function withRole({ variables }: ReportSummary, wanted: ReportVariable["role"]): string[] {
  return variables.filter(({ role }) => role === wanted).map((variable) => variable.name);
}

function choices(summary: ReportSummary): Content[] {
  const { protectedAttribute, baseline, strength = 1, fairEdges, spurious } = summary;
  const attribute = names(protectedAttribute);
  const [adapted, resolving, unchanged] = (["adapted", "resolving", "unchanged"] as const).map((role) =>
    withRole(summary, role),
  );
  return [
    markup`The groups are defined by ${attribute}${protectedAttribute.length > 1 && " together, each combination on its own"}.
      ${
        summary.target === "barycenter"
          ? markup`No group is the norm: everyone is replaced by their twin in the barycenter, the weighted middle of the groups.
              Where this page names a baseline, it is ${name(baseline)}, which gaps are measured from and whose label all twins carry.`
          : markup`The baseline is ${name(baseline)}: its rows stay as they are, and everyone else is replaced by their twin in that group.`
      }`,
    !!summary.bands &&
      markup`The groups are bands of ${names(Object.keys(summary.bands))}. A twin has the number of the same rank in the baseline's band. Differences within a band stay.`,
    strength < 1 &&
      `The strength is ${strength}: a number moves that share of the way to the full twin, and a category changes with that probability. The rest of each difference stays. The checks and the parts of the gap describe the full twins.`,
    adapted.length > 0
      ? markup`Differences between groups are adapted away in ${names(adapted)}.`
      : "No variable is adapted.",
    resolving.length > 0 &&
      markup`Differences in ${names(resolving)} are accepted as legitimate (resolving). They stay, and so does the part of the gap that they cause.`,
    fairEdges.length > 0 &&
      markup`The direct effect of ${listed(fairEdges.map(([from, to]) => markup`${name(from)} on ${name(to)}`))} is accepted as
        fair, and stays.`,
    spurious === "remove"
      ? markup`Spurious association is removed: variables that go together with ${attribute} without being caused by it are adapted too.`
      : markup`Spurious association is kept: any part of the gap that goes together with ${attribute} without being caused by it stays.`,
    unchanged.length > 0 && markup`Left unchanged: ${names(unchanged)}.`,
  ];
}

function beliefs({ graph, weights }: ReportSummary): Content[] {
  return [
    "The graph is right: each arrow points from cause to effect, and where there is no arrow there is no direct effect. Data can reveal some missing arrows, but cannot confirm a graph.",
    graph.bidirected?.length
      ? "No two variables share an unmeasured cause, except those joined by a dashed line."
      : "No two variables share an unmeasured cause.",
    "A person would keep their rank: someone who is above 70% of similar people in their own group would be above 70% of similar people in the baseline. No data can check this.",
    weights === undefined
      ? "The rows are representative of the people to whom the result will be applied."
      : markup`Weighted by ${name(weights)}, the rows are representative of the people to whom the result will be applied. The
          weights enter every fit, gap and distribution; counts of rows are not weighted.`,
  ];
}

function additions({ variables }: ReportSummary): Content {
  const joined = variables.filter(({ siblings }) => siblings?.length);
  return (
    joined.length > 0 && [
      markup`<h3>What was added to the graph</h3>`,
      lead(`The data link these variables in a way that the graph leaves out. They are treated as sharing an unmeasured cause,
        so that twins keep the link.`),
      table(joined, [
        { head: "Variable", cell: (variable) => variable.name },
        { head: "Also ranked on", cell: ({ siblings = [] }) => listed(siblings) },
      ]),
    ]
  );
}

function constraints({ rules = [], derived = [], variables }: ReportSummary): Content {
  const lines = [
    ...rules.map(({ text }) => markup`Every twin obeys ${name(text)}.`),
    ...derived.map(({ text }) => markup`Recomputed for every twin: ${name(text)}.`),
    ...variables.flatMap(({ name: own, follows, spikeAt }) => [
      ...(follows
        ? [markup`Where ${names(follows)} settled ${name(own)} in the training rows, twins follow suit.`]
        : []),
      ...(spikeAt === undefined
        ? []
        : [markup`Many people's ${name(own)} is set exactly by their ${name(spikeAt)}, and so is many twins'.`]),
    ]),
  ];
  return lines.length > 0 && [markup`<h3>What twins must keep to</h3>`, bullets(lines)];
}

export function assumptionsSection(summary: ReportSummary): Section {
  const { variables } = summary;
  const graph =
    variables.length > MOST_VARIABLES
      ? aside(`The graph has ${formatCount(variables.length)} variables, too many to draw.`)
      : responsive((size) => plotGraph(summary, size));
  const body = [
    markup`<h3>What counts as unfair here</h3>`,
    bullets(choices(summary)),
    markup`<h3>What must be true</h3>`,
    bullets(beliefs(summary)),
    graph,
    additions(summary),
    constraints(summary),
  ];
  return { id: "assumptions", title: "Assumptions", body };
}

function settings({ rows, missing, categories, seed, drawSeed, id, counts, variables }: ReportSummary): Content[] {
  return [
    `Fitted on ${counted(rows.training, "training row")}${rows.test > 0 ? ` and ${counted(rows.test, "test row")}` : ""}.`,
    counts !== undefined &&
      markup`Each row of the data stands for ${name(counts)} people, who are counted here as rows.`,
    missing === "drop" && `Rows with a missing value were dropped: ${formatCount(rows.dropped)}.`,
    ...variables.map(
      ({ name: column, blanks }) =>
        blanks !== undefined &&
        markup`${name(column)} has no value in ${counted(blanks.rows, "row")}: ${formatPercent(blanks.baseline)} of the baseline,
          ${formatPercent(blanks.before)} of the others, and ${formatPercent(blanks.after)} of their twins.`,
    ),
    ...variables.flatMap(({ keeps = [] }) =>
      keeps.map((text) => markup`Nearly all rows obey ${name(text)}, and so do their twins.`),
    ),
    variables.some(({ kind, role }) => kind === "nominal" && role === "adapted") &&
      (CATEGORIES.get(categories) ?? `Unordered categories: ${categories}.`),
    `Seed ${seed}${drawSeed === seed ? "" : ` for fitting, and ${drawSeed} for random draws`}.`,
    id === undefined
      ? "There is no ID column, so any random draws depend on each row's position."
      : markup`Any random draws depend on ${name(id)}, and not on the order of rows.`,
  ];
}

export function settingsSection(summary: ReportSummary): Section {
  const body = [
    bullets(settings(summary)),
    table(summary.groups, [
      { head: "Group", cell: ({ label }) => (label === summary.baseline ? `${label} (baseline)` : label) },
      { head: "Rows", numeric: true, cell: ({ rows }) => formatCount(rows) },
    ]),
    table(summary.variables, [
      { head: "Variable", cell: (variable) => variable.name },
      { head: "Role", cell: (v) => (v.name === summary.outcome ? `outcome, ${v.role}` : v.role) },
      {
        head: "Kind",
        cell: ({ kind, levels }) =>
          levels && kind !== "binary" ? `${kind}, ${counted(levels.length, "level")}` : kind,
      },
      { head: "Learner", cell: ({ learner }) => learner },
      { head: "Changed", numeric: true, cell: ({ changed }) => optional(changed, formatPercent) },
    ]),
    aside("Changed is the share of moved rows whose value differs in their twin."),
  ];
  return { id: "settings", title: "Data and settings", body };
}
