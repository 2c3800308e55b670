// The four measures of Plečko, Bennett and Meinshausen, "fairadapt: Causal Reasoning for Fair Data Pre-processing".
import { createRandom, deriveSeed, type RunOptions } from "@fair/core";
import { checkOptions, DEFAULT_SEED, is, type OptionRules, sortedQuantile } from "@fair/core/internal";
import { type Cells, isCells, readNumbers } from "../inputs/columns.js";
import { type Group, type Groups, readPopulation } from "../inputs/groups.js";
import { DEFAULT_LEVEL, metricsRules } from "../inputs/study.js";
import { mean, percentileInterval, standardDeviation } from "../intervals.js";
import type { Distribution, PersonSpread, Stability, StabilityMetrics } from "../results.js";
import { inversionShare, rank } from "./inversions.js";
import { jaccardCurve } from "./jaccard.js";
import { choosePairs, type Pair } from "./pairs.js";

const MOST_REPLICATE_PAIRS = 200;
const MOST_PEOPLE_PAIRS = 5000;
const THRESHOLD_STEPS = 40;

/** Options of `stabilityMetrics`. */
export interface StabilityMetricsOptions extends Pick<RunOptions, "onProgress" | "signal"> {
  /** One array per replicate, each with a score for the same people in the same order. */
  readonly scores: readonly Cells[];
  /** Each person's group, to get the measures within each group too. */
  readonly groups?: Groups;
  /** Each person's weight. A pair of people weighs the product of theirs. Default: equal. */
  readonly weights?: Cells;
  /** Where to compare decisions. Default: 41 even steps from the 5% to the 95% quantile of people's median scores. */
  readonly thresholds?: readonly number[];
  /** The level of each person's interval. Default: 0.95, which runs from the 2.5% to the 97.5% quantile. */
  readonly level?: number;
  /** Seeds the sample taken when there are over 200 pairs of replicates or 5,000 of people. Default: 1. */
  readonly seed?: number;
}

const { groups, weights, level, seed, onProgress, signal } = metricsRules;
const RULES: OptionRules<StabilityMetricsOptions> = {
  scores: is.required({
    expected: "a list of at least 2 arrays, one per replicate",
    accepts: (value) => Array.isArray(value) && value.length > 1 && value.every(isCells.accepts),
  }),
  thresholds: {
    expected: "a list of at most 1000 numbers",
    accepts: (value) => Array.isArray(value) && value.length <= 1000 && value.every(Number.isFinite),
  },
  ...{ groups, weights, level, seed, onProgress, signal },
};

function spreadOf(scores: Float64Array, level: number): PersonSpread {
  const sorted = scores.toSorted();
  return {
    median: sortedQuantile(sorted, 0.5),
    sd: standardDeviation(sorted),
    interval: percentileInterval(sorted, level),
    range: [sorted[0], sorted[sorted.length - 1]],
  };
}

function defaultThresholds(medians: Float64Array): number[] {
  const [low, high] = percentileInterval(medians, 0.9);
  return Array.from({ length: THRESHOLD_STEPS + 1 }, (_, step) => low + ((high - low) * step) / THRESHOLD_STEPS);
}

function commonestOrderShare(replicates: readonly Float64Array[], [a, b]: Pair): number {
  const counts = [0, 0, 0];
  for (const scores of replicates) counts[Math.sign(scores[a] - scores[b]) + 1]++;
  return Math.max(...counts) / replicates.length;
}

function distribution(values: number[], weights?: Float64Array): Distribution {
  if (values.length === 0) return { mean: null, values };
  return {
    mean: weights ? mean(weights.map((weight, i) => weight * values[i])) / mean(weights) : mean(values),
    values,
  };
}

/** How much scores, and the decisions and rankings that follow from them, vary between refits of a model. */
export function stabilityMetrics(options: StabilityMetricsOptions): StabilityMetrics {
  checkOptions("stabilityMetrics", options, RULES);
  const { level = DEFAULT_LEVEL, seed = DEFAULT_SEED } = options;
  const named = options.scores.map((cells, k) => [`scores[${k}]`, readNumbers(`scores[${k}]`, cells)] as const);
  const population = readPopulation(
    { groups: options.groups, weights: options.weights },
    named,
    "Leave those people out.",
  );
  const all = named.map(([, scores]) => scores);
  const people = Array.from(all[0], (_, row) =>
    spreadOf(
      Float64Array.from(all, (scores) => scores[row]),
      level,
    ),
  );
  const medians = Float64Array.from(population.everyone.rows, (row) => people[row].median);
  const thresholds = [...new Set(options.thresholds ?? defaultThresholds(medians))].sort((a, b) => a - b);
  const pairs = choosePairs(new Float64Array(all.length).fill(1), MOST_REPLICATE_PAIRS, createRandom(seed));
  const members = [population.everyone, ...population.groups];

  const measure = ({ label, rows }: Group, index: number): Stability => {
    options.signal?.throwIfAborted();
    const take = (values: Float64Array): Float64Array => new Float64Array(rows.length).map((_, i) => values[rows[i]]);
    const [replicates, weights] = [all.map(take), take(population.weights)];
    const rankings = replicates.map(rank);
    const couples = choosePairs(weights, MOST_PEOPLE_PAIRS, createRandom(deriveSeed(seed, "people")));
    const stability = {
      label,
      rows: rows.length,
      jaccard: jaccardCurve(replicates, pairs, weights, thresholds),
      orderKept: distribution(couples.map((couple) => commonestOrderShare(replicates, couple))),
      inversions: distribution(
        rows.length > 1 ? pairs.map(([a, b]) => inversionShare(rankings[a], rankings[b], weights)) : [],
      ),
      intervalWidth: distribution(
        Array.from(rows, (row) => people[row].interval[1] - people[row].interval[0]),
        weights,
      ),
    };
    options.onProgress?.({ stage: "Comparing replicates", done: index + 1, total: members.length });
    return stability;
  };
  const [overall, ...groups] = members.map(measure);
  return { replicates: all.length, level, overall, groups, people, warnings: population.warnings };
}
