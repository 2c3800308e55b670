import { plural, printable, quote, quoteList, textTable, warningLines } from "@fair/core/internal";
import { measureName, signed, sizeOf } from "../gap-text.js";
import type { DriftReport } from "./results.js";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function checkLines({ checks }: DriftReport): string[] {
  const rows = checks
    .filter(({ drifted }) => drifted)
    .map(({ kind, variable = "", group = "", event, training, now, size }) => {
      return [kind, variable, group, event, percent(training), percent(now), size.toFixed(2)];
    });
  const header = ["check", "variable", "group", "rows that are", "training", "now", "size"];
  return rows.length > 0 ? ["", ...textTable([header, ...rows])] : [];
}

function gapLines({ gaps, closesGaps }: DriftReport): string[] {
  if (closesGaps === undefined) return ["No gap could be measured."];
  const rows = gaps.map(({ variable, level, group, before, after, training, drifted }) => {
    const values = [before, after, training];
    return [
      variable,
      measureName(level),
      group,
      ...values.map((value) => signed(value, sizeOf(values))),
      drifted ? "reopened" : "",
    ];
  });
  return [
    closesGaps ? "The twins close the gaps as they did in training." : "The twins no longer close every gap.",
    ...textTable([["variable", "measure", "group", "as given", "twins", "in training"], ...rows]),
  ];
}

/** A drift report as text for a person: the verdict, where changes began, the checks that failed, and the gaps. */
export function formatDrift(report: DriftReport): string {
  const { drifted, rows, origins, warnings } = report;
  const lines = [
    `${drifted ? "Drift" : "No drift"} found in ${plural(rows.read, "row")}.`,
    ...origins.map(({ variable, groups }) => `A change began in ${quote(variable)}, for ${quoteList(groups)}.`),
    ...checkLines(report),
    "",
    ...gapLines(report),
    ...warningLines(warnings),
  ];
  return lines.map(printable).join("\n");
}
