import type { Warning } from "@fair/core";
import { plural, printable, textTable, warningLines } from "@fair/core/internal";
import { confidenceInterval, mean, standardDeviation } from "@fair/metrics/internal";
import { count, levelText } from "../gap/wording.js";
import { bracketed, gapSentence, measureName, signed, sizeOf, withoutMirrored } from "../gap-text.js";
import type { Gap } from "../gaps.js";
import type { BootstrapMode } from "./samples.js";

/** One number, and how it varies across replicates. */
export interface Spread {
  /** The estimate from all rows, as `adapt` gives it. */
  readonly value: number;
  /** The replicates' mean. */
  readonly mean: number;
  /** Their standard deviation. */
  readonly sd: number;
  /** Their central interval: from the 2.5% to the 97.5% quantile at level 0.95. */
  readonly interval: readonly [number, number];
}

/** One gap across replicates. */
export interface GapSpread extends Pick<Gap, "group" | "level"> {
  /** The gap in the data as given. */
  readonly before: Spread;
  /** The gap once the group is adapted. */
  readonly after: Spread;
}

/** What a bootstrap did and found, as plain data. */
export interface BootstrapSummary {
  /** What varied between replicates. */
  readonly mode: BootstrapMode;
  /** The number of replicates. */
  readonly replicates: number;
  /** The index of the first. */
  readonly firstReplicate: number;
  /** The level of the intervals. */
  readonly level: number;
  /** The seed that all replicates derive from. */
  readonly seed: number;
  /** The baseline's label. */
  readonly baseline: string;
  /** The outcome's column. */
  readonly outcome?: string;
  /** Rows used for training and as test rows, and rows dropped for missing values. */
  readonly rows: { readonly training: number; readonly test: number; readonly dropped: number };
  /** The outcome's gap in the training rows. */
  readonly gaps: readonly GapSpread[];
  /** What the user should know before relying on the replicates. */
  readonly warnings: readonly Warning[];
}

const VARIED: Record<BootstrapMode, string> = {
  sample: "the training sample",
  quantile: "the random draws",
  both: "the training sample and the random draws",
};

export function spreadGaps(whole: readonly Gap[], replicates: readonly (readonly Gap[])[], level: number): GapSpread[] {
  return whole.map((gap, i) => {
    const [before, after] = (["before", "after"] as const).map((when): Spread => {
      const values = replicates.map((gaps) => gaps[i][when]);
      return {
        value: gap[when],
        mean: mean(values),
        sd: standardDeviation(values),
        interval: confidenceInterval(values, level),
      };
    });
    return { ...gap, before, after };
  });
}

function gapLines(summary: BootstrapSummary): string[] {
  const gaps = withoutMirrored(summary.gaps);
  if (gaps.length === 0) return [];
  const size = sizeOf(gaps.flatMap(({ before, after }) => [...before.interval, ...after.interval]));
  const cells = ({ before, after }: GapSpread): string[] =>
    [before, after].map(({ value, interval }) => `${signed(value, size)} ${bracketed(interval, size)}`);
  const largest = gaps.reduce((a, b) => (Math.abs(b.before.value) > Math.abs(a.before.value) ? b : a));
  const finding = `${gapSentence(summary, largest, cells(largest), gaps.length)} The brackets hold ${levelText(summary.level)} intervals.`;
  const rows = gaps.map((gap) => [gap.group, measureName(gap.level), ...cells(gap)]);
  return [finding, ...(gaps.length > 1 ? textTable([["group", "measure", "before", "after"], ...rows]) : []), ""];
}

/** A bootstrap's summary as text for a terminal or a log. */
export function formatBootstrapSummary(summary: BootstrapSummary): string {
  const { mode, replicates, seed, rows, warnings } = summary;
  const counts = [
    `${count(rows.training)} to train`,
    rows.test > 0 && `${count(rows.test)} to test`,
    rows.dropped > 0 && `${count(rows.dropped)} dropped`,
  ];
  const lines = [
    ...gapLines(summary),
    `Ran ${plural(replicates, "replicate")} that vary ${VARIED[mode]}, with seed ${seed}.`,
    `Rows: ${counts.filter(Boolean).join(", ")}.`,
    ...warningLines(warnings),
  ];
  return lines.map(printable).join("\n");
}
