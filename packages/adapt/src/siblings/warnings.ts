import type { Warning } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { FoundSiblings } from "./find-siblings.js";
import type { Siblings } from "./join.js";

const MOST_NAMED = 8;

function listPairs(siblings: Siblings): string {
  const pairs = [...siblings].flatMap(([variable, names]) =>
    names.map((name) => `${quote(name)} with ${quote(variable)}`),
  );
  const rest = pairs.length - MOST_NAMED;
  return `${pairs.slice(0, MOST_NAMED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}

export function siblingWarnings({ joinable, apart }: FoundSiblings, followsGraph: boolean): Warning[] {
  const warnings: Warning[] = [];
  if (followsGraph && joinable.size > 0) {
    const message = `The data link ${listPairs(joinable)}, and the graph does not. Each moves on its own, so twins may have combinations that nobody has. Join them in the graph, or set siblings to "data".`;
    warnings.push({ code: "siblings-ignored", message });
  }
  if (apart.size > 0) {
    const message = `The data link ${listPairs(apart)}, and the graph does not. Keeping them together would change which differences count as fair, so each moves on its own, and twins may have combinations that nobody has. Check the graph against the data for a missing edge.`;
    warnings.push({ code: "siblings-apart", message });
  }
  return warnings;
}
