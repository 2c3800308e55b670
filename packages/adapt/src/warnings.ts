import type { Warning } from "@fair/core";
import { plural, quote, quoteList } from "@fair/core/internal";
import {
  drawnVariables,
  NOTABLE_OUTSIDE_SHARE,
  noIdWarnings,
  type TrainedWalk,
  type WalkProblem,
} from "@fair/transport/internal";
import type { BalanceCheck } from "./checks/check-balance.js";
import type { AdaptOptions } from "./options.js";
import type { VariableSummary } from "./summary.js";

export function overlapWarnings(variables: readonly VariableSummary[], outside: number, moved: number): Warning[] {
  if (outside <= NOTABLE_OUTSIDE_SHARE * moved) return [];
  const worst = variables.filter((variable) => variable.outside).sort((a, b) => (b.outside ?? 0) - (a.outside ?? 0));
  const message = `Of ${plural(moved, "adapted row")}, ${outside} lie outside what was seen in their own group or the baseline, mostly in ${quoteList(worst.slice(0, 3).map(({ name }) => name))}. Their twins rest on extrapolation.`;
  return [{ code: "poor-overlap", message }];
}

export function balanceWarnings({ balance, warnings }: BalanceCheck): Warning[] {
  const names = [...new Set(balance.filter(({ balanced }) => !balanced).map(({ variable }) => variable))];
  if (names.length === 0) return warnings;
  const message = `After adapting, the groups still differ in ${quoteList(names)} by more than the graph allows. Look for a missing edge, or try another learner.`;
  return [{ code: "unbalanced", message }, ...warnings];
}

export function policyWarnings({ layout }: WalkProblem, { walk }: TrainedWalk, options: AdaptOptions): Warning[] {
  const warnings: Warning[] = [];
  const moved = walk.mechanisms.map(({ variable }) => variable);
  if (moved.length === 0) {
    const message = "No variable moves, as no path from the protected attribute is counted unfair. Check the graph.";
    warnings.push({ code: "nothing-to-adapt", message });
  } else if (layout.outcome !== undefined && !moved.includes(layout.outcome)) {
    const message = `The outcome ${quote(layout.outcome)} does not move, as no unfair path reaches it, so its gap stays.`;
    warnings.push({ code: "outcome-unchanged", message, column: layout.outcome });
  }
  const { outcome } = layout;
  const readers = walk.mechanisms.filter(({ given }) => outcome !== undefined && given.includes(outcome));
  if (readers.length > 0) {
    const message = `The twins in ${quoteList(readers.map(({ variable }) => variable))} depend on the outcome ${quote(outcome)}. New rows must have it, and a model of the outcome that uses those twins sees part of the answer.`;
    warnings.push({ code: "outcome-needed", message, column: outcome });
  }
  warnings.push(...noIdWarnings(layout, drawnVariables(walk)));
  const hidden = options.spurious === "remove" && !options.fairEdges?.length && !options.resolving?.length;
  const confounded = walk.mechanisms.filter(
    (step) => hidden && layout.protectedColumns.some(({ name }) => step.observed.includes(name)),
  );
  if (confounded.length > 0) {
    const message = `${quoteList(confounded.map(({ variable }) => variable))} share a hidden cause with the protected attribute. A cause that is not in the data cannot be moved, so its part of the gap stays.`;
    warnings.push({ code: "hidden-confounder", message });
  }
  return warnings;
}
