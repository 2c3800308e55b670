import { plural } from "@fair/core/internal";
import type { AdaptSummary, VariableSummary } from "./summary.js";

/** Control characters in a name could move a terminal's cursor or forge a line. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, i) => cells.reduce((widest, row) => Math.max(widest, row[i].length), 0));
  return cells.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i])).join("  ")}`.trimEnd());
}

function signed(value: number): string {
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value);
  const digits = size >= 1000 ? size.toFixed(0) : size >= 1e-3 || size === 0 ? size.toFixed(3) : size.toExponential(1);
  return `${value < 0 ? "-" : "+"}${digits}`;
}

function variableRow(
  { name, kind, role, learner = "", changed }: VariableSummary,
  outcome: string | undefined,
): string[] {
  const share = changed === undefined ? "" : `${Math.round(100 * changed)}%`;
  return [name, kind, name === outcome ? `${role}, outcome` : role, learner, share];
}

function gapLines({ gaps, outcome, baseline }: AdaptSummary): string[] {
  if (gaps.length === 0) return [];
  const rows = gaps.map(({ group, level, before, after }) => [
    group,
    level === undefined ? "mean" : `share of ${level}`,
    signed(before),
    signed(after),
  ]);
  return [
    "",
    printable(`Gap in ${outcome} (${baseline} minus the group)`),
    ...aligned([["group", "measure", "before", "after"], ...rows]),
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
    `Adapted ${summary.protectedAttribute.join(" & ")} to the baseline ${summary.baseline}, with seed ${summary.seed}.`,
    `Rows: ${counts.filter(Boolean).join(", ")}.`,
    `Groups: ${summary.groups.map((group) => `${group.label} (${group.rows})`).join(", ")}.`,
    fairEdges.length > 0 && `Fair edges: ${fairEdges.map((edge) => edge.join(" -> ")).join(", ")}.`,
    summary.spurious === "remove" && "Spurious association is removed: confounders move too.",
    summary.categories !== "least-change" && `Categories: ${summary.categories}.`,
    summary.weights !== undefined && `Weights: ${summary.weights}.`,
  ];
  return [
    ...facts.filter((line) => line !== false).map(printable),
    "",
    ...aligned([
      ["variable", "kind", "role", "learner", "changed"],
      ...variables.map((variable) => variableRow(variable, summary.outcome)),
    ]),
    ...gapLines(summary),
    ...(warnings.length > 0 ? [""] : []),
    ...warnings.map((warning) => printable(`Warning: ${warning.message}`)),
  ].join("\n");
}
