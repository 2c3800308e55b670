import type { Warning } from "@fair/core";
import type { GraphDefinition } from "@fair/graph";
import type { ScorePath } from "../person/plot-explanation.js";
import type { Provenance } from "../report/provenance.js";

/** One metric. */
export interface AuditValue {
  /** The value, or null where it is undefined. */
  readonly value: number | null;
  /** Why it is undefined. */
  readonly reason?: string;
  /** Its interval. */
  readonly interval?: readonly [number, number];
}

/** A group, with its metrics under their names. */
export interface AuditGroup {
  /** The group's label. */
  readonly label: string;
  /** Its number of rows. */
  readonly rows: number;
}

/** Metrics by group, among everyone or in one stratum. */
export interface AuditGroups {
  /** Everyone together. In a stratum, it has the stratum's label. */
  readonly overall: AuditGroup;
  /** Each group. */
  readonly groups: readonly AuditGroup[];
}

/** The groups side by side. */
export interface AuditComparison extends AuditGroups {
  /** The groups that are too small to count in the worst case. */
  readonly leftOut: readonly string[];
  /** The worst cases, under their names. */
  readonly disparities: object;
  /** Each group's rates over the baseline's, under their names. */
  readonly ratios: readonly { readonly group: string }[];
}

/** A result among everyone, and again in each stratum. */
export type Stratified<Part> = Part & { readonly within: readonly Part[] };

/** One limit beside one value. */
export interface AuditVerdict extends AuditValue {
  /** The metric's name. */
  readonly metric: string;
  /** Whether the limit is the most or the least allowed. */
  readonly bound: "max" | "min";
  /** The limit. */
  readonly limit: number;
  /** The group, unless the metric is a worst case. */
  readonly group?: string;
  /** The stratum, when there are control columns. */
  readonly within?: string;
  /** Whether the limit is met. */
  readonly passed: boolean;
}

/** The `summary` of an audit. */
export interface AuditReportSummary {
  /** The columns that hold the groups. */
  readonly protectedAttribute: readonly string[];
  /** The group metrics, and how they were computed. */
  readonly groupMetrics: Stratified<AuditComparison> & {
    readonly favorable: string;
    readonly decision: string | null;
    readonly classes?: readonly string[];
    readonly threshold: number | null;
    readonly baseline?: string;
    readonly minGroup: number;
    readonly replicates: number;
    readonly level: number;
  };
  /** People against their twins. */
  readonly counterfactualMetrics?: Stratified<AuditGroups>;
  /** The same under groups that were dealt again. */
  readonly placebo?: Stratified<AuditGroups> & { readonly count: number };
  /** What hangs on the draws. */
  readonly draws?: Stratified<AuditGroups> & { readonly count: number };
  /** Each group's mean path from score to twin's score. */
  readonly reasons?: readonly ScorePath[];
  /** What the twins rest on. */
  readonly twins?: {
    readonly target: string;
    readonly moved: readonly string[];
    readonly resolving: readonly string[];
    readonly graph?: GraphDefinition;
    readonly fairEdges?: readonly (readonly string[])[];
  };
  /** The verdict on each limit. */
  readonly limits: readonly AuditVerdict[];
  /** What to know before relying on the result. */
  readonly warnings: readonly Warning[];
}

/** One group's scores, summarised for drawing. */
export interface AuditCurves {
  /** The group's label. */
  readonly label: string;
  /** The edges of the bins. */
  readonly edges: readonly number[];
  /** The share of the group in each bin. */
  readonly shares: readonly number[];
  /** The same of the twins' scores. */
  readonly twinShares?: readonly number[];
  /** Points of the ROC curve, as [false positive rate, true positive rate]. */
  readonly roc: readonly (readonly [number, number])[];
}

/** What an audit's report shows. The result of `audit` will do. */
export interface AuditReportInput {
  /** The audit's `summary`. */
  readonly summary: AuditReportSummary;
  /** The audit's `curves`, which add the distributions of scores and the ROC curves. */
  readonly curves?: readonly AuditCurves[];
  /** The audit's `people`. No person is ever shown. */
  readonly people?: unknown;
  /** The version, settings and hashes to record. */
  readonly provenance?: Provenance;
  /** The page's title. Default: "Fairness audit". */
  readonly title?: string;
}
