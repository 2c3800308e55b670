import type { Twin } from "@fair/adapt";
import { plotDecomposition, plotGaps, plotOutcome, plotRankMatching, plotVariables } from "@fair/plot";
import { fitted } from "./fit.ts";

export type FigureName = "gaps" | "decomposition" | "outcome" | "variables";

/** A figure of the whole adaptation, or one person's rank matching. */
export function draw(subject: FigureName | Twin, width: number): string {
  const { fit, beforeAndAfter } = fitted;
  const { summary } = fit;
  switch (subject) {
    case "gaps":
      return plotGaps(summary, { width });
    case "decomposition":
      return plotDecomposition(summary.decomposition ?? [], { width });
    case "outcome":
      return plotOutcome(beforeAndAfter, { width });
    case "variables": {
      const others = summary.variables.filter(({ name, role }) => role === "adapted" && name !== summary.outcome);
      return plotVariables(beforeAndAfter, { width, columns: others.map(({ name }) => name) });
    }
    default:
      return plotRankMatching(subject, { width, context: beforeAndAfter, title: "Rank matching" });
  }
}
