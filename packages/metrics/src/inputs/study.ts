// What group and counterfactual metrics both start from.
import type { Label, RunOptions, Warning } from "@fair/core";
import { is, type OptionRules, plural, quoteList, runOptionRules } from "@fair/core/internal";
import type { MetricsSettings } from "../results.js";
import { type Cells, isCells, readNumbers } from "./columns.js";
import { type Groups, isGroups, type Population, readPopulation } from "./groups.js";
import { type Outcome, readOutcome } from "./outcome.js";

export const DEFAULT_LEVEL = 0.95;
const SMALL_GROUP = 30;

/** Options that `groupMetrics` and `counterfactualMetrics` share. */
export interface MetricsOptions extends Pick<RunOptions, "onProgress" | "signal"> {
  /** Each row's score: a probability, a decision (1 or 0, true or false) or any other number. */
  readonly scores: Cells;
  /** Each row's group. */
  readonly groups?: Groups;
  /** Each row's true outcome: a class or a quantity. Without it, the metrics that need it are undefined. */
  readonly outcome?: Cells;
  /** The outcome's positive class; every other is negative. Default: 1 or true, if the rest are 0 or false. */
  readonly positive?: Label;
  /** A score of at least this is a positive decision. Default: 0.5 if all scores are from 0 to 1, and else none. */
  readonly threshold?: number;
  /** Each row's weight, of at least 0. Only their ratios matter. Default: equal. */
  readonly weights?: Cells;
  /** What to do about a row with a missing score, outcome or group. Default: "error". */
  readonly missing?: "error" | "drop";
  /** The number of bootstrap replicates behind each interval, from 20 to 10,000. Default: 0, for no intervals. */
  readonly replicates?: number;
  /** The level of the intervals. Default: 0.95. */
  readonly level?: number;
  /** Seeds the bootstrap. Default: 1. */
  readonly seed?: number;
}

export const metricsRules: OptionRules<MetricsOptions> = {
  scores: is.required(isCells),
  groups: isGroups,
  outcome: isCells,
  positive: is.label,
  threshold: is.number,
  weights: isCells,
  missing: is.oneOf("error", "drop"),
  replicates: is.either({ expected: "0", accepts: (value) => value === 0 }, is.whole(20, 10_000)),
  level: is.fraction,
  seed: is.seed,
  onProgress: runOptionRules.onProgress,
  signal: runOptionRules.signal,
};

export interface Study extends Population {
  readonly scores: Float64Array;
  readonly outcome?: Outcome;
  readonly areProbabilities: boolean;
  readonly settings: MetricsSettings;
  /** Why there are no decisions, no outcome or no classes, where that is so. */
  readonly lacks: { readonly decisions?: string; readonly outcome?: string; readonly classes?: string };
}

function smallGroupWarnings({ groups }: Population): Warning[] {
  const labels = groups.filter(({ rows }) => rows.length < SMALL_GROUP).map(({ label }) => label);
  const found = `Fewer than ${SMALL_GROUP} rows are in ${plural(labels.length, "group")}: ${quoteList(labels)}.`;
  const message = `${found} Such a group's metrics are noisy, and its intervals may be too narrow.`;
  return labels.length > 0 ? [{ code: "small-group", message }] : [];
}

export function readStudy(options: MetricsOptions, twinScores?: Float64Array): Study {
  const scores = readNumbers("scores", options.scores);
  const outcome = options.outcome && readOutcome(options.outcome, options.positive);
  const columns: [string, Float64Array][] = [["scores", scores]];
  if (twinScores) columns.push(["twinScores", twinScores]);
  if (outcome) columns.push(["outcome", outcome.values]);
  const population = readPopulation(options, columns, 'Fill them in, or set "missing" to "drop".');
  const isProbability = (score: number): boolean => score >= 0 && score <= 1;
  const areProbabilities = population.everyone.rows.every(
    (row) => isProbability(scores[row]) && isProbability(twinScores?.[row] ?? 0),
  );
  const { threshold = areProbabilities ? 0.5 : null, replicates = 0, level = DEFAULT_LEVEL } = options;
  const noOutcome = outcome ? undefined : "No outcome was given.";
  const lacks = {
    decisions: threshold === null ? 'The scores are not probabilities, so decisions need a "threshold".' : undefined,
    outcome: noOutcome,
    classes: outcome?.isBinary
      ? undefined
      : (noOutcome ?? 'The outcome is not 0 or 1, and no "positive" class was named.'),
  };
  const warnings = [...population.warnings, ...smallGroupWarnings(population)];
  return {
    ...population,
    scores,
    outcome,
    areProbabilities,
    lacks,
    settings: { threshold, replicates, level, warnings },
  };
}
