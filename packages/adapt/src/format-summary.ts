import { plural, printable, textTable } from "@fair/core/internal";
import { bracketed, measureName, signed } from "./gap-text.js";
import { sensitivityLines } from "./sensitivity/format-sensitivity.js";
import type { AdaptSummary, VariableSummary } from "./summary.js";

function howMoved({ learner = "", formula, follows, spikeAt }: VariableSummary): string {
  if (formula !== undefined) return "derived";
  const notes = [follows && `follows ${follows.join(", ")}`, spikeAt !== undefined && `spike at ${spikeAt}`];
  return [learner, ...notes.filter(Boolean)].join("; ");
}

function variableRow(variable: VariableSummary, outcome: string | undefined): string[] {
  const { name, kind, role, changed } = variable;
  const share = changed === undefined ? "" : `${Math.round(100 * changed)}%`;
  return [name, kind, name === outcome ? `${role}, outcome` : role, howMoved(variable), share];
}

function targetLines({ protectedAttribute, baseline, target, strength = 1, seed }: AdaptSummary): (string | false)[] {
  const attribute = protectedAttribute.join(" & ");
  const isBarycenter = target === "barycenter";
  return [
    `Adapted ${attribute} to ${isBarycenter ? "the barycenter of its groups" : `the baseline ${baseline}`}, with seed ${seed}.`,
    strength === 0 && "Strength 0: every row stays as observed.",
    strength > 0 && strength < 1 && `Strength ${strength}: people move that share of the way to their twins.`,
    strength > 0 && (isBarycenter || strength < 1) && `In the output, ${attribute} is ${baseline} for everyone.`,
  ];
}

function siblingLines({ variables }: AdaptSummary): string[] {
  const rows = variables.flatMap(({ name, siblings }) => (siblings ? [[name, siblings.join(", ")]] : []));
  if (rows.length === 0) return [];
  return [
    "",
    "Siblings: linked in the data and not in the graph, and kept together",
    ...textTable([["variable", "also ranked on"], ...rows]),
  ];
}

function relationLines({ variables }: AdaptSummary): string[] {
  const kept = variables.flatMap(({ keeps = [] }) => keeps);
  return kept.length > 0
    ? ["", "Found in nearly all rows, and kept in their twins", ...textTable(kept.map((text) => [text]))]
    : [];
}

function blankLines({ variables }: AdaptSummary): string[] {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const rows = variables.flatMap(({ name, blanks }) =>
    blanks ? [[name, `${blanks.rows}`, ...[blanks.baseline, blanks.before, blanks.after].map(percent)]] : [],
  );
  if (rows.length === 0) return [];
  return ["", "Without a value", ...textTable([["variable", "rows", "baseline", "others", "their twins"], ...rows])];
}

function gapLines({ gaps, outcome, baseline, variables }: AdaptSummary): string[] {
  if (gaps.length === 0) return [];
  const rows = gaps.map(({ group, level, before, after }) => [
    group,
    measureName(level),
    signed(before),
    signed(after),
  ]);
  const blank = variables.find(({ name }) => name === outcome)?.blanks?.rows;
  return [
    "",
    printable(
      `Gap in ${outcome} (${baseline} minus the group)${blank ? `, without ${plural(blank, "row")} with no value` : ""}`,
    ),
    ...textTable([["group", "measure", "before", "after"], ...rows]),
  ];
}

function decompositionLines({ decomposition = [], strength = 1 }: AdaptSummary): string[] {
  const whose = strength < 1 ? ", for full twins" : "";
  return decomposition.flatMap(({ group, level, total, parts }) => [
    "",
    printable(
      `Parts of the gap of ${signed(total)} for ${group} (${measureName(level)}), in the order switched${whose}`,
    ),
    ...textTable(
      parts.map(({ kind, variables, value, interval }) => [
        kind,
        signed(value),
        interval ? bracketed(interval) : "",
        variables.join(", "),
      ]),
    ),
  ]);
}

function verdict(answer: boolean, conclusive: boolean | undefined): string {
  if (conclusive === false) return "too few rows to tell";
  return answer ? "yes" : "no";
}

function detectionLines({ detection = [] }: AdaptSummary): string[] {
  if (detection.length === 0) return [];
  const isSplit = new Set(detection.map(({ group }) => group)).size < detection.length;
  const rows = detection.map(({ group, variables, before, after, interval, detected, conclusive, giveaways }) => [
    isSplit ? `${group}: ${variables.join(", ")}` : group,
    before.toFixed(3),
    `${after.toFixed(3)} [${interval.map((end) => end.toFixed(3)).join(", ")}]`,
    detected
      ? `yes, by ${giveaways.join(", ")}`
      : interval[0] > 0.5
        ? "within the tolerance"
        : verdict(false, conclusive),
  ]);
  return [
    "",
    "Telling twins from the baseline's real members, beyond what the graph allows (AUC; 0.5 is chance)",
    ...textTable([["group", "before", "after", "detected"], ...rows]),
  ];
}

function balanceLines({ balance = [] }: AdaptSummary): string[] {
  if (balance.length === 0) return [];
  const rows = balance.map(({ variable, group, before, after, balanced, conclusive, unevenIn }) => [
    variable,
    group,
    before.toFixed(3),
    after.toFixed(3),
    verdict(balanced, conclusive) + (!balanced && unevenIn ? `, by ${unevenIn.join(", ")}` : ""),
  ]);
  return [
    "",
    "Distance from the baseline beyond what the graph allows (0 to 1)",
    ...textTable([["variable", "group", "before", "after", "balanced"], ...rows]),
  ];
}

/** A summary as text for a terminal or a log. */
export function formatSummary(summary: AdaptSummary): string {
  const { rows, fairEdges, variables, warnings } = summary;
  const counts = [
    plural(rows.training, "training row"),
    rows.test > 0 && plural(rows.test, "test row"),
    rows.dropped > 0 && `${rows.dropped} dropped`,
    rows.outside > 0 && `${rows.outside} outside the groups' overlap`,
  ];
  const facts = [
    ...targetLines(summary),
    `Rows: ${counts.filter(Boolean).join(", ")}.`,
    `Groups: ${summary.groups.map((group) => `${group.label} (${group.rows})`).join(", ")}.`,
    fairEdges.length > 0 && `Fair edges: ${fairEdges.map((edge) => edge.join(" -> ")).join(", ")}.`,
    summary.spurious === "remove" && "Spurious association is removed: confounders move too.",
    summary.categories !== "least-change" && `Categories: ${summary.categories}.`,
    summary.weights !== undefined && `Weights: ${summary.weights}.`,
    summary.counts !== undefined && `Counts: ${summary.counts}. Rows are counted as the people they stand for.`,
    ...(summary.rules ?? []).map(({ text }) => `Rule: ${text}`),
    ...(summary.derived ?? []).map(({ text }) => `Derived: ${text}`),
  ];
  return [
    ...facts.filter((line) => line !== false).map(printable),
    "",
    ...textTable([
      ["variable", "kind", "role", "learner", "changed"],
      ...variables.map((variable) => variableRow(variable, summary.outcome)),
    ]),
    ...blankLines(summary),
    ...relationLines(summary),
    ...siblingLines(summary),
    ...gapLines(summary),
    ...decompositionLines(summary),
    ...balanceLines(summary),
    ...detectionLines(summary),
    ...sensitivityLines(summary),
    ...(warnings.length > 0 ? [""] : []),
    ...warnings.map((warning) => printable(`Warning: ${warning.message}`)),
  ].join("\n");
}
