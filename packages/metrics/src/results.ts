// Every result is plain JSON: no NaN, no typed arrays.
import type { Warning } from "@fair/core";

/** One metric. */
export interface Estimate {
  /** The value, or null where it is undefined, such as the true positive rate of a group with no positives. */
  readonly value: number | null;
  /** Why the value is null, or why it lacks the interval that was asked for. */
  readonly reason?: string;
  /** The bootstrap interval, when `replicates` was given. */
  readonly interval?: readonly [number, number];
}

/** The people that a set of metrics describes. */
export interface Members {
  /** The group's label. Labels from several columns are joined by " & ". Everyone together is "all". */
  readonly label: string;
  /** How many rows were counted. */
  readonly rows: number;
}

/** How a result was computed. */
export interface MetricsSettings {
  /** Which way is good: "high", "low", or the labels of the good decisions. */
  readonly favorable: string;
  /** The decision that the metrics count as positive, in words, such as "a score below 0.5". Null when there is none. */
  readonly decision: string | null;
  /** The classes, when decisions have more to them than favorable or not. `totalVariation` and `flipped` compare these. */
  readonly classes?: readonly string[];
  /** The score that parts the decisions. Null when there is none, and so no decisions. */
  readonly threshold: number | null;
  /** The fewest rows of a group that counts in the worst case. */
  readonly minGroup: number;
  /** The number of bootstrap replicates behind the intervals, or 0. */
  readonly replicates: number;
  /** The level of the intervals. */
  readonly level: number;
  /** What to know before relying on the numbers. */
  readonly warnings: readonly Warning[];
}

/** One point of a calibration curve. Empty bins are left out. */
export interface CalibrationBin {
  /** The bin's scores run from the first number up to the second. */
  readonly range: readonly [number, number];
  /** The share of the group's weight in the bin. */
  readonly share: number;
  /** The bin's mean score. */
  readonly meanScore: number;
  /** The share of the bin in the class that a high score predicts. */
  readonly meanOutcome: number;
}

/** How the scores serve one group. */
export interface GroupPerformance extends Members {
  /** The mean score. */
  readonly meanScore: Estimate;
  /** The mean outcome: for classes, the share of positives or, when low scores are favorable, of the rest. */
  readonly meanOutcome: Estimate;
  /** The share of positive decisions. */
  readonly selectionRate: Estimate;
  /** The share of positive outcomes that get a positive decision. */
  readonly truePositiveRate: Estimate;
  /** The share of negative outcomes that get a positive decision. */
  readonly falsePositiveRate: Estimate;
  /** The share of positive outcomes that get a negative decision. */
  readonly falseNegativeRate: Estimate;
  /** The share of positive decisions whose outcome is negative. */
  readonly falseDiscoveryRate: Estimate;
  /** The share of negative decisions whose outcome is positive. */
  readonly falseOmissionRate: Estimate;
  /** The share of positive decisions whose outcome is positive. */
  readonly precision: Estimate;
  /** The share of decisions that match the outcome. */
  readonly accuracy: Estimate;
  /** The probability that a positive has a better score than a negative, with ties counted as half. */
  readonly auc: Estimate;
  /** The mean of |score − outcome|. */
  readonly meanAbsoluteError: Estimate;
  /** The root of the mean of (score − outcome)². For probabilities, its square is the Brier score. */
  readonly rootMeanSquaredError: Estimate;
  /** The mean over people of |mean score − mean outcome| in their bin of scores. */
  readonly calibrationError: Estimate;
  /** The calibration curve. Empty unless the scores are probabilities of a binary outcome. */
  readonly calibration: readonly CalibrationBin[];
}

/** The baseline's value minus one other group's. */
export interface GroupGap {
  /** The other group's label. */
  readonly group: string;
  /** The gap in mean score: the total variation of the scores. */
  readonly meanScore: Estimate;
  /** The gap in mean outcome: the total variation of the outcome. */
  readonly meanOutcome: Estimate;
  /** The gap in the share of positive decisions. */
  readonly selectionRate: Estimate;
  /** The gap in true positive rate. */
  readonly truePositiveRate: Estimate;
  /** The gap in false positive rate. */
  readonly falsePositiveRate: Estimate;
}

/** One group's rates, each over the baseline's. */
export interface GroupRatio {
  /** The group's label. */
  readonly group: string;
  /** The ratio of selection rates, also called the impact ratio. */
  readonly selectionRate: Estimate;
  /** The ratio of true positive rates. */
  readonly truePositiveRate: Estimate;
  /** The ratio of false positive rates. */
  readonly falsePositiveRate: Estimate;
  /** The ratio of false negative rates. */
  readonly falseNegativeRate: Estimate;
  /** The ratio of false discovery rates. */
  readonly falseDiscoveryRate: Estimate;
  /** The ratio of false omission rates. */
  readonly falseOmissionRate: Estimate;
  /** The ratio of precisions. */
  readonly precision: Estimate;
}

