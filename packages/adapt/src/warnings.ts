import type { Warning } from "@fair/core";
import { quote, quoteList } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { adviceOn } from "./checks/advice.js";
import type { BalanceCheck } from "./checks/check-balance.js";
import type { TwinDetection } from "./checks/detector/detect-twins.js";
import type { AdaptOptions } from "./options.js";
import { type AdaptProblem, movedIn } from "./prepare.js";

export function balanceWarnings({ balance, warnings }: BalanceCheck, graph: Graph, problem: AdaptProblem): Warning[] {
  const names = [...new Set(balance.filter(({ balanced }) => !balanced).map(({ variable }) => variable))];
  if (names.length === 0) return warnings;
  const causes = [...new Set(balance.flatMap(({ balanced, unevenIn = [] }) => (balanced ? [] : unevenIn)))];
  const where = causes.length > 0 ? `, in a way that changes with ${quoteList(causes)}` : "";
  const message = `After adapting, the groups still differ in ${quoteList(names)} by more than the graph allows${where}. ${adviceOn(graph, problem, names)}`;
  return [{ code: "unbalanced", message }, ...warnings];
}

export function detectionWarnings(
  { detection, warnings }: TwinDetection,
  graph: Graph,
  problem: AdaptProblem,
): Warning[] {
  const found = detection.filter(({ detected }) => detected).sort((a, b) => b.after - a.after);
  if (found.length === 0) return warnings;
  const [groups, giveaways] = [found.map(({ group }) => group), found.flatMap((one) => one.giveaways)].map((names) => [
    ...new Set(names),
  ]);
  const message = `The twins of ${quoteList(groups)} can be told from the baseline's real members, with an AUC of up to ${found[0].after.toFixed(2)}, mostly by ${quoteList(giveaways)}. A model that uses them can tell who was moved. If real records obey a rule in those, declare it. ${adviceOn(graph, problem, giveaways)}`;
  return [{ code: "twins-detected", message }, ...warnings];
}

export function policyWarnings({ layout, steps, derived, findings }: AdaptProblem, options: AdaptOptions): Warning[] {
  const warnings = [...findings];
  const moved = movedIn({ steps, derived });
  if (moved.length === 0) {
    const message = "No variable moves, as no path from the protected attribute is counted unfair. Check the graph.";
    warnings.push({ code: "nothing-to-adapt", message });
  } else if (layout.outcome !== undefined && !moved.includes(layout.outcome)) {
    const message = `The outcome ${quote(layout.outcome)} does not move, as no unfair path reaches it, so its gap stays.`;
    warnings.push({ code: "outcome-unchanged", message, column: layout.outcome });
  }
  const { outcome } = layout;
  const readers = steps.filter(({ given }) => outcome !== undefined && given.includes(outcome));
  if (readers.length > 0) {
    const message = `The twins in ${quoteList(readers.map(({ variable }) => variable))} depend on the outcome ${quote(outcome)}. New rows must have it, and a model of the outcome that uses those twins sees part of the answer.`;
    warnings.push({ code: "outcome-needed", message, column: outcome });
  }
  const components = options.graph.cComponents();
  const confounded = steps.filter(({ component, observed }) =>
    layout.protectedColumns.some(({ name }) => components[component].includes(name) && observed.includes(name)),
  );
  if (options.spurious === "remove" && confounded.length > 0) {
    const message = `${quoteList(confounded.map(({ variable }) => variable))} share a hidden cause with the protected attribute. A cause that is not in the data cannot be moved, so its part of the gap stays.`;
    warnings.push({ code: "hidden-confounder", message });
  }
  return warnings;
}
