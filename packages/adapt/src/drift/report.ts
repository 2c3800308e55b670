import type { Warning } from "@fair/core";
import { plural, quantityText, quote, quoteList } from "@fair/core/internal";
import { correctByHolm } from "../checks/holm.js";
import { compareGaps } from "./compare-gaps.js";
import { compareRows } from "./compare-rows.js";
import type { Comparison } from "./comparison.js";
import { findOrigins } from "./origins.js";
import type { DriftCheck, DriftGap, DriftReport } from "./results.js";
import { totalOf } from "./tally.js";
import { FEWEST_FOR_MEANS } from "./two-samples.js";

function limitWarnings({ summary, variables, reference, seen }: Comparison): Warning[] {
  const warnings: Warning[] = [];
  if (!reference) {
    const ranks = summary.weights === undefined ? ", the ranks of the groups that move and the outcome's gap" : "";
    const message = `This model keeps no record of its training rows, as those of format 1 and of a bootstrap do not. Only the groups' shares, the unusable rows${ranks} are compared. Refit it to compare each variable's values too.`;
    warnings.push({ code: "no-reference", message });
  }
  const absent = variables.filter((_, i) => seen.cells[i].every(({ presence }) => presence[0] === 0));
  if (absent.length > 0 && seen.rows[0] > 0) {
    const message = `The rows have no values of ${quoteList(absent.map(({ name }) => name))}, so a change there goes unseen.`;
    warnings.push({ code: "absent-variables", message });
  }
  const few = summary.groups.filter((_, group) => seen.people[group] < FEWEST_FOR_MEANS);
  if (few.length > 0) {
    const message = `There are fewer than ${FEWEST_FOR_MEANS} usable rows of ${quoteList(few.map(({ label }) => label))}: too few to measure a gap, or to notice any but a gross change.`;
    warnings.push({ code: "few-rows", message });
  }
  return warnings;
}

function rowWarnings({ summary, variables, reference, seen }: Comparison): Warning[] {
  const far = variables.flatMap(({ name, notation }, i): Warning[] => {
    const count = totalOf(seen.cells[i].map(({ reach }) => reach[1]));
    if (count === 0) return [];
    const message = `${quote(name)} lies far outside its training range, ${reference?.scales[i].range.map((end) => quantityText(end, notation)).join(" to ")}, in ${plural(count, "row")}. Check for a wrong unit or a code for missing.`;
    return [{ code: "far-outside", message, column: name }];
  });
  if (seen.rows[1] === 0) return far;
  const causes = summary.variables.flatMap(({ name }, i) =>
    seen.rejectedFor[i] > 0 ? [`${seen.rejectedFor[i]} for ${quote(name)}`] : [],
  );
  const message = `The model would reject or drop ${plural(seen.rows[1], "row")}${causes.length > 0 ? ` (${causes.join(", ")})` : ""}, which the other checks leave out.`;
  return [...far, { code: "rejected-rows", message }];
}

export function reportDrift(comparison: Comparison, alpha: number): DriftReport {
  const pending = compareRows(comparison);
  const judged = correctByHolm([...pending, ...compareGaps(comparison)]).map(({ matters, ...test }) => ({
    ...test,
    drifted: matters && test.pValue < alpha,
  }));
  const checks = judged.slice(0, pending.length) as DriftCheck[];
  const gaps = judged.slice(pending.length) as DriftGap[];
  const { rows } = comparison.seen;
  return {
    drifted: judged.some(({ drifted }) => drifted),
    origins: findOrigins(comparison, checks),
    ...(gaps.length > 0 && { closesGaps: !gaps.some(({ drifted }) => drifted) }),
    rows: { read: totalOf(rows), unusable: rows[1] },
    checks,
    gaps,
    warnings: [...limitWarnings(comparison), ...rowWarnings(comparison)],
  };
}
