// Limits on metrics, and the verdict on each.
import { FairError, type Warning } from "@fair/core";
import { quote, quoteList, suggest } from "@fair/core/internal";
import { RATES } from "./confusion.js";
import { CHANGES } from "./counterfactual-metrics.js";
import { DRAW_METRICS, type DrawMetrics } from "./draws.js";
import type {
  CounterfactualMetrics,
  Disparities,
  Estimate,
  GroupComparison,
  GroupMetrics,
  Members,
} from "./results.js";

const DISPARITIES = [
  "totalVariation",
  "demographicParityDifference",
  "demographicParityRatio",
  "equalOpportunity",
  "equalizedOdds",
  "calibration",
] as const;

/** The metrics that take a limit, by what each needs beside the scores. */
export const LIMITED: Record<"nothing" | "baseline" | "twins" | "draws", readonly string[]> = {
  nothing: DISPARITIES,
  baseline: RATES.map((rate) => `${rate}Ratio`),
  twins: CHANGES,
  draws: DRAW_METRICS,
};

type Need = keyof typeof LIMITED;

/** A bound on one metric. */
export interface Limit {
  /** The metric's name. */
  readonly metric: string;
  /** Whether the limit is the most or the least allowed. */
  readonly bound: "max" | "min";
  /** The limit. */
  readonly limit: number;
}

/** One limit beside one value. */
export interface Verdict extends Limit, Estimate {
  /** The group, unless the metric is a worst case over groups. */
  readonly group?: string;
  /** The stratum, when there are control columns. */
  readonly within?: string;
  /** Whether the value, without its sign, meets the limit. An undefined one does not. */
  readonly passed: boolean;
}

export interface Measurements {
  readonly groupMetrics: GroupMetrics;
  readonly counterfactualMetrics?: CounterfactualMetrics;
  readonly draws?: DrawMetrics;
}

type Judged = Estimate & { readonly group?: string };
type Bounds = Partial<Record<Limit["bound"], Readonly<Record<string, number>>>>;

/** Sums of weights round, so a ratio of exactly four in five may come out a hair under 0.8. */
const ROUNDING = 1e-12;

function needOf(metric: string): Need {
  const need = (Object.keys(LIMITED) as Need[]).find((need) => LIMITED[need].includes(metric));
  if (need) return need;
  const known = Object.values(LIMITED).flat();
  const hint = suggest(metric, known) || ` Choose from ${quoteList(known, known.length)}.`;
  throw new FairError("unknown-metric", `There is no metric ${quote(metric)}.${hint}`);
}

/** `lacking` names the options that would supply each need that is not met. */
export function readLimits(bounds: Bounds, lacking: Partial<Record<Need, string | false>>): Limit[] {
  return (["max", "min"] as const).flatMap((bound) =>
    Object.entries(bounds[bound] ?? {}).map(([metric, limit]) => {
      const lack = lacking[needOf(metric)];
      if (lack) throw new FairError("missing-option", `The metric ${quote(metric)} needs ${lack}.`);
      return { metric, bound, limit };
    }),
  );
}

/** The values that a limit applies to, among everyone or in the stratum of that index. */
function valuesOf(metric: string, measured: Measurements, stratum: number | undefined): Judged[] {
  const at = <Part>(whole: Part & { readonly within: readonly Part[] }): Part =>
    stratum === undefined ? whole : whole.within[stratum];
  const { groups, leftOut, disparities, ratios } = at<GroupComparison>(measured.groupMetrics);
  const counts = (label: string | undefined): boolean => !leftOut.includes(label as string);
  const need = needOf(metric);
  if (need === "nothing") {
    const estimate = disparities[metric as keyof Disparities];
    return estimate.value === null && groups.length - leftOut.length < 2 ? [] : [estimate];
  }
  if (need === "baseline") {
    const rate = RATES[LIMITED.baseline.indexOf(metric)];
    const compared = ratios.filter(({ group }) => counts(group) && counts(measured.groupMetrics.baseline));
    return compared.map((ratio) => ({ group: ratio.group, ...ratio[rate] }));
  }
  const whole = need === "twins" ? measured.counterfactualMetrics : measured.draws;
  const each = whole ? at<{ readonly groups: readonly Members[] }>(whole).groups : [];
  return each
    .filter(({ label }) => counts(label))
    .map((group) => ({ group: group.label, ...(Reflect.get(group, metric) as Estimate) }));
}

/**
 * With control columns, limits apply in each stratum and not across them. A stratum with no groups to compare is passed
 * over with a warning, but a limit that could be checked nowhere fails.
 */
export function judge(limits: readonly Limit[], measured: Measurements): { verdicts: Verdict[]; warnings: Warning[] } {
  const strata = measured.groupMetrics.within.map(({ overall }) => overall.label);
  const unchecked = new Set<string>();
  const verdicts = limits.flatMap(({ metric, bound, limit }) => {
    const inStrata = strata.flatMap((within, index) => {
      const values = valuesOf(metric, measured, index);
      if (values.length === 0) unchecked.add(within);
      return values.map((value) => ({ within, ...value }));
    });
    const found = strata.length > 0 ? inStrata : valuesOf(metric, measured, undefined);
    const nothing = { value: null, reason: "There is only one group to compare, or none." };
    return (found.length > 0 ? found : [nothing]).map((estimate) => {
      const excess = (Math.abs(estimate.value ?? Number.NaN) - limit) * (bound === "max" ? 1 : -1);
      return { metric, bound, limit, ...estimate, passed: excess <= ROUNDING * Math.abs(limit) };
    });
  });
  const message = `Not every limit was checked within ${quoteList([...unchecked])}, for lack of groups to compare.`;
  return { verdicts, warnings: unchecked.size > 0 ? [{ code: "limit-unchecked", message }] : [] };
}
