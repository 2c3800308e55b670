import type { Evaluation } from "@fair/adapt";
import type { Estimate, GroupMetrics } from "@fair/metrics";

const METRICS: Record<string, (metrics: GroupMetrics) => Estimate> = {
  accuracy: ({ overall }) => overall.accuracy,
  AUC: ({ overall }) => overall.auc,
  "gap in mean score": ({ disparities }) => disparities.totalVariation,
  "gap in positive decisions": ({ disparities }) => disparities.demographicParityDifference,
  "equalized odds": ({ disparities }) => disparities.equalizedOdds,
};

export function written({ value, interval }: Estimate): string {
  const range = interval ? ` (${interval.map((bound) => bound.toFixed(3)).join(" to ")})` : "";
  return value === null ? "undefined" : value.toFixed(3) + range;
}

export function printEvaluation({ before, after, counterfactual }: Evaluation): void {
  const rows = Object.entries(METRICS).map(([name, of]) => [
    name,
    { before: written(of(before)), after: written(of(after)) },
  ]);
  console.table(Object.fromEntries(rows));
  for (const { label, flipped } of counterfactual.groups.filter(({ label }) => label !== before.baseline)) {
    console.log(`Share of ${label} people whose twin the original model decides differently: ${written(flipped)}`);
  }
}
