import type { Warning } from "@fair/core";

/** One comparison of the new rows with the training rows, told by the share that changed most surely. */
export interface DriftCheck {
  /**
   * What is compared: the share of rows that the model cannot use; a group's share of the rows; or, within a group,
   * a variable's values, its missing cells, or its ranks given its causes.
   */
  readonly kind: "unusable" | "share" | "values" | "missing" | "ranks";
  /** The group's label, for every kind but "unusable". */
  readonly group?: string;
  /** The variable, for "values", "missing" and "ranks". */
  readonly variable?: string;
  /** The rows whose share is given, in words, such as "at most 12". */
  readonly event: string;
  /** That share in the training rows. */
  readonly training: number;
  /** That share in the new rows. */
  readonly now: number;
  /** The size of the change, as Cohen's h: 0.1 is from 50% to 55%, or from 5% to 7.4%. */
  readonly size: number;
  /** Corrected for all checks and gaps of the report. */
  readonly pValue: number;
  /** Whether the change is both significant and as large as the tolerance. */
  readonly drifted: boolean;
}

/** The baseline's mean minus one group's, in the outcome or an adapted variable. Survey weights are not used. */
export interface DriftGap {
  /** The group's label. */
  readonly group: string;
  /** The variable. */
  readonly variable: string;
  /** The level whose share is compared, when the variable is not compared by its mean. */
  readonly level?: string;
  /** The gap in the new rows as given. */
  readonly before: number;
  /** The gap between their twins. */
  readonly after: number;
  /** The gap between the twins of the training rows. */
  readonly training: number;
  /** How far `after` is from `training`, in standard deviations. */
  readonly size: number;
  /** Of that distance, corrected for all checks and gaps of the report. */
  readonly pValue: number;
  /** Whether the distance is significant and as large as the tolerance, and the gap has widened or changed sides. */
  readonly drifted: boolean;
}

/** How new rows compare with a model's training rows, as plain data. `formatDrift` prints it. */
export interface DriftReport {
  /** Whether any check or gap has drifted. */
  readonly drifted: boolean;
  /** The variables in which a change began, in causal order, each with the groups that show it. */
  readonly origins: readonly { readonly variable: string; readonly groups: readonly string[] }[];
  /** Whether the twins close every gap as well as in training. Absent when no gap could be measured. */
  readonly closesGaps?: boolean;
  /** Rows given, and those among them that the model would reject or drop. */
  readonly rows: { readonly read: number; readonly unusable: number };
  /** Every comparison made. */
  readonly checks: readonly DriftCheck[];
  /** Every gap with at least 30 new rows on each side. */
  readonly gaps: readonly DriftGap[];
  /** What could not be compared, and values far outside the training range. */
  readonly warnings: readonly Warning[];
}
