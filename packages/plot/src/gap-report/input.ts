import type { Warning } from "@fair/core";
import { demand, isListOf } from "../drawing/figure.js";
import type { Provenance } from "../report/provenance.js";

/** A figure, and how sure it is. */
export interface WithInterval {
  /** The best estimate. */
  readonly value: number;
  /** Its confidence interval. */
  readonly interval: readonly [number, number];
}

/** The baseline minus a group, in the outcome's units. */
export interface MeasuredGap extends WithInterval {
  /** The same in percent of the baseline's mean. */
  readonly percent: WithInterval | null;
}

/** The gap with some controls held equal. */
export interface HeldEqual {
  /** The gap among comparable people. */
  readonly adjusted: MeasuredGap | null;
  /** The group's people whom that leaves out. */
  readonly withoutCounterpart: number;
  /** The gap by a plain regression. */
  readonly regression: WithInterval | null;
}

/** One group against the baseline. */
export interface ComparedGroup extends HeldEqual {
  /** The group's label. */
  readonly group: string;
  /** Its people. */
  readonly people: number;
  /** The adjusted gap, in plain words. */
  readonly finding: string;
  /** The gap with nothing held equal. */
  readonly raw: MeasuredGap | null;
  /** The gap as each control is added. */
  readonly steps: readonly (HeldEqual & { readonly control: string })[];
  /** How strong an unrecorded cause would have to be, beside each control. */
  readonly hiddenCause: {
    readonly statement: string;
    readonly controls: readonly { control: string; outcome: number; group: number; bound: number | null }[];
  } | null;
  /** What closing the gap costs. */
  readonly budget: (WithInterval & { readonly after: WithInterval; readonly raised?: number }) | null;
}

/** The summary of `adjustedGap`. */
export interface AdjustedGapSummary {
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
  /** Every group, with its people and how many of them lie below their range. */
  readonly groups: readonly { readonly label: string; readonly people: number; readonly below?: number }[];
  /** One for each group but the baseline. */
  readonly gaps: readonly ComparedGroup[];
  /** What the reader should know before relying on the gaps. */
  readonly warnings: readonly Warning[];
}

/** What `renderGapReport` takes. The result of `adjustedGap` can be spread into it. */
export interface GapReportInput {
  /** The gaps. */
  readonly summary: AdjustedGapSummary;
  /** Accepted, and never shown. */
  readonly people?: object;
  /** What it takes to repeat the run. */
  readonly provenance?: Provenance;
  /** The page's title. */
  readonly title?: string;
}

export function checkSummary(owner: string, summary: AdjustedGapSummary): void {
  const { protectedAttribute, controls, groups, warnings, gaps }: AdjustedGapSummary = Object(summary);
  const areLists = [protectedAttribute, controls, groups, warnings].every(Array.isArray);
  demand(areLists && isListOf(gaps, "finding", "raw", "steps"), owner, "the summary of adjustedGap");
}
