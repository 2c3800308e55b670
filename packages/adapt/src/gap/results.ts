import type { Table, Warning } from "@fair/core";
import type { Estimate } from "./estimator/interval.js";

/** The baseline's mean minus a group's, in the outcome's units. */
export interface GapEstimate extends Estimate {
  /** The same in percent of the baseline's mean. Null if the outcome can be negative, or that mean may be 0. */
  readonly percent: Estimate | null;
  /** The baseline's mean: in an adjusted gap, for people with the controls of the group's. */
  readonly baselineMean: number;
  /** The group's mean: in an adjusted gap, over those who have counterparts. */
  readonly groupMean: number;
}

/** The gap with some controls held equal. */
export interface GapStep {
  /** The gap among comparable people. Null if fewer than five people on a side can be compared. */
  readonly adjusted: GapEstimate | null;
  /** The group's people whom `adjusted` leaves out, since too few in the baseline are like them. */
  readonly withoutCounterpart: number;
  /** The same gap by least squares on everyone, with a robust interval. Null if the controls give the group away. */
  readonly regression: Estimate | null;
}

/** How strong a recorded control is, as a measure for one that is not. */
export interface ControlStrength {
  /** Its column. */
  readonly control: string;
  /** The share that it explains of what the group and the other controls leave of the outcome: a partial R². */
  readonly outcome: number;
  /** The share that it explains of what the other controls leave of who is in the group. */
  readonly group: number;
  /** The most by which a hidden cause as strong could change the gap. Null if no other cause can be that strong. */
  readonly bound: number | null;
}

/** How strong an unrecorded cause would have to be to erase a gap (Cinelli and Hazlett 2020). */
export interface HiddenCause {
  /** The robustness value: the share that it must explain of what is left of both the outcome and who is in the group. */
  readonly toErase: number;
  /** The share at which the interval would reach 0. It is 0 if the interval holds 0 already. */
  readonly toDoubt: number;
  /** A cause with the shares y and g changes the gap by at most `scale` × √(y g / (1 − g)). */
  readonly scale: number;
  /** Each control's strength. */
  readonly controls: readonly ControlStrength[];
  /** All that, in plain words. */
  readonly statement: string;
}

/** The least total of raises that closes an adjusted gap. Each raise counts by its row's weight and count. */
export interface Budget extends Estimate {
  /** The adjusted gap once the raises are given. It is as unsure as before. */
  readonly after: Estimate;
  /** With `people`: how many get a raise. */
  readonly raised?: number;
}

/** One group against the baseline. */
export interface GroupGap extends GapStep {
  /** The group's label. */
  readonly group: string;
  /** Its people who have an outcome. */
  readonly people: number;
  /** The adjusted gap, its interval and whom it covers, in plain words. */
  readonly finding: string;
  /** The gap with nothing held equal. Null if a side has fewer than five people. */
  readonly raw: GapEstimate | null;
  /** The gap as each control is added to those before it. The last is the adjusted gap. */
  readonly steps: readonly (GapStep & { readonly control: string })[];
  /** Null without an adjusted gap, or if the controls leave nothing of the outcome unexplained. */
  readonly hiddenCause: HiddenCause | null;
  /** Null without an adjusted gap, and for a yes/no outcome. */
  readonly budget: Budget | null;
}

/** The gaps, as plain data that names no person. */
export interface GapSummary {
  /** The protected columns. */
  readonly protectedAttribute: readonly string[];
  /** The baseline's label. */
  readonly baseline: string;
  /** The outcome's column. */
  readonly outcome: string;
  /** For a yes/no outcome, the level whose share is compared. */
  readonly positive?: string;
  /** The columns that are held equal. */
  readonly controls: readonly string[];
  /** The weights' column. */
  readonly weights?: string;
  /** The level of the intervals. */
  readonly level: number;
  /** The rows that were left out for a blank. */
  readonly leftOut: number;
  /** Every group, the baseline too, with its people. With `people`, and five or more: how many lie below their range. */
  readonly groups: readonly { readonly label: string; readonly people: number; readonly below?: number }[];
  /** One for each group but the baseline. */
  readonly gaps: readonly GroupGap[];
  /** What the user should know before relying on the gaps. */
  readonly warnings: readonly Warning[];
}

/** The result of `adjustedGap`. */
export interface AdjustedGap {
  /** The gaps. `formatGap` prints them. */
  readonly summary: GapSummary;
  /**
   * With `people`, in the input's order: the ID, `row` (or a text file's `line`), `group`, `actual`, `expected`, `low`, `high`, `shortfall`,
   * `raise`, `below` and `compared`.
   */
  readonly people?: Table;
}
