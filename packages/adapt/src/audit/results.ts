import type { Table, Warning } from "@fair/core";
import type {
  CounterfactualMetrics,
  DrawMetrics,
  GroupMetrics,
  PlaceboFloor,
  ScoreCurves,
  Verdict,
} from "@fair/metrics";
import type { GroupPath } from "@fair/transport";
import type { AdaptSummary } from "../summary.js";

/** What an audit found, as plain data that holds no person's record. */
export interface AuditSummary {
  /** The columns that hold the groups. */
  readonly protectedAttribute: readonly string[];
  /** The groups side by side. Its `decision` says which decision was counted as favorable. */
  readonly groupMetrics: GroupMetrics;
  /** People against their twins, when those were scored. */
  readonly counterfactualMetrics?: CounterfactualMetrics;
  /** The same under groups that were dealt again: what the noise of the twins alone gives. */
  readonly placebo?: PlaceboFloor;
  /** What hangs on the draws, when there were several. */
  readonly draws?: DrawMetrics;
  /** With `reasons`: the mean path from score to twin's score, for each group in which any step changes a score. */
  readonly reasons?: readonly GroupPath[];
  /** What the twins rest on, when a model made them. */
  readonly twins?: Partial<Pick<AdaptSummary, "graph" | "fairEdges">> & {
    /** The group that the twins are in. */
    readonly target: string;
    /** The columns that may differ in a twin, the protected ones first. */
    readonly moved: readonly string[];
    /** The variables on which the attribute's effect is accepted. */
    readonly resolving: readonly string[];
  };
  /** Each limit beside each value that it applies to. One that could not be tested has no value, and the reason. */
  readonly limits: readonly Verdict[];
  /** Whether every limit is met. */
  readonly passed: boolean;
  /** What to know before relying on the result. */
  readonly warnings: readonly Warning[];
}

/** The result of `audit`. */
export interface Audit {
  /** The metrics and the verdicts. */
  readonly summary: AuditSummary;
  /** Each group's distribution of scores and ROC curve, for drawing. */
  readonly curves: readonly ScoreCurves[];
  /**
   * With a model, a row for each person who was counted: `row`, `id`, `group`, `score`, `twin_score`, `favorable`,
   * `twin_favorable`, `counted`, `outside`, with draws `flip_chance`, and with reasons `share_` and each variable's name.
   */
  readonly people?: Table;
}