/** The worst case over all groups. Each is 0 at parity, except the ratio, which is 1. */
export interface Disparities {
  /** The highest mean score minus the lowest. For classes, the largest share of a group that would need another to match some other group. */
  readonly totalVariation: Estimate;
  /** The highest selection rate minus the lowest. */
  readonly demographicParityDifference: Estimate;
  /** The lowest selection rate over the highest. */
  readonly demographicParityRatio: Estimate;
  /** The highest true positive rate minus the lowest. */
  readonly equalOpportunity: Estimate;
  /** The larger of the ranges of the true and of the false positive rates. */
  readonly equalizedOdds: Estimate;
  /** The largest calibration error of any group. */
  readonly calibration: Estimate;
}

/** The groups side by side, among everyone or within one stratum. */
export interface GroupComparison {
  /** Everyone together. In a stratum, it has the stratum's label. */
  readonly overall: GroupPerformance;
  /** Each group that occurs, in order of label. */
  readonly groups: readonly GroupPerformance[];
  /** The labels of the groups with fewer rows than `minGroup`. */
  readonly leftOut: readonly string[];
  /** The worst case over all other groups. */
  readonly disparities: Disparities;
  /** The baseline against each other group. Empty when no baseline was named, or it does not occur. */
  readonly gaps: readonly GroupGap[];
  /** Each other group's rates over the baseline's. Empty when `gaps` is. */
  readonly ratios: readonly GroupRatio[];
}

/** What `groupMetrics` returns. */
export interface GroupMetrics extends MetricsSettings, GroupComparison {
  /** The baseline's label, when one was named. */
  readonly baseline?: string;
  /** The same comparison in each stratum of `within`. */
  readonly within: readonly GroupComparison[];
}

/** What changes from people to their twins. Every change is the twin's value minus the person's. */
export interface CounterfactualChange extends Members {
  /** The mean change in score. */
  readonly meanChange: Estimate;
  /** The mean size of the change in score, in which gains and losses do not cancel. */
  readonly meanAbsoluteChange: Estimate;
  /** The share of decisions that change, either way or to another class. */
  readonly flipped: Estimate;
  /** The share of people with a negative decision whose twin has a positive one, out of all people. */
  readonly flippedToPositive: Estimate;
  /** The share of people with a positive decision whose twin has a negative one, out of all people. */
  readonly flippedToNegative: Estimate;
  /** The change in the share of positive decisions among people whose observed outcome is positive. */
  readonly truePositiveRateChange: Estimate;
  /** The change in the share of positive decisions among people whose observed outcome is negative. */
  readonly falsePositiveRateChange: Estimate;
}

/** People against their twins, among everyone or within one stratum. */
export interface CounterfactualComparison {
  /** Everyone together, including baseline rows, which are their own twins. In a stratum, it has the stratum's label. */
  readonly overall: CounterfactualChange;
  /** Each group that occurs. Empty when no groups were given. */
  readonly groups: readonly CounterfactualChange[];
  /** The labels of the groups with fewer rows than `minGroup`. */
  readonly leftOut: readonly string[];
}

/** What `counterfactualMetrics` returns. */
export interface CounterfactualMetrics extends MetricsSettings, CounterfactualComparison {
  /** The same comparison in each stratum of `within`. */
  readonly within: readonly CounterfactualComparison[];
}

/** A measure taken many times. */
export interface Distribution {
  /** The mean, or null when there are no values, as with pairs of people in a group of one. */
  readonly mean: number | null;
  /** Every value. */
  readonly values: readonly number[];
}

/** How alike two replicates' sets of positive decisions are at one threshold. */
export interface JaccardPoint {
  /** A score of at least this is a positive decision. */
  readonly threshold: number;
  /** Intersection over union, averaged over pairs of replicates. Two empty sets count as 1. */
  readonly mean: number;
  /** The standard deviation over those pairs. */
  readonly sd: number;
}

/** How much one group's scores vary between replicates. */
export interface Stability extends Members {
  /** The similarity of decisions, by threshold. */
  readonly jaccard: readonly JaccardPoint[];
  /** For pairs of people: the share of replicates that give their most common order (above, below or tied). */
  readonly orderKept: Distribution;
  /** For pairs of replicates: the share of pairs of people that they put in opposite orders. */
  readonly inversions: Distribution;
  /** For each person, in row order: the width of the interval of their scores. */
  readonly intervalWidth: Distribution;
}

/** One person's scores across replicates. */
export interface PersonSpread {
  /** The median. */
  readonly median: number;
  /** The standard deviation. */
  readonly sd: number;
  /** The central interval at the result's `level`. */
  readonly interval: readonly [number, number];
  /** The lowest and the highest score. */
  readonly range: readonly [number, number];
}

/** What `stabilityMetrics` returns. */
export interface StabilityMetrics {
  /** The number of replicates compared. */
  readonly replicates: number;
  /** The level of each person's interval. */
  readonly level: number;
  /** Everyone together. */
  readonly overall: Stability;
  /** Each group that occurs. Empty when no groups were given. */
  readonly groups: readonly Stability[];
  /** Each person's spread of scores, in row order. */
  readonly people: readonly PersonSpread[];
  /** What to know before relying on the numbers. */
  readonly warnings: readonly Warning[];
}
