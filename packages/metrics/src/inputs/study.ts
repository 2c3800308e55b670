// What group and counterfactual metrics both start from.
import type { Label, RunOptions, Warning, WarningCode } from "@fair/core";
import { bandsRule, is, type OptionRules, plural, quoteList, runOptionRules } from "@fair/core/internal";
import { fewReplicatesWarnings } from "../intervals.js";
import type { MetricsSettings } from "../results.js";
import { type Cells, isCells } from "./columns.js";
import { chooseRule, chooseScale, type DecisionRule, type Outputs, readOutputs, type Scale } from "./decisions.js";
import { type Groups, isGroups, type Population, readPopulation, type Stratum } from "./groups.js";
import { type Outcome, readOutcome } from "./outcome.js";

export const DEFAULT_LEVEL = 0.95;
const SMALL_GROUP = 30;
/** With so few on one side, rates are near equal in all groups whatever the model does. */
export const NEARLY_NONE = 0.02;

/** Options that `groupMetrics` and `counterfactualMetrics` share. */
export interface MetricsOptions extends Pick<RunOptions, "onProgress" | "signal"> {
  /** Each row's score: a probability, any other number, or a decision (1 or 0, true or false, or with `favorable` any label). */
  readonly scores: Cells;
  /**
   * Which way is good: "high" scores, "low" ones as with a risk, or the labels of the good decisions, such as "approved".
   * Those are positive in every rate. Default: "high", but a few small whole numbers are then compared as classes.
   */
  readonly favorable?: Label | readonly Label[];
  /** Each row's group. */
  readonly groups?: Groups;
  /** Control columns. The metrics are also given among the people who agree in all of them. */
  readonly within?: Groups;
  /** Rising cuts that turn a numeric column of `groups` or `within` into bands, as in `{ age: [25, 40, 60] }`. */
  readonly bands?: Readonly<Record<string, readonly number[]>>;
  /** A group of fewer rows is reported, but left out of the worst case. Default: 1. */
  readonly minGroup?: number;
  /** Each row's true outcome: a class or a quantity. Without it, the metrics that need it are undefined. */
  readonly outcome?: Cells;
  /**
   * The outcome's class that merits the favorable decision; every other is negative. Default: the label in `favorable`
   * if the outcome has it; else, for an outcome of 0 and 1, 1 or true, or 0 or false when low scores are favorable.
   */
  readonly positive?: Label;
  /** A score of at least this is high, and any other is low. Default: 0.5 if all scores are from 0 to 1, and else none. */
  readonly threshold?: number;
  /** In place of a threshold: this many rows, those with the best scores, get the favorable decision. */
  readonly top?: number;
  /** Each row's weight, of at least 0. Only their ratios matter. Default: equal. */
  readonly weights?: Cells;
  /** Each row's person. Intervals resample people, each with all their rows. Default: every row is a person. */
  readonly ids?: Cells;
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
  favorable: {
    expected: '"high", "low", or the good decisions',
    accepts: (value) => [value].flat().length > 0 && [value].flat().every(is.label.accepts),
  },
  groups: isGroups,
  within: isGroups,
  bands: bandsRule,
  minGroup: is.whole(1),
  outcome: isCells,
  positive: is.label,
  threshold: is.number,
  top: is.whole(1),
  weights: isCells,
  ids: isCells,
  missing: is.oneOf("error", "drop"),
  replicates: is.either({ expected: "0", accepts: (value) => value === 0 }, is.whole(20, 10_000)),
  level: is.fraction,
  seed: is.seed,
  onProgress: runOptionRules.onProgress,
  signal: runOptionRules.signal,
};

export interface Study extends Population, Outputs {
  readonly decisions: Float64Array;
  readonly twins?: Outputs;
  readonly scale: Scale;
  readonly decide: DecisionRule["decide"];
  readonly outcome?: Outcome;
  readonly areProbabilities: boolean;
  readonly settings: MetricsSettings;
  /** Why there are no decisions, no outcome or no classes, where that is so. */
  readonly lacks: { readonly decisions?: string; readonly outcome?: string; readonly classes?: string };
}

/** The labels of the groups that are too small to compare. */
export function leftOutOf({ groups }: Stratum, minGroup: number): string[] {
  return groups.filter(({ rows }) => rows.length < minGroup).map(({ label }) => label);
}

