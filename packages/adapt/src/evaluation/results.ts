import type { CounterfactualMetrics, Estimate, GroupMetrics } from "@fair/metrics";

/** One way to decide. */
export interface Alternative {
  /** The first four need no causal graph. "adapted-outcome" stands for twins when `trainOn` is that. */
  readonly method:
    | "as-it-is"
    | "without-attribute"
    | "group-thresholds"
    | "repaired-scores"
    | "drawn-twin"
    | "fair-score"
    | "adapted-outcome";
  /** How far people were moved, for a method with twins. */
  readonly strength?: number;
  /** The method and its strength in a few words. */
  readonly label: string;
  /** Whether it must know a person's group when deciding. */
  readonly needsAttribute: boolean;
  /** Accuracy, parity and error rates, by each person's own group and observed outcome. */
  readonly metrics: GroupMetrics;
  /** The share of people outside the baseline whose twin, from a separate fit, gets the other decision. */
  readonly flipped: Estimate;
  /** The same by group and direction. */
  readonly counterfactual: CounterfactualMetrics;
  /** How much better it does than the chosen method, on the same resamples. The gaps and flips count as better when lower. */
  readonly lead: Readonly<Record<"accuracy" | "parity" | "errorRates" | "flipped", Estimate>>;
}

/** Twins beside simpler remedies, on the same test rows. */
export interface Comparison {
  /** The share that every alternative selects: that of the model as it is, at `threshold`. */
  readonly selectionRate: number;
  /** The simpler methods, and then those with twins. */
  readonly alternatives: readonly Alternative[];
  /** The label of the method that `trainOn`, `decideOn` and `strength` choose. */
  readonly chosen: string;
  /** In words: whether a simpler method wins, and then how each fares against the chosen one. */
  readonly findings: readonly string[];
}
