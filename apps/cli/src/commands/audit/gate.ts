import { FairError } from "@fair/core";
import { quote, quoteList, suggest } from "@fair/core/internal";
import type { CounterfactualMetrics, Disparities, Estimate, GroupMetrics } from "@fair/metrics";
import type { Settings } from "../../options/flags.js";

export const DISPARITIES = [
  "totalVariation",
  "demographicParityDifference",
  "demographicParityRatio",
  "equalOpportunity",
  "equalizedOdds",
  "calibration",
] as const satisfies readonly (keyof Disparities)[];

export const CHANGES = [
  "meanChange",
  "meanAbsoluteChange",
  "flipped",
  "flippedToPositive",
  "flippedToNegative",
  "truePositiveRateChange",
  "falsePositiveRateChange",
] as const;

export interface Metrics {
  readonly groupMetrics: GroupMetrics;
  readonly counterfactualMetrics?: CounterfactualMetrics;
}

interface Limit {
  readonly metric: string;
  readonly bound: "max" | "min";
  readonly limit: number;
}

/** One limit beside one value. A counterfactual metric has one for each group. */
export interface Verdict extends Limit, Estimate {
  readonly group?: string;
  readonly passed: boolean;
}

/** Sums of weights round, so a ratio of exactly four in five may come out a hair under 0.8. */
const ROUNDING = 1e-12;

export function readLimits(settings: Settings): Limit[] {
  const known: readonly string[] = [...DISPARITIES, ...CHANGES];
  return (["max", "min"] as const).flatMap((bound) =>
    Object.entries(settings[bound] ?? {}).map(([metric, limit]) => {
      if (!known.includes(metric)) {
        const hint = suggest(metric, known) || ` Choose from ${quoteList(known, known.length)}.`;
        throw new FairError("unknown-metric", `There is no metric ${quote(metric)}.${hint}`);
      }
      if (settings.twinScores === undefined && CHANGES.some((name) => name === metric)) {
        throw new FairError("missing-option", `The metric ${quote(metric)} needs --twin-scores.`);
      }
      return { metric, bound, limit };
    }),
  );
}

/** A change counts by its size, in either direction. An undefined metric shows nothing, so it does not pass. */
export function judge(limits: readonly Limit[], { groupMetrics, counterfactualMetrics }: Metrics): Verdict[] {
  return limits.flatMap(({ metric, bound, limit }) => {
    const change = CHANGES.find((name) => name === metric);
    const estimates = change
      ? (counterfactualMetrics?.groups ?? []).map((group) => ({ group: group.label, ...group[change] }))
      : [groupMetrics.disparities[metric as keyof Disparities]];
    return estimates.map((estimate) => {
      const excess = (Math.abs(estimate.value ?? Number.NaN) - limit) * (bound === "max" ? 1 : -1);
      return { metric, bound, limit, ...estimate, passed: excess <= ROUNDING * Math.abs(limit) };
    });
  });
}