function smallGroupWarnings(population: Population, minGroup: number): Warning[] {
  const warning = (code: WarningCode, size: number, consequence: string, people?: Int32Array): Warning[] => {
    const small = ({ groups }: Stratum): string[] =>
      groups
        .filter(({ rows }) => (people ? new Set(rows.map((row) => people[row])).size : rows.length) < size)
        .map(({ label }) => label);
    const within = population.strata.flatMap((stratum) =>
      small(stratum).map((label) => `${label} within ${stratum.everyone.label}`),
    );
    const labels = [...small(population), ...within];
    const message = `Fewer than ${size} ${people ? "people" : "rows"} are in ${plural(labels.length, "group")}: ${quoteList(labels)}. ${consequence}`;
    return labels.length > 0 ? [{ code, message }] : [];
  };
  const { people } = population;
  const noisy = "Such a group's metrics are noisy, and its intervals may be too narrow.";
  return [
    ...(minGroup < SMALL_GROUP || people ? warning("small-group", SMALL_GROUP, noisy, people) : []),
    ...warning("group-left-out", minGroup, "Such a group is reported, but left out of the worst case and of limits."),
  ];
}

function sameDecisionWarnings(
  { everyone: { rows } }: Population,
  decisions: Float64Array,
  { decision }: DecisionRule,
): Warning[] {
  const selected = Math.round(rows.reduce((sum, row) => sum + decisions[row], 0));
  if (decision === null || Math.min(selected, rows.length - selected) > NEARLY_NONE * rows.length) return [];
  const message = `${selected % rows.length === 0 ? "All" : "Nearly all"} decisions are the same: ${selected} of ${plural(rows.length, "row")} have ${decision}. Equal rates then say little about the model. Check ${decision.startsWith("a score") ? "the threshold" : '"favorable"'}.`;
  return [{ code: "same-decisions", message }];
}

export function readStudy(
  options: MetricsOptions & { readonly twinScores?: Cells },
  scale: Scale = chooseScale(options, options.scores, options.twinScores),
): Study {
  const twins = options.twinScores && readOutputs(scale, "twinScores", options.twinScores);
  const { scores, classes } = readOutputs(scale, "scores", options.scores);
  const outcome = options.outcome && readOutcome(options.outcome, options.positive, scale);
  const columns: [string, Float64Array][] = [["scores", scores]];
  if (twins) columns.push(["twinScores", twins.scores]);
  if (outcome) columns.push(["outcome", outcome.values]);
  const population = readPopulation(options, columns, 'Fill them in, or set "missing" to "drop".');
  const { rows } = population.everyone;
  const isProbability = (score: number): boolean => score >= 0 && score <= 1;
  const areProbabilities = rows.every((row) => isProbability(scores[row]) && isProbability(twins?.scores[row] ?? 0));
  const rule = chooseRule(
    options,
    scale,
    new Float64Array(rows.length).map((_, i) => scores[rows[i]]),
    areProbabilities,
  );
  const { threshold, decision, decide } = rule;
  const decisions = scores.map(decide);
  const { minGroup = 1, replicates = 0, level = DEFAULT_LEVEL } = options;
  const noOutcome = outcome ? undefined : "No outcome was given.";
  const remedy = classes ? 'the good ones named in "favorable", or a "threshold"' : 'a "threshold"';
  const lacks = {
    decisions: threshold === null ? `The scores are not probabilities, so decisions need ${remedy}.` : undefined,
    outcome: noOutcome,
    classes: outcome?.positive
      ? undefined
      : (noOutcome ?? 'The outcome is not 0 or 1, and no "positive" class was named.'),
  };
  // Someone who asks for a few top places knows that few are selected.
  const areFewWanted = options.top !== undefined && options.top < rows.length / 2;
  const warnings = [
    ...population.warnings,
    ...(scale.warnings ?? []),
    ...smallGroupWarnings(population, minGroup),
    ...rule.warnings,
    ...fewReplicatesWarnings(replicates, level),
    ...(areFewWanted ? [] : sameDecisionWarnings(population, decisions, rule)),
  ];
  const favorable = scale.labels?.join(", ") ?? (scale.isLow ? "low" : "high");
  const named = scale.classes && { classes: scale.classes.labels };
  const settings = { favorable, decision, ...named, threshold, minGroup, replicates, level, warnings };
  return {
    ...population,
    scores,
    classes,
    decisions,
    twins,
    scale,
    decide,
    outcome,
    areProbabilities,
    lacks,
    settings,
  };
}
