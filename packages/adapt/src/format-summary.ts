import { plural, printable, textTable, warningLines } from "@fair/core/internal";
import { count, share } from "./gap/wording.js";
import { bracketed, gapSentence, measureName, signed, sizeOf, withoutMirrored } from "./gap-text.js";
import type { Gap } from "./gaps.js";
import { sensitivityLines } from "./sensitivity/format-sensitivity.js";
import type { AdaptSummary, VariableSummary } from "./summary.js";

function howMoved({ learner = "", formula, follows, spikeAt }: VariableSummary): string {
  if (formula !== undefined) return "derived";
  const notes = [follows && `follows ${follows.join(", ")}`, spikeAt !== undefined && `spike at ${spikeAt}`];
  return [learner, ...notes.filter(Boolean)].join("; ");
}

function variableLines({ variables }: AdaptSummary): string[] {
  const rows = variables
    .filter(({ role }) => role === "adapted")
    .map((one) => [one.name, one.kind, howMoved(one), one.changed === undefined ? "" : share(one.changed)]);
  const listed = (heading: string, role: VariableSummary["role"]): string[] => {
    const names = variables.flatMap((one) => (one.role === role ? `${one.name} (${one.kind})` : []));
    return names.length > 0 ? [`${heading}: ${names.join(", ")}.`] : [];
  };
  return [
    ...listed("Resolving", "resolving"),
    ...listed("Unchanged", "unchanged"),
    ...(rows.length > 0 ? ["", ...textTable([["adapted", "kind", "learner", "changed"], ...rows])] : []),
  ];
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
  const rows = variables.flatMap(({ name, blanks }) =>
    blanks ? [[name, count(blanks.rows), ...[blanks.baseline, blanks.before, blanks.after].map(share)]] : [],
  );
  if (rows.length === 0) return [];
  return ["", "Without a value", ...textTable([["variable", "rows", "baseline", "others", "their twins"], ...rows])];
}

/** The answer: what became of the gap or, without one, how much changed. */
function findingLines(summary: AdaptSummary): string[] {
  const { outcome, variables } = summary;
  const gaps = withoutMirrored(summary.gaps);
  if (gaps.length === 0) {
    const changed = variables.filter((variable) => variable.changed).length;
    return [`Twins differ from their people in ${plural(changed, "variable")} besides the group.`];
  }
  const size = sizeOf(gaps.flatMap(({ before, after }) => [before, after]));
  const cells = ({ before, after }: Gap): string[] => [signed(before, size), signed(after, size)];
  const largest = gaps.reduce((a, b) => (Math.abs(b.before) > Math.abs(a.before) ? b : a));
  const blank = variables.find(({ name }) => name === outcome)?.blanks?.rows;
  const rows = gaps.map((gap) => [gap.group, measureName(gap.level), ...cells(gap)]);
  return [
    gapSentence(summary, largest, cells(largest), gaps.length),
    ...(blank ? [`That is without ${plural(blank, "row")} with no value.`] : []),
    ...(gaps.length > 1 ? textTable([["group", "measure", "before", "after"], ...rows]) : []),
  ];
}

function decompositionLines({ decomposition = [], strength = 1 }: AdaptSummary): string[] {
  const whose = strength < 1 ? ", for full twins" : "";
  return withoutMirrored(decomposition).flatMap(({ group, level, total, parts }) => {
    const size = sizeOf([total, ...parts.map(({ value }) => value)]);
    const rows = parts.map(({ kind, variables, value, interval }) => [
      kind,
      `${signed(value, size)}${interval ? ` ${bracketed(interval, size)}` : ""}`,
      variables.join(", "),
    ]);
    return [
      "",
      `Parts of the gap of ${signed(total, size)} for ${group} (${measureName(level)}), in the order switched${whose}`,
      ...textTable(rows),
    ];
  });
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
  const doubtful = balance.filter(({ balanced, conclusive }) => !balanced || conclusive === false);
  if (doubtful.length === 0) return ["", "The groups are balanced in every adapted variable that was checked."];
  const rows = doubtful.map(({ variable, group, before, after, balanced, conclusive, unevenIn }) => [
    variable,
    group,
    before.toFixed(3),
    after.toFixed(3),
    verdict(balanced, conclusive) + (!balanced && unevenIn ? `, by ${unevenIn.join(", ")}` : ""),
  ]);
  return [
    "",
    `Balance is in doubt in ${doubtful.length} of ${plural(balance.length, "check")} (distance from the baseline beyond what the graph allows, 0 to 1)`,
    ...textTable([["variable", "group", "before", "after", "balanced"], ...rows]),
  ];
}

/** A summary as text for a terminal or a log. */
export function formatSummary(summary: AdaptSummary): string {
  const { rows, fairEdges, warnings } = summary;
  const counts = [
    `${count(rows.training)} to train`,
    rows.test > 0 && `${count(rows.test)} to test`,
    rows.dropped > 0 && `${count(rows.dropped)} dropped`,
    rows.outside > 0 && `${count(rows.outside)} outside the groups' overlap`,
  ];
  const facts = [
    ...targetLines(summary),
    `Rows: ${counts.filter(Boolean).join(", ")}.`,
    `Groups: ${summary.groups.map((group) => `${group.label} (${count(group.rows)})`).join(", ")}.`,
    fairEdges.length > 0 && `Fair edges: ${fairEdges.map((edge) => edge.join(" -> ")).join(", ")}.`,
    summary.spurious === "remove" && "Spurious association is removed: confounders move too.",
    summary.categories !== "least-change" && `Categories: ${summary.categories}.`,
    summary.weights !== undefined && `Weights: ${summary.weights}.`,
    summary.counts !== undefined && `Counts: ${summary.counts}. Rows are counted as the people they stand for.`,
    ...(summary.rules ?? []).map(({ text }) => `Rule: ${text}`),
    ...(summary.derived ?? []).map(({ text }) => `Derived: ${text}`),
  ];
  return [
    ...findingLines(summary),
    "",
    ...facts.filter((line) => line !== false),
    ...variableLines(summary),
    ...blankLines(summary),
    ...relationLines(summary),
    ...siblingLines(summary),
    ...decompositionLines(summary),
    ...balanceLines(summary),
    ...detectionLines(summary),
    ...sensitivityLines(summary),
    ...(warnings.length > 0 ? [""] : []),
    ...warningLines(warnings),
  ]
    .map(printable)
    .join("\n");
}
